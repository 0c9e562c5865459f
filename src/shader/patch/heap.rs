//! Makes a stage read its material's textures from the heap.
//!
//! The heap is set 3, binding 0, whose combined descriptors serve as images and samplers too. The stage gets one array
//! over it for each type that it reads. Each use of a texture's variable becomes an element of that array, indexed by
//! the instance's record in the page at set 1, binding 1. The variable itself stays declared, but unused.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Capability, Decoration, Op, StorageClass};

use super::editor::{Editor, Instruction};
use crate::base::instance;

/// `columns` has the binding in set 2 of each such variable, and its column. `instance` gives the input that holds the
/// instance. Says whether the stage reads any of them.
pub(super) fn redirect(editor: &mut Editor, columns: &[(u32, u8)], instance: impl FnOnce(&mut Editor) -> u32) -> bool {
    let variables = find_variables(editor, columns);
    if variables.is_empty() {
        return false;
    }
    let capabilities = [
        Capability::ShaderNonUniform,
        Capability::RuntimeDescriptorArray,
        Capability::SampledImageArrayDynamicIndexing,
        Capability::SampledImageArrayNonUniformIndexing,
    ];
    editor.require(&capabilities, "SPV_EXT_descriptor_indexing");

    let arrays = declare_arrays(editor, &variables);
    let variables = FxHashMap::from_iter(variables.into_iter().map(|variable| (variable.id, variable)));
    variables.keys().for_each(|&variable| editor.hide(variable));
    let (instance, page, mut elements) = (instance(editor), declare_page(editor), FxHashSet::default());
    for mut instruction in std::mem::take(&mut editor.functions) {
        for pointer in pointers(&mut instruction) {
            if let Some(variable) = variables.get(pointer) {
                let place = read_place(editor, page, instance, variable.column.into());
                *pointer = editor.compute(Op::AccessChain, variable.pointer, &[arrays[&variable.element], place]);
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

/// A variable whose texture or sampler is to come from the heap.
struct HeapVariable {
    id: u32,
    column: u8,
    /// Its type, which also serves to point at one element of an array.
    pointer: u32,
    /// The image, sampler or sampled image type that it points at.
    element: u32,
}

fn find_variables(editor: &mut Editor, columns: &[(u32, u8)]) -> Vec<HeapVariable> {
    let used: FxHashSet<u32> = editor.functions.iter_mut().flat_map(pointers).map(|pointer| *pointer).collect();
    let editor = &*editor;
    let in_set = |id: &u32| editor.decorated(Decoration::DescriptorSet, 2).any(|other| other == *id);
    let describe = |id, column| {
        let pointer = editor.find_variable(id, StorageClass::UniformConstant)?;
        Some(HeapVariable { id, column, pointer, element: editor.pointee(pointer)? })
    };
    let of_column = |&(binding, column)| {
        let bound = editor.decorated(Decoration::Binding, binding).filter(in_set).filter(|id| used.contains(id));
        bound.filter_map(move |id| describe(id, column))
    };
    columns.iter().flat_map(of_column).collect()
}

/// Declares one array over the heap for each element type, and gives them by that type.
fn declare_arrays(editor: &mut Editor, variables: &[HeapVariable]) -> FxHashMap<u32, u32> {
    let mut elements = Vec::from_iter(variables.iter().map(|variable| variable.element));
    elements.sort_unstable();
    elements.dedup();
    let declare = |element| {
        let ty = editor.new_type(Op::TypeRuntimeArray, &[element]);
        let array = editor.variable(StorageClass::UniformConstant, ty);
        editor.decorate(array, Decoration::DescriptorSet, &[3]);
        editor.decorate(array, Decoration::Binding, &[0]);
        (element, array)
    };
    elements.into_iter().map(declare).collect()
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
