//! Counts the bytes that Rust code holds on the heap. The Vulkan driver's and the GPU's are not among them.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

thread_local! {
    /// Each thread has its own, so that counting takes no atomic operation from the code that is timed.
    static HELD: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

fn count(change: isize) {
    HELD.set(HELD.get().wrapping_add(change));
}

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: as above.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: as above.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, start: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        // SAFETY: as above.
        unsafe { System.realloc(start, layout, size) }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: as above.
        unsafe { System.dealloc(start, layout) }
    }
}

/// Adds to `bytes` what this thread allocates during `work`, less what it frees. Spare capacity counts.
pub fn tally<T>(bytes: &mut isize, work: impl FnOnce() -> T) -> T {
    let before = HELD.get();
    let result = work();
    *bytes += HELD.get().wrapping_sub(before);
    result
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    use super::*;

    #[test]
    fn only_what_stays_allocated_is_counted() {
        let mut bytes = 0;
        let (mut kept, _) = tally(&mut bytes, || (black_box(vec![0u8; 100]), black_box(vec![1u8; 999]).len()));
        assert_eq!(bytes, 100);
        tally(&mut bytes, || kept.reserve_exact(50));
        assert_eq!(bytes, 150);
        tally(&mut bytes, || drop(black_box(kept)));
        assert_eq!(bytes, 0);
    }
}
