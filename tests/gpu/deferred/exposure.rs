//! Physical units: light times exposure decides the picture.

use scoria::deferred::{GbufferLayout, Light};

use super::*;

/// A glossy wall under the sun and a lamp, with a glowing square, a pane of glass and the background beside it.
fn picture(studio: &mut Studio, scale: f32) -> Result<Image> {
    let [wall, glass] = [[1.0, 0.7, 0.25, 1.0], [0.5, 0.5, 1.0, 0.5]].map(|color| studio.gpu.standard(color));
    for material in [&wall, &glass] {
        studio.gpu.set_value(material, "_Metallic", 1.0)?;
        studio.gpu.set_value(material, "_Roughness", 0.2)?;
    }
    studio.gpu.set_material_queue(&glass, 3000)?;
    let at = |x, side, z| Mat4::from_translation(Vec3::X * x) * square(side, z);
    let renderers = [
        studio.add(&wall, 0, at(0.0, 7.0, 0.0)),
        studio.add(&glass, 0, at(1.0, 2.0, 0.5)),
        studio.add(&studio.glow(32.0 * scale), 0, at(-2.5, 1.0, 0.5)),
    ];
    let environment = Environment { sun_color: [3.0 * scale; 3], ambient_color: [0.125 * scale; 3], ..DARK };
    studio.pipeline.set_environment(&environment)?;
    let lamp = Light { position: [0.0, 2.0, 2.0], color: [4.0 * scale; 3], ..Light::default() };
    studio.pipeline.set_lights(&studio.gpu, &[lamp])?;
    let image = studio.render(&[deferred::Camera {
        exposure: scale.recip(),
        background: [2.0 * scale, scale, 0.0, 1.0],
        shadows: false,
        ..studio.camera(&Camera { width: 48, height: 32, ..Camera::at(Vec3::Z * 9.0) })
    }]);
    studio.gpu.destroy_renderers(&renderers).map(|()| image)
}

#[test]
fn light_times_exposure_decides_highlights_emission_glass_and_bloom() -> Result<()> {
    let mut studio = Studio::new(48, 32);
    if !has_or_skips(studio.gpu.blends_and_filters(Format::Rgba32f), "blending in 32-bit floats") {
        return Ok(());
    }
    for (gbuffer_layout, render_scale) in [(GbufferLayout::Full, 1.0), (GbufferLayout::Compact, 2.0)] {
        studio.set_asset(PipelineAsset { gbuffer_layout, render_scale, bloom_intensity: 0.5, ..plain() });
        let expected = picture(&mut studio, 1.0)?;
        assert!(expected.reds().iter().any(|&red| red > 50.0), "the highlight is too dim to overflow");
        for scale in [1e-7, 0.1, 3.0, 100.0, 3e4, 1e9] {
            for (texel, expected) in picture(&mut studio, scale)?.texels.iter().zip(&expected.texels) {
                // Emission may be truncated to 6 bits of mantissa, and the rest to 10 at each blend.
                let tolerance = 1e-3 + 0.025 * expected.truncate().max_element();
                assert_near(texel.to_array(), expected.to_array(), tolerance, &format!("{scale} times the light"));
            }
        }
    }
    Ok(())
}

#[test]
fn an_outline_and_a_highlight_keep_their_colours_at_any_exposure() {
    let mut studio = Studio::new(8, 1);
    studio.strip(0.0, 1, 3..4, 8.0);
    studio.strip(0.0, 0, 3..4, 4.0);
    let feature = |kind| format!("[[feature]]\ntype = '{kind}'\nlayers = [1]\ncolor = [0.5, 0, 0, 1]\n");
    studio.load(&(feature("outline") + &feature("occlusion_highlight")));
    for exposure in [1.0, 8.0, 3e-5] {
        let reds = studio.render(&[deferred::Camera { exposure, ..studio.grid() }]).reds();
        assert_near(&reds[2..5], [0.5; 3], 0.002, &format!("at an exposure of {exposure}"));
    }
}
