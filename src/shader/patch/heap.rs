//! Makes a stage read its material's textures from the heap.
//!
//! Each such variable becomes an array over set 3, binding 0, whose combined descriptors serve as images and samplers
//! too. Each use of it is indexed by the instance's record, in the page at set 1, binding 1.

use rustc_hash::{FxHashMap, FxHashSet};
use spirq::spirv::{Capability, Decoration, Op, StorageClass};

use super::editor::{Editor, Instruction};
use crate::base::instance;

/// `columns` has the binding in set 2 of each such variable, and its column. `instance` gives the input that holds the
/// instance. Says whether the stage reads any of them.
pub(super) fn redirect(editor: &mut Editor, columns: &[(u32, u8)], instance: impl FnOnce(&mut Editor) -> u32) -> bool {
    let used: FxHashSet<u32> = editor.functions.iter_mut().flat_map(pointers).map(|pointer| *pointer).collect();
    let mut variables = FxHashMap::default();
    for &(binding, column) in columns {
        let in_set = |id: &u32| editor.decorated(Decoration::DescriptorSet, 2).any(|other| other == *id);
        let bound = editor.decorated(Decoration::Binding, binding).filter(in_set).filter(|id| used.contains(id));
        for id in bound.collect::<Vec<_>>() {
            variables.extend(make_array(editor, id).map(|element| (id, (element, column))));
        }
    }
    if variables.is_empty() {
        return false;
    }
    use Capability::{RuntimeDescriptorArray, SampledImageArrayNonUniformIndexing, ShaderNonUniform};
    let capabilities = [ShaderNonUniform, RuntimeDescriptorArray, SampledImageArrayNonUniformIndexing];
    editor.require(&capabilities, "SPV_EXT_descriptor_indexing");

    let (instance, page, mut elements) = (instance(editor), declare_page(editor), FxHashSet::default());
    for mut instruction in std::mem::take(&mut editor.functions) {
        for pointer in pointers(&mut instruction) {
            if let Some(&(ty, column)) = variables.get(pointer) {
                let place = read_place(editor, page, instance, column.into());
                *pointer = editor.compute(Op::AccessChain, ty, &[*pointer, place]);
                elements.extend([place, *pointer]);
            }
        }
        editor.functions.push(instruction);
    }
    mark_non_uniform(editor, elements);
    true
}

/// The operands that may point at a texture or a sampler.
fn pointers(Instruction(op, operands): &mut Instruction) -> &mut [u32] {
    let places = match op {
        Op::Load | Op::CopyObject | Op::AccessChain | Op::InBoundsAccessChain => 2..3,
        Op::FunctionCall => 3..operands.len(),
        _ => 0..0,
    };
    operands.get_mut(places).unwrap_or_default()
}

/// Returns the variable's old type, which now points at one element.
fn make_array(editor: &mut Editor, variable: u32) -> Option<u32> {
    let (at, old) = editor.find_variable(variable, StorageClass::UniformConstant)?;
    let element = editor.globals.iter().find_map(|Instruction(op, operands)| match (op, &operands[..]) {
        (Op::TypePointer, &[id, _, element]) if id == old => Some(element),
        _ => None,
    })?;
    let (array, new) = (editor.id(), editor.id());
    editor.globals[at].1[0] = new;
    let pointer = Instruction(Op::TypePointer, vec![new, StorageClass::UniformConstant as u32, array]);
    editor.globals.splice(at..at, [Instruction(Op::TypeRuntimeArray, vec![array, element]), pointer]);

    let place = [Decoration::DescriptorSet, Decoration::Binding].map(|kind| [variable, kind as u32]);
    editor
        .head
        .retain(|Instruction(op, operands)| *op != Op::Decorate || !place.iter().any(|it| operands.starts_with(it)));
    editor.decorate(variable, Decoration::DescriptorSet, &[3]);
    editor.decorate(variable, Decoration::Binding, &[0]);
    Some(old)
}

/// A `uvec4` for each slot, with two places in each component.
fn declare_page(editor: &mut Editor) -> u32 {
    let (uint, slots) = (editor.uint(), editor.constant(instance::MATERIAL_SLOTS));
    let record = editor.plain_type(Op::TypeVector, &[uint, 4]);
    let records = editor.new_type(Op::TypeArray, &[record, slots]);
    let block = editor.new_type(Op::TypeStruct, &[records]);
    let page = editor.variable(StorageClass::Uniform, block);
    editor.decorate(records, Decoration::ArrayStride, &[16]);
    editor.decorate(block, Decoration::Block, &[]);
    editor.head.push(Instruction(Op::MemberDecorate, vec![block, 0, Decoration::Offset as u32, 0]));
    editor.decorate(page, Decoration::DescriptorSet, &[1]);
    editor.decorate(page, Decoration::Binding, &[1]);
    page
}

fn read_place(editor: &mut Editor, page: u32, instance: u32, column: u32) -> u32 {
    let uint = editor.uint();
    let pointer = editor.plain_type(Op::TypePointer, &[StorageClass::Uniform as u32, uint]);
    let [first, shift, component, offset, bits] =
        [0, instance::OBJECT_BITS, column / 2, column % 2 * 16, 16].map(|value| editor.constant(value));
    let instance = editor.compute(Op::Load, uint, &[instance]);
    let slot = editor.compute(Op::ShiftRightLogical, uint, &[instance, shift]);
    let pair = editor.compute(Op::AccessChain, pointer, &[page, first, slot, component]);
    let pair = editor.compute(Op::Load, uint, &[pair]);
    editor.compute(Op::BitFieldUExtract, uint, &[pair, offset, bits])
}

/// The instances of one draw differ, and Vulkan must be told so of all that leads from an index to a texture's use.
/// A function may have been handed any texture.
fn mark_non_uniform(editor: &mut Editor, mut varying: FxHashSet<u32>) {
    let handles: FxHashSet<u32> = (editor.globals.iter())
        .filter_map(|Instruction(op, operands)| match (op, &operands[..]) {
            (Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage, &[id, ..]) => Some(id),
            (Op::TypePointer, &[id, class, _]) if class == StorageClass::UniformConstant as u32 => Some(id),
            _ => None,
        })
        .collect();
    let mut marked = Vec::new();
    for Instruction(op, operands) in &editor.functions {
        let &[ty, id, ref sources @ ..] = &operands[..] else { continue };
        let is_derived = match op {
            Op::Load | Op::CopyObject | Op::Image | Op::AccessChain | Op::InBoundsAccessChain => {
                sources.first().is_some_and(|source| varying.contains(source))
            }
            Op::SampledImage => sources.iter().any(|source| varying.contains(source)),
            Op::FunctionParameter | Op::FunctionCall => true,
            Op::BitFieldUExtract => false,
            _ => continue,
        };
        if varying.contains(&id) || is_derived && handles.contains(&ty) {
            varying.insert(id);
            marked.push(id);
        }
    }
    marked.into_iter().for_each(|id| editor.decorate(id, Decoration::NonUniform, &[]));
}
