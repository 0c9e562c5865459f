//! Writes that wait for the next submit, to a GPU array that has no CPU copy.

use std::collections::BTreeMap;

/// No two patches overlap: the later write wins. So they can be copied in any order, and never outgrow the array.
#[derive(Default)]
pub(crate) struct Patches(BTreeMap<u64, Vec<u8>>);

impl Patches {
    pub fn write(&mut self, offset: u64, bytes: Vec<u8>) {
        if bytes.is_empty() {
            return;
        }
        let end = offset + bytes.len() as u64;
        if let Some((&start, old)) = self.0.range_mut(..=offset).next_back() {
            let at = (offset - start) as usize;
            if let Some(covered) = old.get_mut(at..at + bytes.len()) {
                return covered.copy_from_slice(&bytes);
            }
            old.truncate(at);
        }
        while let Some((&start, _)) = self.0.range(offset..end).next() {
            let old = self.0.remove(&start).expect("the key was just found");
            if let Some(tail) = old.get((end - start) as usize..).filter(|tail| !tail.is_empty()) {
                self.0.insert(end, tail.to_vec());
            }
        }
        self.0.insert(offset, bytes);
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

    pub fn iter(&self) -> impl Iterator<Item = (u64, &[u8])> {
        self.0.iter().map(|(&offset, bytes)| (offset, bytes.as_slice()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patches_equal_writing_in_order_and_never_overlap() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let (mut patches, mut expected, mut actual) = (Patches::default(), [0; 80], [0; 80]);
            for value in 1..8 {
                let (offset, length) = (random.usize(..50), random.usize(..30));
                patches.write(offset as u64, vec![value; length]);
                expected[offset..offset + length].fill(value);
            }
            for (offset, bytes) in patches.iter() {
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
