//! The values of a module's 32-bit and boolean scalar constants, with each specialisation constant at its default.
//!
//! They size arrays and workgroups. A constant whose value cannot be worked out has none, which matters only there.

use rustc_hash::FxHashMap;
use spirv::Op;

#[derive(Default)]
pub(super) struct Constants {
    scalars: FxHashMap<u32, u32>,
    /// The ids of each composite's parts.
    composites: FxHashMap<u32, Vec<u32>>,
}

impl Constants {
    pub fn get(&self, id: u32) -> Option<u32> {
        self.scalars.get(&id).copied()
    }

    pub fn follow(&mut self, op: Op, operands: &[u32]) {
        let (id, value) = match (op, operands) {
            (Op::Constant | Op::SpecConstant, &[_, id, value]) => (id, Some(value)),
            (Op::ConstantTrue | Op::SpecConstantTrue, &[_, id]) => (id, Some(1)),
            (Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull, &[_, id]) => (id, Some(0)),
            (Op::SpecConstantOp, &[_, id, opcode, ref arguments @ ..]) => (id, self.evaluate(opcode, arguments)),
            (Op::ConstantComposite | Op::SpecConstantComposite, &[_, id, ref parts @ ..]) => {
                self.composites.insert(id, parts.into());
                return;
            }
            _ => return,
        };
        self.scalars.extend(value.map(|value| (id, value)));
    }

    fn evaluate(&self, opcode: u32, arguments: &[u32]) -> Option<u32> {
        match (Op::from_u32(opcode)?, arguments) {
            (Op::CompositeExtract, [composite, indices @ ..]) => {
                let part = |id, &index: &u32| self.composites.get(&id)?.get(index as usize).copied();
                self.get(indices.iter().try_fold(*composite, part)?)
            }
            (Op::Select, &[condition, a, b]) => self.get(if self.get(condition)? != 0 { a } else { b }),
            (Op::SNegate, &[a]) => self.get(a).map(u32::wrapping_neg),
            (Op::Not, &[a]) => self.get(a).map(|a| !a),
            (Op::LogicalNot, &[a]) => self.get(a).map(|a| (a == 0).into()),
            (op, &[a, b]) => combine(op, self.get(a)?, self.get(b)?),
            _ => None,
        }
    }
}

fn combine(op: Op, a: u32, b: u32) -> Option<u32> {
    let (x, y) = (a.cast_signed(), b.cast_signed());
    Some(match op {
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::UDiv => a.checked_div(b)?,
        Op::UMod => a.checked_rem(b)?,
        Op::SDiv => x.checked_div(y)?.cast_unsigned(),
        Op::SRem => x.checked_rem(y)?.cast_unsigned(),
        Op::SMod => x.checked_rem(y)?.checked_add(y)?.checked_rem(y)?.cast_unsigned(),
        Op::ShiftLeftLogical => a.checked_shl(b)?,
        Op::ShiftRightLogical => a.checked_shr(b)?,
        Op::ShiftRightArithmetic => x.checked_shr(b)?.cast_unsigned(),
        Op::BitwiseAnd | Op::LogicalAnd => a & b,
        Op::BitwiseOr | Op::LogicalOr => a | b,
        Op::BitwiseXor => a ^ b,
        Op::IEqual | Op::LogicalEqual => (a == b).into(),
        Op::INotEqual | Op::LogicalNotEqual => (a != b).into(),
        Op::ULessThan => (a < b).into(),
        Op::ULessThanEqual => (a <= b).into(),
        Op::UGreaterThan => (a > b).into(),
        Op::UGreaterThanEqual => (a >= b).into(),
        Op::SLessThan => (x < y).into(),
        Op::SLessThanEqual => (x <= y).into(),
        Op::SGreaterThan => (x > y).into(),
        Op::SGreaterThanEqual => (x >= y).into(),
        _ => return None,
    })
}
