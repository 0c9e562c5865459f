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
        }
    }
}
