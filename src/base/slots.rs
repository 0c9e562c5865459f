//! Dense indices, and the data kept under them.

use std::ops::{Index, IndexMut};

/// Gives out small indices and reuses those given back.
#[derive(Default)]
pub(crate) struct IndexPool {
    free: Vec<u32>,
    end: u32,
}

impl IndexPool {
    pub fn take(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            self.end += 1;
            self.end - 1
        })
    }

    /// Where all that were ever taken were below `limit`.
    pub fn take_below(&mut self, limit: u32) -> Option<u32> {
        (self.end < limit || !self.free.is_empty()).then(|| self.take())
    }

    /// How many have been taken, and not given back.
    pub fn in_use(&self) -> u32 {
        self.end - self.free.len() as u32
    }

    pub fn give(&mut self, index: u32) {
        self.free.push(index);
    }
}

/// Values under indices that are chosen elsewhere. Indexing an empty slot is a bug, and panics.
pub(crate) struct Slots<T>(Vec<Option<T>>);

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Slots<T> {
    pub fn entry(&mut self, index: u32) -> &mut Option<T> {
        if self.0.len() <= index as usize {
            self.0.resize_with(index as usize + 1, || None);
        }
        &mut self.0[index as usize]
    }

    /// Starts to fetch a slot, which need not exist.
    #[inline]
    pub fn prefetch(&self, index: u32) {
        prefetch_index::prefetch_index(&self.0, index as usize);
    }

    pub fn insert(&mut self, index: u32, value: T) {
        *self.entry(index) = Some(value);
    }

    pub fn remove(&mut self, index: u32) -> Option<T> {
        self.0.get_mut(index as usize)?.take()
    }

    pub fn get(&self, index: u32) -> Option<&T> {
        self.0.get(index as usize)?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..).zip(&self.0).filter_map(|(index, slot)| Some((index, slot.as_ref()?)))
    }
}

impl<T> Index<u32> for Slots<T> {
    type Output = T;

    fn index(&self, index: u32) -> &T {
        self.0[index as usize].as_ref().expect("the slot is in use")
    }
}

impl<T> IndexMut<u32> for Slots<T> {
    fn index_mut(&mut self, index: u32) -> &mut T {
        self.0[index as usize].as_mut().expect("the slot is in use")
    }
}
