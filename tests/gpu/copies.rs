//! Copies between textures, generated mips, and blits with a material.

use scoria::*;

use crate::support::*;

#[test]
fn an_area_is_copied_between_slices_and_the_rest_of_a_temporary_is_zero() {
    let gpu = Gpu::new();
    let numbers = gpu.numbers(3, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    let desc = TextureDesc {
        kind: TextureKind::Tex2dArray,
        format: Format::R32f,
        width: 4,
        height: 4,
        layers: 2,
        mips: 2,
        ..TextureDesc::default()
    };
    let slice = Target::from(&gpu.create_texture(&desc).unwrap()).slice(1, 1);
    gpu.record(|cmd| cmd.copy_texture(&numbers, rect(1, 1, 2, 1), slice.clone(), (0, 1)));
    assert_eq!(
        [gpu.finish_slice(&slice), gpu.finish_slice(&slice.target.slice(1, 0))],
        [[0.0, 0.0, 5.0, 6.0], [0.0; 4]]
    );

    let mut cmd = CommandBuffer::new("copy");
    let dirty = cmd.get_temporary_with("_Dirty", &floats(3, 2));
    cmd.copy_texture(&numbers, None, &dirty, (0, 0)).release_temporary(&dirty);
    let reused = cmd.get_temporary_with("_Reused", &floats(3, 2));
    gpu.execute(cmd.copy_texture(slice, None, &reused, (1, 0))).unwrap();
    assert_eq!(gpu.finish(reused).reds(), [0.0, 0.0, 0.0, 0.0, 5.0, 6.0]);
}

#[test]
fn depth_is_copied_with_its_stencil() {
    let gpu = Gpu::new();
    let [from, to] = ["from", "to"].map(|name| Target::from(&gpu.target(name, 1, 1, Format::DepthStencil)));
    let (color, mut marked) = (Target::from(&gpu.target("colour", 1, 1, Format::R32f)), Pass::fullscreen("", "1"));
    let face = StencilFace { test: StencilTest::Equal, ..StencilFace::OFF };
    marked.state.stencil = StencilState { front: face, back: face, reference: 7, ..marked.state.stencil };
    gpu.record(|cmd| {
        cmd.set_targets(&[], Some(&from)).clear(Clear { color: None, depth: Some(0.25), stencil: Some(7) });
        cmd.copy_texture(&from, None, &to, (0, 0)).set_targets(std::slice::from_ref(&color), Some(&to));
        cmd.draw_fullscreen(&gpu.material(marked), MAIN)
    });
    assert_near([&color, &to].map(|target| gpu.finish(target).reds()[0]), [1.0, 0.25], 1e-6, "stencil and depth");
}

#[test]
fn mips_are_generated_from_what_was_drawn_to_each_layer() {
    let gpu = Gpu::new();
    let (ramp, mut cmd) = (gpu.material(Pass::fullscreen("", "gl_FragCoord.x")), CommandBuffer::new("mips"));
    let desc =
        TemporaryDesc { format: Format::R16f, kind: TextureKind::Tex2dArray, layers: 2, mips: 3, ..floats(4, 1) };
    let target = cmd.get_temporary_with("_Chain", &desc);
    cmd.set_target_slices(&[target.slice(0, 1)], None, false)
        .draw_fullscreen(&ramp, MAIN)
        .generate_mips(&target)
        .generate_mips(&target);
    for (mip, layer, expected) in [(1, 1, &[1.0, 3.0][..]), (2, 1, &[2.0]), (2, 0, &[0.0])] {
        gpu.execute(&cmd).unwrap();
        assert_eq!(gpu.finish_slice(&target.slice(mip, layer)), expected);
    }
}

#[test]
fn a_blit_with_a_material_leaves_the_targets_the_viewport_and_the_globals_alone() {
    let gpu = Gpu::new();
    let declarations = "SCORIA_RESOURCE(0) uniform sampler2D _BlitTexture;";
    let double =
        gpu.material(Pass::fullscreen(declarations, "2 * texelFetch(_BlitTexture, ivec2(gl_FragCoord.xy), 0)"));
    let (numbers, outer, result) =
        (gpu.numbers(2, &[1.0, 2.0]), gpu.numbers(2, &[10.0, 20.0]), gpu.target("result", 2, 1, Format::R32f));
    let canvas = gpu.canvas(2, 1);
    gpu.record(|cmd| {
        cmd.set_viewport(rect(1, 0, 1, 1)).set_global_texture("_BlitTexture", &outer, None);
        cmd.blit_with(&numbers, &result, &double, MAIN).draw_fullscreen(&double, MAIN)
    });
    assert_eq!([gpu.finish(canvas).reds(), gpu.finish(&result).reds()], [[0.0, 40.0], [2.0, 4.0]]);
    gpu.rejects("also one of the targets", |cmd| cmd.blit_with(&result, &result, &double, MAIN));
}

#[test]
fn a_copy_that_cannot_work_is_rejected_with_its_cause() {
    let gpu = Gpu::new();
    let [a, b] = [(); 2].map(|()| gpu.numbers(2, &[0.0; 4]));
    gpu.rejects("2×1 at (1, 0) does not lie in", |cmd| cmd.copy_texture(&a, rect(1, 0, 2, 1), &b, (0, 0)));
    gpu.rejects("1×1 at (-1, 0) does not lie in", |cmd| cmd.copy_texture(&a, rect(-1, 0, 1, 1), &b, (0, 0)));
    gpu.rejects("0×1 at (0, 0)", |cmd| cmd.copy_texture(&a, rect(0, 0, 0, 1), &b, (0, 0)));
    gpu.rejects("does not lie in", |cmd| cmd.copy_texture(&a, None, &b, (0, u32::MAX)));
    gpu.rejects("no mip 1 of layer 0", |cmd| cmd.copy_texture(&a, None, Target::from(&b).slice(1, 0), (0, 0)));
    gpu.rejects("both the source and the destination", |cmd| cmd.copy_texture(&a, None, &a, (0, 0)));
    gpu.rejects("[R32f, Rgba8]", |cmd| cmd.copy_texture(&a, None, &gpu.target("other", 2, 2, Format::Rgba8), (0, 0)));

    if !gpu.has_bc_formats_or_skips() {
        return;
    }
    let blocks = |data| gpu.create_texture(&flat_texture(Format::Bc1, 6, 4, data)).unwrap();
    let (from, to) = (blocks(&[1; 16]), blocks(&[2; 16]));
    gpu.rejects("4×4 blocks", |cmd| cmd.copy_texture(&from, rect(0, 0, 2, 4), &to, (0, 0)));
    gpu.record(|cmd| cmd.copy_texture(&from, rect(4, 0, 2, 4), &to, (4, 0)));
    let readback = gpu.request_texture_readback(&to, 0, 0).unwrap();
    gpu.send();
    assert_eq!(gpu.read(&readback).unwrap(), [[2; 8], [1; 8]].as_flattened());
}
