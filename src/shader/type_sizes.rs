//! Bounds the types of a SPIR-V module before they are reflected.
//!
//! Types are compared and dropped by recursion, here and in drivers. So forty structs that each hold the last one twice
//! would take for ever, and a long chain of arrays all of the stack.

use rustc_hash::FxHashMap;
use spirv::Op;

use crate::base::{Result, ensure};

const MAX_DEPTH: u32 = 64;
/// Of all the trees together. A node stands for a member, or for 64 bytes of a name.
const MAX_NODES: usize = 1 << 18;

#[derive(Clone, Copy, Default)]
struct Tree {
    depth: u32,
    nodes: usize,
}

#[derive(Default)]
pub(super) struct TypeSizes {
    trees: FxHashMap<u32, Tree>,
    nodes: usize,
}

impl TypeSizes {
    /// Takes each instruction before the first function.
    pub fn visit(&mut self, op: Op, operands: &[u32]) -> Result<()> {
        let (id, parts) = match (op, operands) {
            (Op::Name | Op::MemberName, [id, name @ ..]) => {
                self.trees.entry(*id).or_default().nodes += name.len() / 16;
                return Ok(());
            }
            (Op::TypeStruct, [id, members @ ..]) => (id, members),
            (Op::TypeArray | Op::TypeRuntimeArray, [id, part, ..])
            | (Op::TypePointer, [id, _, part, ..])
            | (Op::Variable | Op::Constant | Op::SpecConstant | Op::SpecConstantOp, [part, id, ..]) => {
                (id, std::slice::from_ref(part))
            }
            _ => return Ok(()),
        };
        let mut tree = self.trees.get(id).copied().unwrap_or_default();
        for part in parts.iter().map(|part| self.trees.get(part).copied().unwrap_or_default()) {
            tree = Tree { depth: tree.depth.max(part.depth + 1), nodes: tree.nodes + part.nodes + 1 };
        }
        self.trees.insert(*id, tree);
        self.nodes += tree.nodes;
        ensure!(tree.depth <= MAX_DEPTH, LimitExceeded, "the SPIR-V nests types more than {MAX_DEPTH} deep");
        ensure!(self.nodes <= MAX_NODES, LimitExceeded, "the SPIR-V's types have more than {MAX_NODES} members in all");
        Ok(())
    }
}
