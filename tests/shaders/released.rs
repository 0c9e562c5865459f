//! Bundles that 0.1.0 built, which hold its includes: they pose, read their own values and are lit as they were then.

use scoria::deferred::{self, DeferredPipeline, Light, PipelineAsset};
use scoria::glam::{Mat4, Vec3, vec3};
use scoria::*;

use crate::support::*;

const TINT: [f32; 4] = [0.9, 0.5, 0.2, 1.0];
const ROUGHNESS: f32 = 0.6;

/// Each bundle draws a wall that a bone and the value `_Slide` bring into place. It must look like a wall of the
/// standard shader that stands there, under the sun, its shadow, two lamps and a sky that is larger than the
/// cube that those bundles read.
#[test]
fn a_skinned_tinted_and_lit_bundle_draws_what_the_standard_shader_draws() -> Result<()> {
    let gpu = Gpu::new();
    // Those bundles have a fixed bias, blend no cascades and lack the test for casters that are a few texels away.
    let shadows = PipelineAsset { shadow_cascades: 1, shadow_distance: 12.0, ..PipelineAsset::default() };
    let asset = PipelineAsset { shadow_size: 2048, shadow_normal_bias: 2.2, ..shadows };
    let mut pipeline = DeferredPipeline::new(&gpu, &asset)?;
    let lights = [-2.0, 2.0].map(|x| Light { position: [x, 1.0, 1.0], range: 3.0, ..Light::default() });
    pipeline.set_lights(&gpu, &lights)?;
    let faces = [10, 90, 30, 70, 50, 110_u8].map(|grey| vec![grey; 4 * 256 * 256]).concat();
    let sky = TextureDesc { kind: TextureKind::Cube, ..flat_texture(Format::Rgba8, 256, 256, &faces) };
    pipeline.set_sky(&gpu, Some(&gpu.create_texture(&sky)?))?;
    let (standard, target) = (gpu.standard(TINT), gpu.target("picture", 48, 32, Format::Rgba32f));
    gpu.set_value(&standard, "_Roughness", ROUGHNESS)?;
    let caster = gpu.add(&gpu.quad, &standard, Mat4::from_translation(Vec3::Z) * Mat4::from_scale(Vec3::splat(2.0)));
    gpu.set_shadow_casting(&[caster], ShadowCasting::Only)?;
    let camera =
        deferred::Camera { post_processing: false, ..deferred::Camera::new(Camera::at(Vec3::Z * 8.0).view(), &target) };
    let mut picture_of = |wall: Renderer| {
        gpu.set_shadow_casting(&[wall], ShadowCasting::Off)?;
        pipeline.render(&gpu, std::slice::from_ref(&camera))?;
        gpu.destroy_renderers(&[wall]).map(|()| gpu.finish(&target).texels)
    };

    let wall_at = |x, y| Mat4::from_translation(vec3(x, y, 0.0)) * Mat4::from_scale(Vec3::splat(8.0));
    let expected = picture_of(gpu.add(&gpu.quad, &standard, wall_at(-4.0, -4.0)))?;
    assert!(expected.iter().any(|texel| texel.x < 0.3) && expected.iter().any(|texel| texel.x > 0.7));

    let skin = Some(SkinDesc { weights_per_vertex: 1, joints: &[1; 4], weights: &[1.0; 4] });
    let (attributes, indices) = (&[attribute(Semantic::Position, &QUAD)], Some(Indices::U16(&QUAD_INDICES)));
    let mesh = gpu.create_mesh(&MeshDesc { vertex_count: 4, attributes, indices, skin, ..MeshDesc::default() })?;
    let properties = [PropertyDesc::new("_Tint", Color([1.0; 4])), PropertyDesc::new("_Slide", 0.0)];
    let layout = ObjectLayout::new("Tinted", &properties)?;
    // The clip's two frames average to the live bones.
    let [live, frames] = [&[0.0, 0.25][..], &[0.0, 0.0, 0.0, 0.5]]
        .map(|heights| Vec::from_iter(heights.iter().map(|&y| Mat4::from_translation(Vec3::Y * y))));
    let joints = frames.as_slice().into();
    let clip = AnimationClipDesc { name: "", bone_count: 2, duration: 4.0, joints, inverse_bind_poses: &[] };
    let clip = gpu.create_clip(&clip)?;

    for (language, plays_clip) in [("glsl", false), ("glsl", true), ("hlsl", false), ("hlsl", true)] {
        let bundle = std::fs::read(in_checkout(&format!("tests/shaders/version_1/character_{language}.bundle")));
        let material = gpu.create_material(&gpu.load_shader(&bundle.unwrap())?, language)?;
        gpu.set_value(&material, "_Roughness", ROUGHNESS)?;
        let wall = gpu.add(&mesh, &material, wall_at(-5.0, -6.0));
        let blocks = gpu.bind_blocks(&[wall], layout)?;
        gpu.set_object_values(&blocks, "_Tint", &[Color(TINT)])?;
        gpu.set_object_values(&blocks, "_Slide", &[0.125])?;
        match plays_clip {
            true => gpu.play(&[wall], &[Playback::new(&clip, -2.0)])?,
            false => gpu.set_bones(&[wall], live.as_slice())?,
        }
        let channels =
            |texels: &[glam::Vec4]| Vec::from_iter(texels.iter().flat_map(|texel| texel.truncate().to_array()));
        assert_near(channels(&picture_of(wall)?), channels(&expected), 0.01, language);
    }
    Ok(())
}
