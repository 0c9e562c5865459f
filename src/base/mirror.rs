//! The CPU copy of a GPU array, which knows the elements that changed since the last upload.

use std::ops::{Deref, Range};

use bytemuck::Pod;
use prefetch_index::prefetch_index;

/// Finding and clearing the changes costs as much as there are changes, whatever the array's size.
pub(crate) struct Mirror<T> {
    items: Vec<T>,
    dirty: DirtyBits,
}

/// A bit for each element of an array.
#[derive(Default)]
struct DirtyBits {
    words: Vec<u64>,
    /// The indices of the words that are not zero.
    touched: Vec<u32>,
}

impl<T> Default for Mirror<T> {
    fn default() -> Self {
        Self { items: Vec::new(), dirty: DirtyBits::default() }
    }
}

impl<T: Pod> Mirror<T> {
    /// Writes an element, growing the array to hold it. Writing the bits that it already has changes nothing.
    #[inline(always)]
    pub fn set(&mut self, index: u32, value: T) {
        if self.items.get(index as usize).is_none_or(|item| bytemuck::bytes_of(item) != bytemuck::bytes_of(&value)) {
            self.overwrite(index, value);
        }
    }

    /// As `set`, for a value that is known to differ. It does not wait for the old one.
    #[inline(always)]
    pub fn overwrite(&mut self, index: u32, value: T) {
        let index = index as usize;
        match self.items.get_mut(index) {
            None => self.resize(index + 1, value),
            Some(item) => {
                *item = value;
                self.mark_bits(index / 64, 1 << (index % 64));
            }
        }
    }

    /// Writes neighbours that the array holds. Where all of them have those bits already, it changes nothing.
    #[inline(always)]
    pub fn write(&mut self, first: usize, values: &[T]) {
        let place = &mut self.items[first..first + values.len()];
        if bytemuck::cast_slice::<T, u8>(place) != bytemuck::cast_slice::<T, u8>(values) {
            place.copy_from_slice(values);
            self.mark(first..first + values.len());
        }
    }

    /// Starts to fetch what setting an element will touch. It need not exist.
    #[inline]
    pub fn prefetch(&self, index: usize) {
        prefetch_index(&self.items, index);
        prefetch_index(&self.dirty.words, index / 64);
    }

    #[inline(never)]
    pub fn resize(&mut self, length: usize, fill: T) {
        let old = self.items.len();
        self.items.resize(length, fill);
        self.dirty.words.resize(self.dirty.words.len().max(length.div_ceil(64)), 0);
        self.mark(old..length);
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.table().mark_uploaded();
    }

    #[inline(always)]
    fn mark(&mut self, Range { mut start, end }: Range<usize>) {
        while start < end {
            let count = (64 - start % 64).min(end - start);
            self.mark_bits(start / 64, u64::MAX >> (64 - count) << (start % 64));
            start += count;
        }
    }

    #[inline(always)]
    fn mark_bits(&mut self, word: usize, bits: u64) {
        let old = self.dirty.words[word];
        self.dirty.words[word] = old | bits;
        if old == 0 {
            self.dirty.touched.push(word as u32);
        }
    }

    #[inline]
    pub fn table(&mut self) -> Table<'_> {
        Table { bytes: bytemuck::cast_slice(&self.items), element_size: size_of::<T>(), dirty: &mut self.dirty }
    }
}

/// A mirror of any type, as uploading sees it.
pub(crate) struct Table<'a> {
    pub bytes: &'a [u8],
    pub element_size: usize,
    dirty: &'a mut DirtyBits,
}

impl Table<'_> {
    #[inline]
    pub fn is_dirty(&self) -> bool {
        !self.dirty.touched.is_empty()
    }

    /// For each group of 64 elements that has changes, in no order: its first element, and a bit for each change.
    pub fn changed_groups(&self) -> impl Iterator<Item = (usize, u64)> {
        self.dirty.touched.iter().map(|&word| (word as usize * 64, self.dirty.words[word as usize]))
    }

    /// Each maximal run of changed elements, in order, as its byte offset and its bytes.
    pub fn changes(&mut self) -> impl Iterator<Item = (u64, &[u8])> {
        self.dirty.touched.sort_unstable();
        let (bytes, size) = (self.bytes, self.element_size);
        let mut runs = self.changed_groups().flat_map(|(base, bits)| runs_of_ones(bits, base)).peekable();
        std::iter::from_fn(move || {
            let (start, mut end) = runs.next().filter(|run| run.0 * size < bytes.len())?;
            while let Some((_, further)) = runs.next_if(|next| next.0 == end) {
                end = further;
            }
            Some(((start * size) as u64, &bytes[start * size..bytes.len().min(end * size)]))
        })
    }

    #[inline]
    pub fn mark_uploaded(&mut self) {
        for word in self.dirty.touched.drain(..) {
            self.dirty.words[word as usize] = 0;
        }
    }
}

impl Mirror<u32> {
    /// As `write` for each group in turn, and faster: it marks each run of changed groups at once.
    #[inline(always)]
    pub fn write_groups<const N: usize>(&mut self, first: usize, groups: impl Iterator<Item = [u32; N]>) {
        let mut changed = first..first;
        for group in groups {
            let place = self.items[changed.end..].first_chunk_mut().expect("the array holds them");
            let old: [u32; N] = std::mem::replace(place, group);
            changed.end += N;
            if (0..N).fold(0, |difference, word| difference | (old[word] ^ group[word])) == 0 {
                self.mark(std::mem::replace(&mut changed.start, changed.end)..changed.end - N);
            }
        }
        self.mark(changed);
    }
}

/// The start and end of each run of set bits, counted from `base`.
fn runs_of_ones(mut bits: u64, base: usize) -> impl Iterator<Item = (usize, usize)> {
    std::iter::from_fn(move || {
        let start = (bits != 0).then_some(bits.trailing_zeros())?;
        let end = start + (bits >> start).trailing_ones();
        bits &= u64::MAX.unbounded_shl(end);
        Some((base + start as usize, base + end as usize))
    })
}

impl<T> Deref for Mirror<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_changed_elements_upload_and_neighbours_merge() {
        let changes = |mut table: Table| Vec::from_iter(table.changes().map(|(at, bytes)| (at, bytes.len())));
        let mut mirror = Mirror::<u16>::default();
        mirror.resize(300, 0);
        assert_eq!(changes(mirror.table()), [(0, 600)]);
        mirror.table().mark_uploaded();
        for (index, value) in [(299, 1), (200, 1), (64, 1), (63, 1), (7, 0), (201, 1)] {
            mirror.set(index, value);
        }
        mirror.resize(201, 0);
        assert_eq!(changes(mirror.table()), [(126, 4), (400, 2)]);
    }
}
