//! Wrapping, filtering, mip selection, shadow comparison, and samplers that are bound apart from their texture.

use scoria::*;

use crate::support::*;

const MAP: &str = "SCORIA_RESOURCE(0) uniform sampler2D _Map;";

/// A texture whose texels are fifths, which a byte holds exactly.
fn fifths(gpu: &Gpu, width: u32, height: u32, mips: u32, values: &[u8]) -> Texture {
    let data: Vec<_> = values.iter().map(|value| value * 51).collect();
    gpu.create_texture(&TextureDesc { mips, ..flat_texture(Format::R8, width, height, &data) }).unwrap()
}

/// The red that the material draws, in fifths.
fn sample(gpu: &Gpu, material: &Material, texture: &Texture, sampler: Option<Sampler>, count: u32) -> Vec<f32> {
    gpu.set_texture(material, "_Map", texture, sampler).unwrap();
    gpu.evaluate(material, count, 1).reds().iter().map(|red| red * 5.0).collect()
}

#[test]
fn each_axis_wraps_in_its_own_way() {
    let gpu = Gpu::new();
    // Four texels past the edge along U, and then along V.
    let at = "value.x < 0.5 ? vec2(1 + value.x * 4, 0.25) : vec2(0.25, value.x * 4 - 1)";
    let material = gpu.material(Pass::fullscreen(MAP, &format!("textureLod(_Map, {at}, 0)")));
    let texture = fifths(&gpu, 2, 2, 1, &[0, 1, 2, 3]);
    let wraps = [(Wrap::Repeat, [0.0, 1.0, 0.0, 1.0]), (Wrap::Mirror, [1.0, 0.0, 0.0, 1.0]), (Wrap::Clamp, [1.0; 4])];
    for ((wrap_u, columns), (wrap_v, rows)) in wraps.into_iter().flat_map(|u| wraps.map(|v| (u, v))) {
        let sampler = Sampler { wrap_v, ..Sampler::new(Filter::Nearest, wrap_u) };
        let expected = [columns, rows.map(|row| 2.0 * row)].concat();
        assert_near(sample(&gpu, &material, &texture, Some(sampler), 8), expected, 0.01, &format!("{sampler:?}"));
    }
}

#[test]
fn without_a_sampler_a_texture_is_filtered_and_repeats_and_a_target_clamps() -> Result<()> {
    let gpu = Gpu::new();
    let material = gpu.material(Pass::show_map());
    for (target, expected) in [(false, [1.0, 1.0, 3.0, 3.0]), (true, [0.0, 1.0, 3.0, 4.0])] {
        let texture = gpu.create_texture(&TextureDesc { target, ..flat_texture(Format::R8, 2, 1, &[0, 204]) })?;
        assert_near(sample(&gpu, &material, &texture, None, 4), expected, 0.05, &format!("target: {target}"));
    }
    Ok(())
}

#[test]
fn magnification_minification_and_mips_each_have_their_own_filter() {
    use Filter::*;
    let gpu = Gpu::new();
    let expression = "textureLod(_Map, vec2(0.375, 0.5), float[](-1, 0.2, 0.75)[int(gl_FragCoord.x)])";
    let material = gpu.material(Pass::fullscreen(MAP, expression));
    // In the first mip the nearest texel is 0, and filtering gives 1. The second mip is 5.
    let texture = fifths(&gpu, 2, 1, 2, &[0, 4, 5]);
    for (mag_filter, min_filter, mip_filter, expected) in [
        (Linear, Nearest, Some(Nearest), [1.0, 0.0, 5.0]),
        (Nearest, Linear, Some(Nearest), [0.0, 1.0, 5.0]),
        (Nearest, Nearest, Some(Linear), [0.0, 1.0, 3.75]),
        (Nearest, Linear, None, [0.0, 1.0, 1.0]),
        (Linear, Nearest, None, [1.0, 0.0, 0.0]),
    ] {
        let sampler = Sampler { mag_filter, min_filter, mip_filter, ..Sampler::default() };
        assert_near(sample(&gpu, &material, &texture, Some(sampler), 3), expected, 0.1, &format!("{sampler:?}"));
    }
}

#[test]
fn the_most_anisotropy_is_accepted_on_any_device() {
    let gpu = Gpu::new();
    let (texture, sampler) = (fifths(&gpu, 2, 2, 1, &[3; 4]), Sampler { anisotropy: 16, ..Sampler::default() });
    assert_near(sample(&gpu, &gpu.material(Pass::show_map()), &texture, Some(sampler), 1), [3.0], 0.05, "a flat grey");
}

#[test]
fn a_shadow_sampler_compares_by_meaning_in_both_depth_formats() -> Result<()> {
    let gpu = Gpu::new();
    // The references are farther than the stored depth, and nearer.
    let expression = "texture(_Map, vec3(0.5, 0.5, value.x))";
    let material = gpu.material(Pass::fullscreen("SCORIA_RESOURCE(0) uniform sampler2DShadow _Map;", expression));
    for format in [Format::Depth, Format::DepthStencil] {
        let map = gpu.target("shadow map", 2, 2, format);
        gpu.record(|cmd| cmd.set_targets(&[], Some(&(&map).into())).clear(Clear { depth: Some(0.5), ..Clear::DEPTH }));
        for (test, expected) in [(DepthTest::NearerOrEqual, [0.0, 1.0]), (DepthTest::Farther, [1.0, 0.0])] {
            gpu.set_texture(&material, "_Map", &map, Some(Sampler { compare: Some(test), ..Sampler::default() }))?;
            assert_eq!(gpu.evaluate(&material, 2, 1).reds(), expected, "{format:?}, {test:?}");
        }
    }
    Ok(())
}

#[test]
fn a_shadow_texture_compares_by_default_and_takes_only_depth() -> Result<()> {
    let gpu = Gpu::new();
    let expression = "texture(_Map, vec3(0.5, 0.5, value.x))";
    let shadow = gpu.material(Pass::fullscreen("SCORIA_RESOURCE(0) uniform sampler2DShadow _Map;", expression));
    let plain = gpu.material(Pass::fullscreen("SCORIA_RESOURCE(0) uniform sampler2D _Map;", "texture(_Map, vec2(0))"));
    let (map, color) = (gpu.target("shadow map", 2, 2, Format::Depth), gpu.target("colour", 2, 2, Format::Rgba8));
    gpu.record(|cmd| {
        cmd.set_targets(&[], Some(&(&map).into())).clear(Clear { depth: Some(0.5), ..Clear::DEPTH });
        cmd.set_global_texture("_Map", &map, None)
    });
    assert_eq!(gpu.evaluate(&shadow, 2, 1).reds(), [0.0, 1.0]);

    let error = gpu.set_texture(&shadow, "_Map", &color, None).unwrap_err();
    assert!(error.message().contains("Rgba8 is not depth"), "{error}");
    let comparing = Sampler { compare: Some(DepthTest::Nearer), ..Sampler::default() };
    let error = gpu.set_texture(&plain, "_Map", &map, Some(comparing)).unwrap_err();
    assert!(error.message().contains("not a shadow texture"), "{error}");
    Ok(())
}

#[test]
fn an_hlsl_sampler_is_the_one_given_with_the_texture_of_its_name() -> Result<()> {
    let gpu = Gpu::new();
    let source = "[[vk::binding(0, 2)]] Texture2D _Map; [[vk::binding(5, 2)]] SamplerState sampler_Map;
        [[vk::binding(3, 2)]] Texture2D _Other; [[vk::binding(1, 2)]] SamplerState sampler_Other;
        float4 main(float4 position : SV_Position) : SV_Target {
            float2 uv = float2(1.25, 0.5);
            return position.x < 1 ? _Map.SampleLevel(sampler_Map, uv, 0) : _Other.SampleLevel(sampler_Other, uv, 0);
        }";
    let shader = gpu.whole_shader("void main() { scoria_fullscreen(); }", &compile("hlsl", "frag", source), &[]);
    let material = gpu.create_material(&shader, "")?;
    let [repeat, clamp] = [Wrap::Repeat, Wrap::Clamp].map(|wrap| Some(Sampler::new(Filter::Nearest, wrap)));
    gpu.set_texture(&material, "_Other", &fifths(&gpu, 2, 1, 1, &[3, 4]), clamp)?;
    assert_near(sample(&gpu, &material, &fifths(&gpu, 2, 1, 1, &[1, 2]), repeat, 2), [1.0, 4.0], 0.01, "two maps");
    Ok(())
}
