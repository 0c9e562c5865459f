//! Fetching scattered data into the cache before the code that needs it.

/// Reads some words. In a loop that does nothing else the misses overlap, where code that branches on each word would
/// wait for them one by one.
#[inline]
pub(crate) fn warm(words: impl Iterator<Item = u32>) {
    std::hint::black_box(words.fold(0, |all, word| all ^ word));
}
