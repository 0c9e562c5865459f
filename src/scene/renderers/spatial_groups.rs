//! When culls use the spatial groups, which the GPU builds and keeps by itself. See `shaders/internal/groups.glsl`.
//!
//! A small scene has none. Nor does one in which most objects keep moving, since following those would cost more than
//! testing them all.

/// The GPU tests fewer objects than this in about the time that keeping groups takes.
const LEAST_SLOTS: u32 = 2048;
/// The objects in a group, and under a node.
pub(crate) const GROUP_SIZE: u32 = 64;
pub(crate) const NODE_SIZE: u32 = 16 * GROUP_SIZE;
/// After a submit that moved most objects, this many must not before they are grouped again.
const CALM_SUBMITS: u32 = 32;

/// What one submit does about the groups.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Grouping {
    /// The object slots that the groups have room for, in whole nodes; or 0 where they are not used.
    pub capacity: u32,
    /// Whether they hold nothing of use, and so must be built afresh.
    pub must_regroup: bool,
}

impl Grouping {
    /// The size of their buffer.
    pub fn words(self) -> u64 {
        const HEADER: u64 = 32 + 3 * 128;
        HEADER + u64::from(self.capacity) * 13 / 4
    }
}

#[derive(Default)]
pub(crate) struct SpatialGroups {
    /// For the submit that is being prepared.
    pub next: Grouping,
    next_state: State,
    state: State,
}

#[derive(Clone, Copy, Default)]
struct State {
    capacity: u32,
    /// The calm submits that must still pass.
    wait: u32,
    are_current: bool,
}

impl SpatialGroups {
    /// `changes` counts the objects that have moved or changed size since the last submit.
    pub fn prepare(&mut self, slots: usize, changes: usize) {
        let (slots, is_busy, old) = (slots as u32, changes > slots / 2, self.state);
        let step = (slots.next_power_of_two() / 8).max(NODE_SIZE);
        let capacity = if slots < LEAST_SLOTS { 0 } else { slots.next_multiple_of(step) };
        // Loading counts as moving, but says nothing of what follows.
        let has_grown = capacity != old.capacity;
        let wait = if is_busy && !has_grown { CALM_SUBMITS } else { old.wait.saturating_sub(1) };
        let are_current = capacity > 0 && wait == 0;
        self.next_state = State { capacity, wait, are_current };
        self.next = match are_current {
            true => Grouping { capacity, must_regroup: has_grown || !old.are_current },
            false => Grouping::default(),
        };
    }

    pub fn mark_uploaded(&mut self) {
        self.state = self.next_state;
    }
}
