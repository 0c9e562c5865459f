//! Works through a list on a few threads.

use std::sync::Mutex;
use std::thread;

/// Starts the items in their order, so many at once, and returns the results in that order.
pub fn map<T: Sync, R: Send>(items: &[T], at_once: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let waiting = Mutex::new(items.iter().enumerate());
    let next = || waiting.lock().ok()?.next();
    let worker = || Vec::from_iter(std::iter::from_fn(next).map(|(index, item)| (index, work(item))));
    let mut results: Vec<_> = thread::scope(|scope| {
        let threads = Vec::from_iter((0..at_once).map(|_| scope.spawn(worker)));
        threads.into_iter().flat_map(|thread| thread.join().expect("a worker does not panic")).collect()
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
