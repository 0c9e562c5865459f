//! Drawing to a mip, a layer or a cube face, and sampling depth while it is attached.

use scoria::*;

use crate::support::*;

#[test]
fn each_face_of_a_cube_is_drawn_with_one_depth_target_and_sampled_from_its_direction() {
    let gpu = Gpu::new();
    let desc = TextureDesc {
        kind: TextureKind::Cube,
        format: Format::R32f,
        width: 2,
        height: 2,
        mips: 2,
        target: true,
        ..TextureDesc::default()
    };
    let (cube, depth) =
        (Target::from(&gpu.create_texture(&desc).unwrap()), Slice::from(&gpu.target("depth", 1, 1, Format::Depth)));
    let level = gpu.material(Pass::show_level());
    for face in 0..6 {
        gpu.record(|cmd| {
            cmd.set_target_slices(&[cube.slice(1, face)], Some(&depth), false)
                .set_global("_Level", face as f32 + 1.0)
                .draw_fullscreen(&level, MAIN)
        });
    }
    let look = "textureLod(_Cube, mat3(1)[int(gl_FragCoord.x) / 2] * (1 - int(gl_FragCoord.x) % 2 * 2), floor(gl_FragCoord.y))";
    gpu.record(|cmd| cmd.set_global_texture("_Cube", &cube, Some(Sampler::new(Filter::Nearest, Wrap::Clamp))));
    let seen =
        gpu.evaluate(&gpu.material(Pass::fullscreen("SCORIA_RESOURCE(0) uniform samplerCube _Cube;", look)), 6, 2);
    assert_eq!(seen.reds(), [[0.0; 6], [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]].as_flattened());
    gpu.rejects("no mip 0 of layer 6", |cmd| cmd.set_target_slices(&[cube.slice(0, 6)], None, false));
    gpu.rejects("is 1×1, but", |cmd| cmd.set_target_slices(&[cube.slice(0, 0)], Some(&depth), false));
}

#[test]
fn pre_z_on_one_layer_does_not_count_for_another() {
    let gpu = Gpu::new();
    let mut equal = Pass::paint();
    equal.state.depth = DepthState::EQUAL;
    gpu.tile(0, &gpu.paint(&gpu.shader(&[Pass { tag: "Depth", ..Pass::depth_only() }, equal]), 3.0));
    let (mut cmd, results) = (CommandBuffer::new("layers"), gpu.cull(&Camera::grid(1, 1).view()).unwrap());
    let depth = cmd.get_temporary_with(
        "_Depth",
        &TemporaryDesc { format: Format::Depth, kind: TextureKind::Tex2dArray, layers: 2, ..floats(1, 1) },
    );
    let color = cmd.get_temporary_with("_Color", &floats(1, 1));
    gpu.execute(&cmd).unwrap();
    for (layer, tag) in [(0, "Depth"), (1, MAIN)] {
        gpu.record(|cmd| cmd.set_target_slices(&[(&color).into()], Some(&depth.slice(0, layer)), false));
        gpu.draw_renderers(results, &DrawingSettings::new(&[tag.into()]), &FilteringSettings::OPAQUE).unwrap();
    }
    assert_eq!(gpu.finish(color).reds(), [3.0]);
}

#[test]
fn read_only_depth_is_tested_and_sampled_at_once() {
    let gpu = Gpu::new();
    let mut soft = Pass::fullscreen(
        "SCORIA_RESOURCE(0) uniform sampler2D _Depth;",
        "1 + texelFetch(_Depth, ivec2(gl_FragCoord.xy), 0)",
    );
    soft.state.depth = DepthState { test: DepthTest::Farther, write: false };
    let (soft, solid) = (gpu.material(soft), gpu.material(Pass::paint()));
    gpu.tile(1, &solid);
    for format in [Format::Depth, Format::DepthStencil] {
        let [color, depth] = [Format::R32f, format].map(|format| Slice::from(&gpu.target("target", 2, 1, format)));
        let (colors, camera) = (std::slice::from_ref(&color), Camera::grid(2, 1));
        gpu.record(|cmd| {
            cmd.set_target_slices(colors, Some(&depth), false).set_global_texture("_Depth", &depth.target, None)
        });
        gpu.draw_all(&camera);
        gpu.record(|cmd| {
            cmd.set_target_slices(colors, Some(&depth), true).clear(Clear::color([0.0; 4])).draw_fullscreen(&soft, MAIN)
        });
        let (seen, stored) = (gpu.finish_slice(&color), gpu.finish_slice(&depth)[1]);
        assert!(stored > 0.0);
        assert_near(seen, [0.0, 1.0 + stored], 1e-6, "the sampled depth");

        gpu.rejects("attach it read-only", |cmd| {
            cmd.set_target_slices(colors, Some(&depth), false).draw_fullscreen(&soft, MAIN)
        });
        gpu.rejects("clears depth or stencil, but", |cmd| {
            cmd.set_target_slices(colors, Some(&depth), true).clear(Clear::DEPTH)
        });
        gpu.record(|cmd| cmd.set_target_slices(colors, Some(&depth), true));
        gpu.draw_all(&camera);
        gpu.rejects("writes depth or stencil, but the depth target is read-only", |cmd| cmd);
    }
}
