//! An exact, stable sort by depth.
//!
//! Two radix passes sort by 22 bits that divide the range of depths evenly. Few depths then share those bits, and
//! the ones that do are sorted again among themselves.

use super::lists::Item;

const DIGIT_BITS: u32 = 11;
const DIGITS: usize = 1 << DIGIT_BITS;
/// Comparisons sort fewer than this many faster than counting does, and allocate nothing.
const FEW: usize = 256;

/// One of a list's items that is in view. It carries the item, since looking that up in depth order misses the cache.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct VisibleItem {
    pub depth: f32,
    pub item: Item,
}

/// Sorts by depth, where all depths lie between `least` and `greatest`. `spare` is at least as long as `seen`.
pub(super) fn sort(seen: &mut [VisibleItem], spare: &mut [VisibleItem], (least, greatest): (f32, f32)) {
    let scale = 0.999 / (greatest - least);
    if least == greatest {
        return;
    } else if seen.len() < FEW || !scale.is_normal() {
        return seen.sort_by(|a, b| a.depth.total_cmp(&b.depth));
    }
    // From 1 to 2, a float's fraction is an integer that grows evenly with it.
    let key = |seen: &VisibleItem| ((seen.depth - least) * scale + 1.0).to_bits() as usize >> (23 - 2 * DIGIT_BITS);
    sort_by_digits(seen, &mut spare[..seen.len()], |seen| [key(seen) % DIGITS, key(seen) / DIGITS % DIGITS]);

    let mut rest = seen;
    while let Some(at) = rest.array_windows().position(|[a, b]| b.depth < a.depth) {
        let shared = key(&rest[at]);
        let start = rest[..at].iter().rposition(|seen| key(seen) != shared).map_or(0, |before| before + 1);
        let end = at + 2 + rest[at + 2..].iter().take_while(|seen| key(seen) == shared).count();
        let widen =
            |(least, greatest): (f32, f32), seen: &VisibleItem| (least.min(seen.depth), greatest.max(seen.depth));
        let range = rest[start..end].iter().fold((f32::INFINITY, f32::NEG_INFINITY), widen);
        sort(&mut rest[start..end], spare, range);
        rest = &mut rest[end..];
    }
}

#[inline(never)]
fn sort_by_digits(seen: &mut [VisibleItem], spare: &mut [VisibleItem], digits: impl Fn(&VisibleItem) -> [usize; 2]) {
    let mut offsets = [[0u32; DIGITS]; 2];
    for (seen, spare) in seen.iter().zip(&mut *spare) {
        let [low, high] = digits(seen);
        offsets[0][low] += 1;
        offsets[1][high] += 1;
        // Memory comes into the cache much faster in order than it would by the scattered writes below.
        spare.depth = 0.0;
    }
    for offsets in &mut offsets {
        offsets.iter_mut().fold(0, |before, offset| before + std::mem::replace(offset, before));
    }
    scatter(seen, spare, &mut offsets[0], |seen| digits(seen)[0]);
    scatter(spare, seen, &mut offsets[1], |seen| digits(seen)[1]);
}

#[inline(always)]
fn scatter(
    from: &[VisibleItem],
    to: &mut [VisibleItem],
    offsets: &mut [u32; DIGITS],
    digit: impl Fn(&VisibleItem) -> usize,
) {
    for seen in from {
        let offset = &mut offsets[digit(seen)];
        to[*offset as usize] = *seen;
        *offset += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_equals_a_stable_sort_however_the_depths_are_spread() {
        let spreads: [fn(&mut fastrand::Rng) -> f32; 6] = [
            |random| random.f32() * 200.0 - 50.0,
            |random| random.u8(..5).into(),
            |random| if random.u16(..500) == 0 { 1e12 } else { random.f32() },
            |random| f32::from_bits(1000f32.to_bits() + random.u32(..40)),
            |random| if random.bool() { f32::MAX } else { f32::MIN * random.f32() },
            |_| 3.0,
        ];
        let mut random = fastrand::Rng::with_seed(3);
        for (spread, count) in spreads.into_iter().flat_map(|spread| [(spread, 40), (spread, 20_000)]) {
            let mut seen: Vec<_> = (0..count)
                .map(|kind| VisibleItem { depth: spread(&mut random), item: Item { instance: 0, kind } })
                .collect();
            let mut expected = seen.clone();
            expected.sort_by(|a, b| a.depth.partial_cmp(&b.depth).unwrap());
            sort(&mut seen, &mut expected.clone(), (expected[0].depth, expected[expected.len() - 1].depth));
            assert_eq!(seen, expected);
        }
    }
}
