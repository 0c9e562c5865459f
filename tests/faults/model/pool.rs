//! The handles of one kind, each with its model.

use fastrand::Rng;
use scoria::Status;

/// A pool holds no more, so that a long run's scene levels off.
const MOST: usize = 6;

/// Makes a step's choices, and knows when one of them has made the step invalid.
#[derive(Clone)]
pub struct Dice {
    pub rng: Rng,
    /// Whether it ever chooses what the library must refuse.
    pub is_reckless: bool,
    pub refusal: Option<Status>,
}

impl Dice {
    /// Now and then says to make a mistake, which the library must answer with this status.
    pub fn errs(&mut self, status: Status) -> bool {
        let errs = self.is_reckless && self.refusal.is_none() && self.rng.u32(..12) == 0;
        self.refusal = self.refusal.or(errs.then_some(status));
        errs
    }

    pub fn number(&mut self) -> f32 {
        self.rng.u32(1..50) as f32
    }

    pub fn one_of<T, const N: usize>(&mut self, choices: [T; N]) -> T {
        self.rng.choice(choices).unwrap()
    }
}

pub struct Pool<H, T> {
    pub live: Vec<(H, T)>,
    /// The last to be released. Another may have its place by now.
    stale: Option<H>,
    release: extern "C" fn(H) -> Status,
}

impl<H: Copy + Default, T: Clone> Pool<H, T> {
    pub fn new(release: extern "C" fn(H) -> Status) -> Self {
        Self { live: Vec::new(), stale: None, release }
    }

    /// Where the pool is full, another handle is released.
    pub fn add(&mut self, handle: H, model: T, dice: &mut Dice) {
        if self.live.len() == MOST {
            self.release_one(dice);
        }
        self.live.push((handle, model));
    }

    pub fn any_live(&self, dice: &mut Dice) -> (H, T) {
        dice.rng.choice(&self.live).unwrap().clone()
    }

    /// Now and then the handle is stale or null.
    pub fn any(&self, dice: &mut Dice) -> (H, T) {
        let (handle, model) = self.any_live(dice);
        (if dice.errs(Status::InvalidHandle) { self.stale.unwrap_or_default() } else { handle }, model)
    }

    /// The last is kept, so that there is always one to choose.
    pub fn release_one(&mut self, dice: &mut Dice) {
        if self.live.len() > 1 {
            let (handle, _) = self.live.swap_remove(dice.rng.usize(..self.live.len()));
            assert_eq!([(); 2].map(|()| (self.release)(handle)), [Status::Ok, Status::InvalidHandle]);
            self.stale = Some(handle);
        }
    }

    pub fn release_all(&mut self) {
        self.live.drain(..).for_each(|(handle, _)| assert_eq!((self.release)(handle), Status::Ok));
    }
}
