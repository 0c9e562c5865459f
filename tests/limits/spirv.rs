//! The guards on a SPIR-V module, which is put together word by word so that its sizes are exact.

use scoria::*;
use spirv::{
    AddressingModel, Capability, Decoration, ExecutionMode, ExecutionModel, MAGIC_NUMBER, MemoryModel, Op, StorageClass,
};

use crate::refuses;
use crate::support::*;

const FLOAT: u32 = 1;
const FIRST_FREE_ID: u32 = 10;

fn instruction(op: Op, operands: &[u32]) -> Vec<u32> {
    [&[(1 + operands.len() as u32) << 16 | op as u32], operands].concat()
}

/// A fragment shader that draws 5, with some more debug instructions and some more types.
fn module(debug: &[u32], types: &[u32]) -> Vec<u8> {
    let [void, signature, pointer, color, five, main, label] = [2, 3, 4, 5, 6, 7, 8];
    let (name, output) = (u32::from_le_bytes(*b"main"), StorageClass::Output as u32);
    let words = [
        vec![MAGIC_NUMBER, 0x1_0000, 0, 1000, 0],
        instruction(Op::Capability, &[Capability::Shader as u32]),
        instruction(Op::MemoryModel, &[AddressingModel::Logical as u32, MemoryModel::GLSL450 as u32]),
        instruction(Op::EntryPoint, &[ExecutionModel::Fragment as u32, main, name, 0, color]),
        instruction(Op::ExecutionMode, &[main, ExecutionMode::OriginUpperLeft as u32]),
        debug.into(),
        instruction(Op::Decorate, &[color, Decoration::Location as u32, 0]),
        instruction(Op::TypeFloat, &[FLOAT, 32]),
        instruction(Op::TypeVoid, &[void]),
        instruction(Op::TypeFunction, &[signature, void]),
        instruction(Op::TypePointer, &[pointer, output, FLOAT]),
        instruction(Op::Variable, &[pointer, color, output]),
        instruction(Op::Constant, &[FLOAT, five, 5f32.to_bits()]),
        types.into(),
        instruction(Op::Function, &[void, main, 0, signature]),
        instruction(Op::Label, &[label]),
        instruction(Op::Store, &[color, five]),
        instruction(Op::Return, &[]),
        instruction(Op::FunctionEnd, &[]),
    ];
    bytemuck::pod_collect_to_vec(&words.concat())
}

/// The module whose size is the limit draws, and the one that is a step larger is refused.
#[track_caller]
fn assert_limit_is(limit: u32, module_of: impl Fn(u32) -> Vec<u8>, step: u32) {
    let (gpu, vertex) = (Gpu::new(), "void main() { scoria_fullscreen(); }");
    let material = gpu.create_material(&gpu.whole_shader(vertex, &module_of(limit), &[]), "large").unwrap();
    let target = gpu.target("red", 1, 1, Format::R32f);
    gpu.record(|cmd| cmd.set_targets(&[(&target).into()], None).draw_fullscreen(&material, MAIN));
    assert_eq!(gpu.finish(&target).reds(), [5.0]);

    let vertex = &compile("glsl", "vert", "#version 450\nvoid main() { gl_Position = vec4(1); }");
    let variants = &[VariantDesc { vertex, fragment: Some(&module_of(limit + step)), ..VariantDesc::default() }];
    let passes = &[PassDesc { tag: MAIN.into(), state: RenderState::default(), variants }];
    refuses(limit, || gpu.create_shader(&ShaderDesc { passes, ..ShaderDesc::default() }));
}

/// `all`, in parts of at most `most`, each with an id.
fn parts(all: u32, most: u32) -> impl Iterator<Item = (u32, usize)> {
    (FIRST_FREE_ID..).zip((0..all).step_by(most as usize).map(move |done| most.min(all - done) as usize))
}

#[test]
#[ignore = "heavy"]
fn bytes_of_a_module() {
    let string = |(id, words): (u32, usize)| {
        let text = [vec![u32::from_le_bytes(*b"text"); words - 3], vec![0]].concat();
        instruction(Op::String, &[vec![id], text].concat())
    };
    let padded = |bytes: u32| {
        let words = (bytes - module(&[], &[]).len() as u32) / 4;
        module(&parts(words, 60_000).flat_map(string).collect::<Vec<_>>(), &[])
    };
    assert_eq!(padded(64 << 20).len(), 64 << 20);
    assert_limit_is(64 << 20, padded, 4);
}

#[test]
fn depth_of_its_types() {
    let holder = |id| instruction(Op::TypeStruct, &[id, if id == FIRST_FREE_ID { FLOAT } else { id - 1 }]);
    let nested = |depth| module(&[], &(FIRST_FREE_ID..FIRST_FREE_ID + depth).flat_map(holder).collect::<Vec<_>>());
    assert_limit_is(64, nested, 1);
}

#[test]
fn members_of_its_types() {
    let floats = |(id, members)| instruction(Op::TypeStruct, &[vec![id], vec![FLOAT; members]].concat());
    // The constant and the pointer hold one float each, and the variable holds the pointer and its float.
    let wide = |members: u32| module(&[], &parts(members - 4, 16_000).flat_map(floats).collect::<Vec<_>>());
    assert_limit_is(262_144, wide, 1);
}
