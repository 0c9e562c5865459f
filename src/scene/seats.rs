//! Where each part of each renderer sits. Most have one part, and take eight bytes.

use prefetch_index::prefetch_index;
use smallvec::SmallVec;

/// One part of one renderer: its bucket, and its place in the bucket's stretch.
#[derive(Clone, Copy)]
pub(super) struct Seat {
    pub bucket: u32,
    pub place: u32,
}

const NONE: Seat = Seat { bucket: u32::MAX, place: 0 };

/// By object slot.
#[derive(Default)]
pub(super) struct Seats {
    firsts: Vec<Seat>,
    /// As far as the last object that has had several parts.
    others: Vec<SmallVec<[Seat; 2]>>,
}

impl Seats {
    pub fn slot_count(&self) -> usize {
        self.firsts.len()
    }

    #[inline]
    pub fn prefetch(&self, object: usize) {
        prefetch_index(&self.firsts, object);
    }

    /// That of a seated object.
    #[inline]
    pub fn first(&self, object: usize) -> Seat {
        self.firsts[object]
    }

    #[inline]
    pub fn get(&self, object: usize, part: usize) -> Option<Seat> {
        match part.checked_sub(1) {
            None => self.firsts.get(object).filter(|seat| seat.bucket != NONE.bucket).copied(),
            Some(other) => self.others.get(object)?.get(other).copied(),
        }
    }

    /// Those of a seated object.
    #[inline]
    pub fn of(&self, object: usize) -> impl Iterator<Item = Seat> {
        (0..).map_while(move |part| self.get(object, part))
    }

    /// An object's parts are first seated in order.
    #[inline]
    pub fn set(&mut self, object: usize, part: usize, seat: Seat) {
        let Some(other) = part.checked_sub(1) else {
            if self.firsts.len() <= object {
                self.firsts.resize(object + 1, NONE);
            }
            return self.firsts[object] = seat;
        };
        self.set_other(object, other, seat);
    }

    #[inline(never)]
    fn set_other(&mut self, object: usize, other: usize, seat: Seat) {
        self.others.resize_with(self.others.len().max(object + 1), SmallVec::new);
        match self.others[object].get_mut(other) {
            Some(old) => *old = seat,
            None => self.others[object].push(seat),
        }
    }

    /// Takes a seated object's first seat, and its others.
    #[inline]
    pub fn take(&mut self, object: usize) -> (Seat, Option<SmallVec<[Seat; 2]>>) {
        (std::mem::replace(&mut self.firsts[object], NONE), self.others.get_mut(object).map(std::mem::take))
    }
}
