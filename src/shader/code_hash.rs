//! A hash of what a SPIR-V module computes, so that the depth passes of different shaders can share their draws.
//!
//! It covers what the entry point reaches, with ids numbered in the order in which they are met. So names, line numbers
//! and declarations that nothing uses, such as a material struct, make no difference.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;
use spirv::Op;

use super::spirv::HEADER_WORDS;

/// Whether an operand is an id. Gives nothing for an instruction that a pass with no resources rarely has.
fn is_id(op: Op, index: usize) -> Option<bool> {
    use Op::*;
    Some(match op {
        TypeInt | TypeFloat | ExtInstImport | SelectionMerge => index == 0,
        TypeVector | TypeMatrix | Constant | SpecConstant | Store | LoopMerge => index < 2,
        Load | CompositeExtract | BranchConditional | ArrayLength => index < 3,
        CompositeInsert | VectorShuffle => index < 4,
        TypePointer => index != 1,
        Function | Variable | SpecConstantOp => index != 2,
        ExtInst => index != 3,
        Switch => index < 2 || index % 2 == 1,
        TypeVoid | TypeBool | TypeArray | TypeRuntimeArray | TypeStruct | TypeFunction | Undef => true,
        ConstantTrue | ConstantFalse | ConstantComposite | ConstantNull => true,
        SpecConstantTrue | SpecConstantFalse | SpecConstantComposite => true,
        FunctionParameter | FunctionEnd | FunctionCall | AccessChain | InBoundsAccessChain => true,
        VectorExtractDynamic | VectorInsertDynamic | CompositeConstruct | CopyObject | CopyLogical | Transpose => true,
        Phi | Label | Branch | Return | ReturnValue | Unreachable => true,
        _ if is_arithmetic(op as u32) => true,
        _ => return None,
    })
}

/// Conversions, arithmetic, comparisons and operations on bits.
fn is_arithmetic(opcode: u32) -> bool {
    let within = |first: Op, last: Op| (first as u32..=last as u32).contains(&opcode);
    within(Op::ConvertFToU, Op::QuantizeToF16) || within(Op::Bitcast, Op::BitCount)
}

#[derive(Default)]
struct Module<'a> {
    entry_point: u32,
    /// By id: its decorations and execution modes, without their target.
    decorations: FxHashMap<u32, Vec<(Op, &'a [u32])>>,
    /// By id: the instruction of a global, or all those of a function.
    definitions: FxHashMap<u32, Vec<(Op, &'a [u32])>>,
}

impl<'a> Module<'a> {
    fn new(words: &'a [u32]) -> Option<Self> {
        let (mut module, mut function, mut rest) = (Self::default(), None, &words[HEADER_WORDS..]);
        while let Some(&first) = rest.first() {
            let (op, operands) = (Op::from_u32(first & 0xFFFF)?, &rest.split_off(..(first >> 16) as usize)?[1..]);
            let owner = match op {
                Op::EntryPoint => {
                    module.entry_point = *operands.get(1)?;
                    continue;
                }
                Op::Decorate | Op::MemberDecorate | Op::ExecutionMode => {
                    let (target, values) = operands.split_first()?;
                    module.decorations.entry(*target).or_default().push((op, values));
                    continue;
                }
                Op::DecorateId | Op::ExecutionModeId | Op::DecorationGroup => return None,
                Op::Source | Op::SourceContinued | Op::SourceExtension | Op::String | Op::ModuleProcessed => continue,
                Op::Name | Op::MemberName | Op::Line | Op::NoLine | Op::DecorateString => continue,
                Op::Capability | Op::Extension | Op::MemoryModel | Op::MemberDecorateString => continue,
                Op::Function => *function.insert(*operands.get(1)?),
                _ if function.is_some() => function?,
                _ if op == Op::ExtInstImport || (Op::TypeVoid..=Op::TypePipe).contains(&op) => *operands.first()?,
                _ => *operands.get(1)?,
            };
            module.definitions.entry(owner).or_default().push((op, operands));
        }
        Some(module)
    }
}

/// Adds a module that has passed the structural check to `hasher`. Gives nothing where its code cannot be compared.
pub(super) fn hash_code(words: &[u32], hasher: &mut impl Hasher) -> Option<()> {
    let module = Module::new(words)?;
    let (mut met, mut numbers) = (vec![module.entry_point], FxHashMap::from_iter([(module.entry_point, 0)]));
    let mut done = 0;
    while let Some(&id) = met.get(done) {
        done += 1;
        module.decorations.get(&id).hash(hasher);
        let definition = module.definitions.get(&id).map_or(&[][..], Vec::as_slice);
        definition.len().hash(hasher);
        for &(op, operands) in definition {
            (op, operands.len()).hash(hasher);
            if op == Op::SpecConstantOp && !is_arithmetic(*operands.get(2)?) {
                return None;
            }
            for (index, &operand) in operands.iter().enumerate() {
                let number = || {
                    met.push(operand);
                    met.len() as u32 - 1
                };
                hasher.write_u32(if is_id(op, index)? {
                    *numbers.entry(operand).or_insert_with(number)
                } else {
                    operand
                });
            }
            is_id(op, 0)?;
        }
    }
    Some(())
}
