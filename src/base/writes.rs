//! Writes that wait for the next submit, to a GPU array that has no CPU copy.

use std::any::Any;
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut, Range};

/// Memory that the GPU can copy from.
pub(crate) trait Staging: Any + Send + AsRef<[u8]> + AsMut<[u8]> {}

pub(crate) enum Patch {
    Owned(Vec<u8>),
    /// The first so many bytes of that memory, which a submit need not copy.
    Staged(Box<dyn Staging>, usize),
}

impl Patch {
    fn truncate(&mut self, length: usize) {
        match self {
            Self::Owned(bytes) => bytes.truncate(length),
            Self::Staged(_, own) => *own = length.min(*own),
        }
    }
}

impl From<Vec<u8>> for Patch {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Owned(bytes)
    }
}

impl Deref for Patch {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Owned(bytes) => bytes,
            Self::Staged(memory, length) => &(**memory).as_ref()[..*length],
        }
    }
}

impl DerefMut for Patch {
    fn deref_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Owned(bytes) => bytes,
            Self::Staged(memory, length) => &mut (**memory).as_mut()[..*length],
        }
    }
}

/// No two patches overlap: the later write wins. So they can be copied in any order, and never outgrow the array.
#[derive(Default)]
pub(crate) struct PendingWrites(BTreeMap<u64, Patch>);

impl PendingWrites {
    pub fn write(&mut self, offset: u64, patch: impl Into<Patch>) {
        let patch = patch.into();
        let old = self.0.range_mut(..=offset).next_back();
        if let Some(covered) =
            old.and_then(|(start, old)| old.get_mut((offset - start) as usize..)?.get_mut(..patch.len()))
        {
            covered.copy_from_slice(&patch);
        } else if !patch.is_empty() {
            self.discard(offset..offset + patch.len() as u64);
            self.0.insert(offset, patch);
        }
    }

    /// Drops what was written to these bytes. No patch reaches past both their ends.
    pub fn discard(&mut self, Range { start: offset, end }: Range<u64>) {
        if let Some((&start, old)) = self.0.range_mut(..offset).next_back() {
            old.truncate((offset - start) as usize);
        }
        while let Some((&start, _)) = self.0.range(offset..end).next() {
            let old = self.0.remove(&start).expect("the key was just found");
            if let Some(tail) = old.get((end - start) as usize..).filter(|tail| !tail.is_empty()) {
                self.0.insert(end, tail.to_vec().into());
            }
        }
    }

    /// Applies the patches to a copy of the array's bytes from `offset` on, and returns how many they cover.
    pub fn overlay(&self, offset: u64, copy: &mut [u8]) -> usize {
        let (end, mut covered) = (offset + copy.len() as u64, 0);
        for (&start, bytes) in self.0.range(..end).rev() {
            let (from, to) = (start.max(offset), (start + bytes.len() as u64).min(end));
            let Some(length) = to.checked_sub(from).map(|length| length as usize) else { break };
            copy[(from - offset) as usize..][..length].copy_from_slice(&bytes[(from - start) as usize..][..length]);
            covered += length;
        }
        covered
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (u64, &mut Patch)> {
        self.0.iter_mut().map(|(&offset, patch)| (offset, patch))
    }

    pub fn into_staging(self) -> impl Iterator<Item = Box<dyn Staging>> {
        self.0.into_values().filter_map(|patch| if let Patch::Staged(memory, _) = patch { Some(memory) } else { None })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patches_equal_writing_in_order_and_never_overlap() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let (mut patches, mut expected, mut actual) = (PendingWrites::default(), [0; 80], [0; 80]);
            for value in 1..8 {
                let (offset, length) = (random.usize(..50), random.usize(..30));
                patches.write(offset as u64, vec![value; length]);
                expected[offset..offset + length].fill(value);
            }
            for (offset, bytes) in patches.iter_mut() {
                let place = &mut actual[offset as usize..][..bytes.len()];
                assert!(!bytes.is_empty() && place.iter().all(|&byte| byte == 0));
                place.copy_from_slice(bytes);
            }
            assert_eq!(actual, expected);
            let (offset, mut part) = (random.usize(..60), [0; 20]);
            let covered = patches.overlay(offset as u64, &mut part);
            assert_eq!((&part[..], covered), (&expected[offset..][..20], part.iter().filter(|&&b| b != 0).count()));
        }
    }
}
