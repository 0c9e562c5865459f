//! Exposure, bloom, tone mapping and the debug views.

use scoria::deferred::{DebugView, GbufferLayout};

use super::*;

#[test]
fn exposure_comes_before_each_curve() {
    let mut studio = Studio::new(3, 1);
    let lights = [vec3(0.02, 0.1, 0.2), vec3(0.3, 0.2, 0.1), vec3(4.0, 1.0, 0.25)];
    for (column, light) in (0..).zip(lights) {
        let material = studio.glow(0.0);
        studio.gpu.set_value(&material, "_EmissionColor", light).unwrap();
        studio.gpu.tile(column, &material);
    }
    // As the Khronos PBR Neutral specification states it.
    let neutral = |light: Vec3| {
        let least = light.min_element();
        let light = light - if least <= 0.08 { least - least * least / 0.16 } else { 0.04 };
        let peak = light.max_element();
        let eased = 1.0 - 0.24 * 0.24 / (peak + 1.0 - 2.0 * 0.76);
        let kept = 1.0 / (0.15 * (peak - eased) + 1.0);
        if peak <= 0.76 { light } else { light * eased / peak * kept + eased * (1.0 - kept) }
    };
    type Curve = fn(Vec3) -> Vec3;
    let curves: [(_, Curve); 3] = [
        (ToneMapping::None, |light| light),
        (ToneMapping::Neutral, neutral),
        (ToneMapping::Reinhard, |light| light / (1.0 + light)),
    ];
    for (tone_mapping, curve) in curves {
        studio.set_asset(PipelineAsset { tone_mapping, gbuffer_layout: GbufferLayout::Compact, ..plain() });
        let image = studio.render(&[deferred::Camera { exposure: 2.0, ..studio.grid() }]);
        for (texel, light) in image.texels.iter().zip(lights) {
            assert_near(texel.truncate().to_array(), curve(2.0 * light).to_array(), 2e-3, &format!("{tone_mapping:?}"));
        }
    }
    let raw = deferred::Camera { exposure: 2.0, post_processing: false, ..studio.grid() };
    assert_eq!(studio.render(&[raw]).reds()[2], 4.0);
}

#[test]
fn bloom_spreads_its_share_of_what_is_above_the_threshold() {
    let mut studio = Studio::new(192, 720);
    let lamp = studio.glow(0.75);
    studio.add(&lamp, 0, place(88, 367, 8.0) * Mat4::from_scale(Vec3::splat(16.0)));
    studio.set_asset(PipelineAsset { bloom_intensity: 0.5, ..plain() });
    assert_eq!(studio.reds().iter().sum::<f32>(), 0.75 * 256.0);

    studio.gpu.set_value(&lamp, "_EmissionColor", [64.0, 0.0, 0.0]).unwrap();
    let reds = studio.reds();
    assert_near([reds.iter().sum::<f32>() / 256.0], [64.0 + 0.5 * 63.0], 1.0, "the light in all");
    let (right, left): (Vec<_>, Vec<_>) = (104..150).map(|x| (reds[360 * 192 + x], reds[360 * 192 + 191 - x])).unzip();
    assert!(right.is_sorted_by(|near, far| near > far), "{right:?}");
    assert_near(left, right, 0.02, "the two sides");
}

#[test]
fn bloom_keeps_its_size_and_power_at_any_resolution_and_render_scale() {
    let mut studio = Studio::new(1, 1);
    // A bar across the picture, a 45th of its height.
    studio.add(&studio.glow(65.0), 0, Mat4::from_scale(vec3(4.0, 1.0 / 45.0, 1.0)) * square(2.0, -8.0));
    let mut glow = |height: u32, render_scale| {
        studio.target = studio.gpu.target("picture", 4, height, Format::Rgba32f);
        let camera = studio.camera(&Camera { window: [-1.0, 1.0, -1.0, 1.0], ..Camera::grid(4, height) });
        let [bare, bloomed] = [0.0, 1.0].map(|bloom_intensity| {
            studio.set_asset(PipelineAsset { bloom_intensity, render_scale, ..plain() });
            studio.render(std::slice::from_ref(&camera)).reds()
        });
        let added = |row: u32| bloomed[4 * row as usize] - bare[4 * row as usize];
        let moment = |power| (0..height).map(|y| added(y) * ((y as f32 + 0.5) / height as f32 - 0.5).powi(power)).sum();
        let [power, variance]: [f32; 2] = [0, 2].map(moment);
        [power / bare.iter().step_by(4).sum::<f32>(), (variance / power).sqrt()]
    };
    let [_, reference] = glow(720, 1.0);
    for (height, scale) in [(180, 1.0), (540, 1.0), (1080, 1.0), (2160, 1.0), (720, 0.5), (720, 0.75), (1080, 2.0)] {
        let ([power, radius], subject) = (glow(height, scale), format!("{height} rows at a scale of {scale}"));
        assert_near([power], [64.0 / 65.0], 0.04, &subject);
        assert_near([radius / reference], [1.0], 0.08, &subject);
    }
}

#[test]
fn dithering_keeps_the_mean_between_two_levels_and_leaves_a_level_flat() {
    let mut studio = Studio::new(4, 4);
    for (format, steps, render_scale) in [
        (Format::Rgba8Srgb, 255.0, 1.0),
        (Format::Bgra8Srgb, 255.0, 0.5),
        (Format::Rgba8, 255.0, 2.0),
        (Format::Rgb10a2, 1023.0, 1.0),
    ] {
        studio.target = studio.gpu.target("picture", 4, 4, format);
        studio.set_asset(PipelineAsset { render_scale, ..plain() });
        let is_srgb = matches!(format, Format::Rgba8Srgb | Format::Bgra8Srgb);
        let light = |level: f32| if is_srgb { from_srgb(level / steps) } else { level / steps };
        for level in [0.0, 0.3, 2.5, 10.0, 10.7, 24.0, 40.2, 90.45_f32] {
            let camera = deferred::Camera { background: [light(level); 4], ..studio.grid() };
            let reds = studio.render(std::slice::from_ref(&camera)).reds();
            let count = |level| reds.iter().filter(|&&red| (red - light(level)).abs() < 1e-5).count();
            let (below, above) = (count(level.floor()), count(level.floor() + 1.0));
            assert_eq!(below + above, 16, "{format:?} at {level}: {reds:?}");
            // Half a step of the matrix, and two truncations to a half float.
            assert_near([above as f32 / 16.0], [level.fract()], 1.0 / 32.0 + level / 512.0, &format!("{format:?}"));
            assert!(level.fract() > 0.0 || above == 0, "{format:?} at {level}: {reds:?}");

            let raw = studio.render(&[deferred::Camera { post_processing: false, ..camera }]).reds();
            assert_eq!(raw, [raw[0]; 16], "without post-processing");
        }
    }
}

#[test]
fn each_debug_view_shows_its_channel() -> Result<()> {
    let mut studio = Studio::new(2, 1);
    let material = studio.gpu.standard([1.0, 0.0, 1.0, 1.0]);
    for (name, value) in [("_Roughness", 0.2.into()), ("_Metallic", 0.6.into()), ("_ShadingModel", Value::Int(2))] {
        studio.gpu.set_value(&material, name, value)?;
    }
    studio.gpu.set_value(&material, "_EmissionColor", [0.0, 3.0, 0.5])?;
    studio.add(&material, 0, place(0, 0, 12.0));
    for gbuffer_layout in [GbufferLayout::Full, GbufferLayout::Compact] {
        studio.set_asset(PipelineAsset { gbuffer_layout, ..PipelineAsset::default() });
        for (debug_view, expected) in [
            (DebugView::Depth, [0.5; 3]),
            (DebugView::Albedo, [1.0, 0.0, 1.0]),
            (DebugView::Normal, [0.5, 0.5, 1.0]),
            (DebugView::Roughness, [0.2; 3]),
            (DebugView::Metallic, [0.6; 3]),
            (DebugView::Occlusion, [1.0; 3]),
            (DebugView::Emission, [0.0, 3.0, 0.5]),
            (DebugView::ShadingModel, [0.0, 1.0, 0.0]),
        ] {
            let texels = studio.render(&[deferred::Camera { debug_view, ..studio.grid() }]).texels;
            assert_near(texels[0].truncate().to_array(), expected, 2e-3, &format!("{debug_view:?}"));
            assert_eq!(texels[1], glam::Vec4::W, "{debug_view:?}");
        }
    }
    Ok(())
}

#[test]
fn nans_and_infinities_do_not_reach_the_picture() {
    // A linear filter may make a NaN of an infinity, and a NaN shows as black.
    for (bits, brightest) in [("0x7FC00000u", 0.0), ("0xFF800000u", 0.0), ("0x7F800000u", 6e4)] {
        let mut studio = Studio::new(1, 1);
        let expression = format!("uintBitsToFloat({bits} + uint(gl_FragCoord.x))");
        let material = studio.gpu.material(Pass { tag: "Forward", fragment: ("", &expression), ..Pass::paint() });
        studio.add(&material, 0, place(0, 0, 8.0));
        let red = studio.reds()[0];
        assert!(red == 0.0 || red == brightest, "{bits} shows as {red}");
        studio.set_asset(PipelineAsset { bloom_intensity: 0.5, ..plain() });
        let texel = studio.render(&[studio.grid()]).texels[0];
        assert!(texel.is_finite(), "with bloom, {bits} shows as {texel}");
    }
}
