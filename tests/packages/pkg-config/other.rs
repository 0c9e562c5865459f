//! A second Rust static library in one program, with its own runtime and its own heap.

use std::alloc::{GlobalAlloc, Layout, System};
use std::panic;
use std::sync::atomic::{AtomicUsize, Ordering};

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

struct Counting;

#[global_allocator]
static HEAP: Counting = Counting;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Ordering::Relaxed);
        // SAFETY: the caller's promises are those that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: `System` allocated the block.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Whether nothing has allocated from this library's heap yet, and its runtime can unwind.
#[unsafe(no_mangle)]
pub extern "C" fn other_is_undisturbed() -> bool {
    ALLOCATIONS.load(Ordering::Relaxed) == 0 && panic::catch_unwind(|| panic::resume_unwind(Box::new(()))).is_err()
}
