//! Multisampled targets, and resolving them.

use scoria::glam::{Mat4, vec3};
use scoria::*;

use crate::support::*;

/// Every device has four samples.
fn target(gpu: &Gpu, format: Format, samples: u32) -> Result<Target> {
    let desc = TextureDesc { name: "smooth", format, width: 3, samples, target: true, ..TextureDesc::default() };
    gpu.create_texture(&desc).map(|texture| Target::from(&texture))
}

#[test]
fn an_edge_is_averaged_and_a_resolve_after_the_draws_adds_no_render_pass() -> Result<()> {
    let gpu = Gpu::new();
    // The standard sample positions put two of four in each half of a pixel.
    gpu.add(&gpu.quad, &gpu.material(Pass::paint()), place(0, 0, 8.0) * Mat4::from_scale(vec3(1.5, 1.0, 1.0)));
    for format in [Format::Depth, Format::DepthStencil] {
        let [color, depth, plain, plain_depth] = [(Format::Rgba16f, 4), (format, 4), (Format::Rgba16f, 1), (format, 1)]
            .map(|(format, samples)| target(&gpu, format, samples).unwrap());
        gpu.record(|cmd| cmd.set_targets(std::slice::from_ref(&color), Some(&depth)));
        gpu.draw_all(&Camera::grid(3, 1));
        gpu.record(|cmd| cmd.resolve(&color, &plain).resolve(&depth, &plain_depth));
        assert_eq!((gpu.finish(&plain).reds(), gpu.statistics().render_passes), (vec![1.0, 0.5, 0.0], 1));
        let depths = gpu.finish(&plain_depth).reds();
        assert!(depths[0] > 0.0 && depths[2] == 0.0, "{depths:?}");

        let (later, later_depth) = (target(&gpu, Format::Rgba16f, 1)?, target(&gpu, format, 1)?);
        gpu.record(|cmd| cmd.resolve(&color, &later).resolve(&depth, &later_depth));
        assert_eq!([gpu.finish(&later).reds(), gpu.finish(&later_depth).reds()], [vec![1.0, 0.5, 0.0], depths]);
    }
    Ok(())
}

#[test]
fn a_resolve_sees_just_the_draws_before_it_even_those_that_sample_its_destination() -> Result<()> {
    let gpu = Gpu::new();
    let add = gpu.material(
        Pass::fullscreen("SCORIA_RESOURCE(0) uniform sampler2D _Map;", "1 + texture(_Map, value.xy)").additive(),
    );
    let (smooth, plain, last) =
        (target(&gpu, Format::Rgba16f, 4)?, target(&gpu, Format::Rgba16f, 1)?, target(&gpu, Format::Rgba16f, 1)?);
    gpu.record(|cmd| {
        cmd.set_global_texture("_Map", &plain, None).set_targets(std::slice::from_ref(&smooth), None);
        cmd.draw_fullscreen(&add, MAIN).resolve(&smooth, &plain).draw_fullscreen(&add, MAIN).resolve(&smooth, &last);
        cmd.draw_fullscreen(&add, MAIN)
    });
    assert_eq!([gpu.finish(&plain).reds(), gpu.finish(&last).reds()], [[1.0; 3], [3.0; 3]]);
    Ok(())
}

#[test]
fn samples_cannot_be_read_or_mixed() -> Result<()> {
    let gpu = Gpu::new();
    let (smooth, plain, show) =
        (target(&gpu, Format::Rgba8, 4)?, target(&gpu, Format::Rgba8, 1)?, gpu.material(Pass::show_map()));
    let depth = target(&gpu, Format::Depth, 1)?;
    gpu.rejects("has 1 samples, but", |cmd| cmd.set_targets(std::slice::from_ref(&smooth), Some(&depth)));
    gpu.rejects("resolve it", |cmd| {
        cmd.set_global_texture("_Map", &smooth, None)
            .set_targets(std::slice::from_ref(&plain), None)
            .draw_fullscreen(&show, MAIN)
    });
    gpu.rejects("one sample", |cmd| cmd.blit(&smooth, &plain, false));
    gpu.rejects("[4, 1] samples", |cmd| cmd.copy_texture(&smooth, None, &plain, (0, 0)));
    gpu.rejects("is not multisampled", |cmd| cmd.resolve(&plain, &smooth));
    gpu.rejects("multisampled itself", |cmd| cmd.resolve(&smooth, &smooth));
    gpu.rejects("[Rgba8, Depth]", |cmd| cmd.resolve(&smooth, &depth));
    gpu.request_texture_readback(&smooth, 0, 0)?;
    gpu.rejects("only a resolve", |cmd| cmd);
    assert_fails(target(&gpu, Format::Rgba8, 3), Status::InvalidArgument, "3 samples");
    assert_fails(target(&gpu, Format::Rgba8, 128), Status::Unsupported, "not 128");
    assert_fails(
        gpu.create_texture(&TextureDesc { samples: 4, ..TextureDesc::default() }),
        Status::InvalidArgument,
        "2D target",
    );
    Ok(())
}
