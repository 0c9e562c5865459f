//! A global allocator that counts what each thread asks for. The driver's own allocations do not pass through it.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Allocations {
    pub count: usize,
    pub bytes: usize,
}

impl Allocations {
    pub const NONE: Self = Self { count: 0, bytes: 0 };

    /// Runs `work`, and gives what it allocated on this thread, whether or not it freed that again.
    pub fn of<T>(work: impl FnOnce() -> T) -> (Self, T) {
        let before = TOTAL.get();
        let result = work();
        let after = TOTAL.get();
        (Self { count: after.count - before.count, bytes: after.bytes - before.bytes }, result)
    }

    /// The bytes that this thread has allocated, less those that it has freed.
    #[allow(dead_code, reason = "of the tests that share this file, only the soak needs it")]
    pub fn held() -> u64 {
        TOTAL.get().bytes.saturating_sub(FREED.get()) as u64
    }
}

thread_local! {
    static TOTAL: Cell<Allocations> = const { Cell::new(Allocations::NONE) };
    static FREED: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every request goes to the system's allocator unchanged. Zeroed and resized blocks come through `alloc`.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        TOTAL.with(|total| {
            total.update(|Allocations { count, bytes }| Allocations { count: count + 1, bytes: bytes + layout.size() })
        });
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        FREED.set(FREED.get() + layout.size());
        // SAFETY: the block came from `System`, with this layout.
        unsafe { System.dealloc(block, layout) }
    }
}
