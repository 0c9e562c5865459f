//! Which locations a module's outputs take. Reflection passes over a block whose members have their own.

use rustc_hash::FxHashMap;
use spirv::{Decoration, Op, StorageClass};

use super::constants::Constants;

#[derive(Default)]
pub(super) struct OutputLocations {
    /// The location after the last that is taken.
    pub end: u32,
    /// Where a variable starts, or a member of a block.
    starts: FxHashMap<(u32, Option<u32>), u32>,
    /// The locations of each type that takes several, and of each pointer to one.
    counts: FxHashMap<u32, u32>,
}

impl OutputLocations {
    pub fn follow(&mut self, op: Op, operands: &[u32], constants: &Constants) {
        const LOCATION: u32 = Decoration::Location as u32;
        const OUTPUT: u32 = StorageClass::Output as u32;
        let count = |id: u32| self.counts.get(&id).copied().unwrap_or(1);
        let end = |key, ty| self.starts.get(&key).map_or(0, |start| start.saturating_add(count(ty)));
        match (op, operands) {
            (Op::Decorate, &[id, LOCATION, start]) => drop(self.starts.insert((id, None), start)),
            (Op::MemberDecorate, &[id, member, LOCATION, start]) => drop(self.starts.insert((id, Some(member)), start)),
            (Op::TypeMatrix, &[id, _, columns]) => drop(self.counts.insert(id, columns)),
            (Op::TypeArray, &[id, ty, length]) => {
                self.counts.insert(id, count(ty).saturating_mul(constants.get(length).unwrap_or(1)));
            }
            (Op::TypePointer, &[id, OUTPUT, ty]) => drop(self.counts.insert(id, count(ty))),
            (Op::TypeStruct, &[id, ref members @ ..]) => {
                self.end = (0..).zip(members).map(|(member, &ty)| end((id, Some(member)), ty)).fold(self.end, u32::max);
                self.counts.insert(id, members.iter().map(|&ty| count(ty)).fold(0, u32::saturating_add));
            }
            (Op::Variable, &[ty, id, OUTPUT, ..]) => self.end = self.end.max(end((id, None), ty)),
            _ => {}
        }
    }
}
