//! Lit values against the formulas of the glTF specification.

use std::f32::consts::PI;

use scoria::deferred::{GbufferLayout, Light, LightType};

use super::*;

#[derive(Clone, Copy)]
struct Surface {
    albedo: Vec3,
    roughness: f32,
    metallic: f32,
}

impl Surface {
    /// Its values are ones that the GBuffer holds exactly.
    fn new(roughness: f32, metallic: f32) -> Self {
        Self { albedo: vec3(230.0, 150.0, 90.0).map(|byte| from_srgb(byte / 255.0)), roughness, metallic }
    }

    fn material(self, gpu: &Gpu) -> Material {
        let material = gpu.standard(self.albedo.extend(1.0).into());
        gpu.set_value(&material, "_Roughness", self.roughness).unwrap();
        gpu.set_value(&material, "_Metallic", self.metallic).unwrap();
        material
    }

    /// Appendix B's BRDF times the cosine, for the normal +Z. `gain` multiplies the metal's.
    fn reflects_with(self, gain: Vec3, v: Vec3, l: Vec3) -> Vec3 {
        let (h, a2) = ((v + l).normalize(), self.roughness.powi(4));
        let d = a2 / (PI * (h.z * h.z * (a2 - 1.0) + 1.0).powi(2));
        let [gv, gl] = [v.z, l.z].map(|cosine| (a2 + (1.0 - a2) * cosine * cosine).sqrt());
        let (specular, schlick) = (d * 0.5 / (l.z * gv + v.z * gl), (1.0 - v.dot(h).abs()).powi(5));
        let dielectric = (self.albedo / PI).lerp(Vec3::splat(specular), 0.04 + 0.96 * schlick);
        let metal = gain * specular * (self.albedo + (1.0 - self.albedo) * schlick);
        if l.z > 0.0 { dielectric.lerp(metal, self.metallic) * l.z } else { Vec3::ZERO }
    }

    /// What gives a metal back the light that a white one loses in a single bounce.
    fn gain(self, v: Vec3) -> Vec3 {
        let white = Self { albedo: Vec3::ONE, metallic: 1.0, ..self };
        match self.metallic > 0.0 {
            true => 1.0 + self.albedo * (1.0 / over_hemisphere(24, |l| white.reflects_with(Vec3::ONE, v, l)) - 1.0),
            false => Vec3::ONE,
        }
    }

    fn reflects(self, v: Vec3, l: Vec3) -> Vec3 {
        self.reflects_with(self.gain(v), v, l)
    }

    fn lit_by(self, light: &Light, (point, v): (Vec3, Vec3)) -> Vec3 {
        let (offset, axis) = (Vec3::from(light.position) - point, Vec3::from(light.direction).normalize());
        let falloff = (1.0 - (offset.length() / light.range).powi(4)).max(0.0) / offset.length_squared();
        let (inner, outer) = (light.inner_angle.cos(), light.outer_angle.cos());
        let cone = ((axis.dot(-offset.normalize()) - outer) / (inner - outer)).clamp(0.0, 1.0).powi(2);
        Vec3::from(light.color)
            * match light.light_type {
                LightType::Point => self.reflects(v, offset.normalize()) * falloff,
                LightType::Spot => self.reflects(v, offset.normalize()) * falloff * cone,
                LightType::Directional => self.reflects(v, -axis),
            }
    }

    /// The share of an even sky that it reflects.
    fn under_white_sky(self, v: Vec3) -> Vec3 {
        let gain = self.gain(v);
        over_hemisphere(200, |l| self.reflects_with(gain, v, l))
    }
}

/// The centres of `side`² cells of equal solid angle, which cover the hemisphere about +Z.
fn hemisphere(side: u32) -> impl Iterator<Item = Vec3> {
    (0..side * side).map(move |step| {
        let (z, turn) = (((step / side) as f32 + 0.5) / side as f32, (step % side) as f32 / side as f32 * 2.0 * PI);
        vec3(turn.cos(), turn.sin(), 0.0) * (1.0 - z * z).sqrt() + Vec3::Z * z
    })
}

fn over_hemisphere(side: u32, integrand: impl Fn(Vec3) -> Vec3) -> Vec3 {
    hemisphere(side).map(integrand).sum::<Vec3>() * 2.0 * PI / (side * side) as f32
}

#[track_caller]
fn assert_lit(image: &Image, camera: &Camera, expected: impl Fn((Vec3, Vec3)) -> Vec3) {
    let mut brightest = 0.0_f32;
    for (pixel, texel) in image.texels.iter().enumerate() {
        let expected = expected(seen_at(camera, pixel, 0.0));
        let tolerance = 0.003 + 0.025 * expected.max_element();
        assert_near(
            texel.truncate().to_array(),
            expected.to_array(),
            tolerance,
            &format!("pixel {pixel} of {camera:?}"),
        );
        brightest = brightest.max(expected.max_element());
    }
    assert!(brightest > 0.05, "the scene is too dark to tell");
}

fn random_lights(count: usize, range: f32) -> Vec<Light> {
    let mut random = fastrand::Rng::with_seed(count as u64);
    let mut between = |least: f32, most: f32| least + random.f32() * (most - least);
    let light = |number| Light {
        light_type: [LightType::Point, LightType::Spot][number % 2],
        position: [between(-12.0, 12.0), between(-12.0, 12.0), between(0.4, 0.9) * range],
        direction: [between(-1.0, 1.0), between(-1.0, 1.0), -2.0],
        color: [(); 3].map(|()| between(0.0, range * range)),
        range,
        inner_angle: between(0.0, 0.5),
        outer_angle: between(0.7, 1.2),
    };
    (0..count).map(light).collect()
}

#[test]
fn the_sun_and_emission_follow_the_formulas_in_both_layouts_and_without_pre_z() -> Result<()> {
    let (mut studio, sun) = (Studio::new(48, 32), vec3(0.3, -0.6, -2.0));
    studio.pipeline.set_environment(&Environment { sun_direction: sun.into(), sun_color: [3.0, 2.0, 1.0], ..DARK })?;
    for (number, camera) in slanted_cameras().enumerate() {
        let surface = [Surface::new(0.4, 0.0), Surface::new(0.6, 1.0), Surface::new(1.0, 0.4)][number % 3];
        let gbuffer_layout = [GbufferLayout::Full, GbufferLayout::Compact][number % 2];
        studio.set_asset(PipelineAsset { gbuffer_layout, pre_z: number % 3 != 1, ..plain() });
        let material = surface.material(&studio.gpu);
        studio.gpu.set_value(&material, "_EmissionColor", [0.0, 0.25, 0.0])?;
        let wall = studio.add(&material, 0, square(100.0, 0.0));
        assert_lit(&studio.render(&[studio.camera(&camera)]), &camera, |(_, v)| {
            surface.reflects(v, -sun.normalize()) * vec3(3.0, 2.0, 1.0) + vec3(0.0, 0.25, 0.0)
        });
        studio.gpu.destroy_renderers(&[wall])?;
    }
    Ok(())
}

#[test]
fn clusters_lose_none_of_thousands_of_lights() -> Result<()> {
    let (mut studio, surface) = (Studio::new(48, 32), Surface::new(0.6, 0.0));
    studio.add(&surface.material(&studio.gpu), 0, square(100.0, 0.0));
    for (camera, (count, range)) in slanted_cameras().zip([(2100, 1.0), (33, 6.0), (1, 40.0), (300, 2.0), (64, 12.0)]) {
        let mut lights = random_lights(count, range);
        lights.push(Light { light_type: LightType::Directional, direction: [1.0, 0.0, -0.3], ..Light::default() });
        studio.pipeline.set_lights(&studio.gpu, &lights)?;
        let image = studio.render(&[studio.camera(&camera)]);
        assert_lit(&image, &camera, |seen| lights.iter().map(|light| surface.lit_by(light, seen)).sum());
    }
    studio.pipeline.set_lights(&studio.gpu, &[])?;
    assert!(studio.reds().iter().all(|&red| red == 0.0));
    Ok(())
}

#[test]
fn a_spot_of_any_angle_is_a_point_light_on_its_axis_and_dark_outside_its_cone() -> Result<()> {
    let mut studio = Studio::new(3, 1);
    studio.add(&studio.gpu.standard([1.0; 4]), 0, square(100.0, -8.0));
    for outer_angle in [1e-4, 1e-3, 0.01, 0.03, 0.2, 0.9_f32] {
        // The pixels lie on the axis, at 0.75 of the cone's radius, and at 1.5 of it.
        let step = 0.75 * outer_angle.tan() * 4.0;
        let camera = studio.camera(&Camera { window: [-0.5, 2.5, -0.5, 0.5].map(|x| x * step), ..Camera::grid(3, 1) });
        let (position, direction) = ([0.0, 0.0, -4.0], [0.0, 0.0, -1.0]);
        let point = Light { position, direction, color: [50.0; 3], range: 100.0, outer_angle, ..Light::default() };
        let mut under = |light| {
            studio.pipeline.set_lights(&studio.gpu, &[light]).unwrap();
            studio.render(std::slice::from_ref(&camera)).reds()
        };
        let full = under(point);
        for inner_angle in [0.0, 0.5 * outer_angle, outer_angle] {
            let spot = under(Light { light_type: LightType::Spot, inner_angle, ..point });
            let subject = format!("angles of {inner_angle} and {outer_angle}");
            assert_near([spot[0] / full[0], spot[2] / full[2]], [1.0, 0.0], 0.003, &subject);
            if inner_angle == outer_angle && outer_angle >= 0.01 {
                assert_near([spot[1] / full[1]], [1.0], 0.003, &subject);
            }
        }
    }
    Ok(())
}

#[test]
fn forward_passes_have_the_same_light_also_outside_the_cameras_clusters() -> Result<()> {
    let (mut studio, surface, lights) = (Studio::new(48, 32), Surface::new(0.6, 0.0), random_lights(70, 4.0));
    let (camera, glass) = (slanted_cameras().next().unwrap(), surface.material(&studio.gpu));
    let light = |seen| lights.iter().map(|light| surface.lit_by(light, seen)).sum::<Vec3>();
    studio.pipeline.set_lights(&studio.gpu, &lights)?;
    studio.gpu.set_value(&glass, "_BaseColor", surface.albedo.extend(0.75))?;
    studio.gpu.set_material_queue(&glass, 3000)?;
    studio.add(&glass, 1, square(100.0, 0.0));
    let behind = studio.add(&studio.glow(2.0), 0, square(100.0, -1.0));
    assert_lit(&studio.render(&[studio.camera(&camera)]), &camera, |seen| light(seen) * 0.75 + Vec3::X * 0.5);

    // As an opaque object it ignores its alpha. The field of view is one and a half times as wide.
    studio.gpu.destroy_renderers(&[behind])?;
    studio.gpu.set_material_queue(&glass, 2000)?;
    let degrees = 2.0 * 0.6_f32.atan().to_degrees();
    studio.load(&format!("opaque_layers = []\n[[feature]]\ntype = 'render_objects'\nfield_of_view = {degrees}"));
    assert_lit(&studio.render(&[studio.camera(&camera)]), &Camera { window: [-0.9, 0.9, -0.6, 0.6], ..camera }, light);
    Ok(())
}

#[test]
fn ambient_light_is_the_integral_of_the_same_model() -> Result<()> {
    let mut studio = Studio::new(3, 2);
    let camera = Camera { width: 3, height: 2, far: 40.0, ..Camera::at(vec3(0.0, -6.0, 9.0)) };
    studio.pipeline.set_environment(&Environment { ambient_color: [0.5; 3], ..DARK })?;
    for (surface, tolerance) in
        [(Surface::new(0.4, 1.0), 0.01), (Surface::new(0.8, 1.0), 0.01), (Surface::new(0.6, 0.0), 0.015)]
    {
        let wall = studio.add(&surface.material(&studio.gpu), 0, square(100.0, 0.0));
        for (pixel, texel) in studio.render(&[studio.camera(&camera)]).texels.iter().enumerate() {
            let expected = surface.under_white_sky(seen_at(&camera, pixel, 0.0).1) * 0.5;
            assert_near(texel.truncate().to_array(), expected.to_array(), tolerance, "ambient light");
        }
        studio.gpu.destroy_renderers(&[wall])?;
    }
    Ok(())
}

#[test]
fn white_metal_sends_back_all_of_even_light_whether_ambient_or_from_lamps() -> Result<()> {
    let mut studio = Studio::new(3, 2);
    let camera = studio.camera(&Camera { width: 3, height: 2, far: 40.0, ..Camera::at(vec3(0.0, -6.0, 9.0)) });
    let (light_type, color) = (LightType::Directional, [2.0 * PI / 1600.0; 3]);
    let lamp = |from: Vec3| Light { light_type, direction: (-from).into(), color, ..Light::default() };
    let lamps = Vec::from_iter(hemisphere(40).map(lamp));
    for roughness in [0.4, 0.6, 0.8, 1.0] {
        let metal = Surface { albedo: Vec3::ONE, roughness, metallic: 1.0 }.material(&studio.gpu);
        let wall = studio.add(&metal, 0, square(100.0, 0.0));
        for (ambient, lamps, tolerance) in [(1.0, &[][..], 0.005), (0.0, &lamps, 0.02)] {
            studio.pipeline.set_environment(&Environment { ambient_color: [ambient; 3], ..DARK })?;
            studio.pipeline.set_lights(&studio.gpu, lamps)?;
            let reds = studio.render(std::slice::from_ref(&camera)).reds();
            assert_near(reds, [1.0; 6], tolerance, &format!("a roughness of {roughness}, {} lamps", lamps.len()));
        }
        studio.gpu.destroy_renderers(&[wall])?;
    }
    Ok(())
}

#[test]
fn a_sky_is_the_background_and_lights_from_its_own_directions() -> Result<()> {
    // Each face's red is its number. The face in front of a surface gives 55.4% of its diffuse light, and each of the
    // four beside it 11.15%.
    let (mut studio, white) = (Studio::new(3, 1), [1.0; 4]);
    let faces: Vec<_> = (1..=6).flat_map(|face| [[face as f32, 0.0, 0.0, 1.0]; 32 * 32]).collect();
    let desc = flat_texture(Format::Rgba32f, 32, 32, bytemuck::cast_slice(&faces));
    let sky = studio.gpu.create_texture(&TextureDesc { kind: TextureKind::Cube, ..desc })?;
    assert_fails(studio.pipeline.set_sky(&studio.gpu, Some(&studio.target)), Status::InvalidArgument, "cube");
    studio.pipeline.set_sky(&studio.gpu, Some(&sky))?;
    let (matt, mirror) = (studio.gpu.standard(white), studio.gpu.standard(white));
    studio.gpu.set_value(&matt, "_Roughness", 1.0)?;
    studio.gpu.set_value(&mirror, "_Roughness", 0.0)?;
    studio.gpu.set_value(&mirror, "_Metallic", 1.0)?;
    let tiles = [studio.gpu.tile(0, &matt), studio.gpu.tile(1, &mirror)];

    // The filtering of a frame that fails is done again.
    assert!(studio.try_render(&[deferred::Camera { exposure: -1.0, ..studio.grid() }]).is_err());
    for (face, turn) in
        [(5.0, Mat4::IDENTITY), (1.0, Mat4::from_rotation_y(PI / 2.0)), (4.0, Mat4::from_rotation_x(PI / 2.0))]
    {
        studio.gpu.set_transforms(&tiles, &[0, 1].map(|column| turn * place(column, 0, 8.0)))?;
        let opposite = if face % 2.0 == 1.0 { face + 1.0 } else { face - 1.0 };
        let reds =
            studio.render(&[studio.camera(&Camera { world_to_view: turn.inverse(), ..Camera::grid(3, 1) })]).reds();
        assert_near(reds, [0.554 * face + 0.1115 * (21.0 - face - opposite), face, opposite], 0.1, "the sky");
    }
    let camera = deferred::Camera { skybox: false, background: [0.5; 4], layer_mask: 0, ..studio.grid() };
    assert_eq!(studio.render(&[camera]).texels, [glam::Vec4::splat(0.5); 3]);
    Ok(())
}

#[test]
fn the_four_shading_models_differ() -> Result<()> {
    let mut studio = Studio::new(4, 1);
    for model in 0..4 {
        let material = studio.gpu.standard([0.5, 0.5, 0.5, 1.0]);
        studio.gpu.set_value(&material, "_ShadingModel", model)?;
        studio.gpu.tile(model as u32, &material);
    }
    let mut lit_from = |sun_direction| {
        studio.pipeline.set_environment(&Environment { sun_direction, sun_color: [PI; 3], ..DARK }).unwrap();
        studio.render(&[deferred::Camera { shadows: false, ..studio.grid() }]).texels
    };
    // Past the terminator, skin glows red and hair grey.
    let [standard, skin, hair, eye] = lit_from([1.0, 0.0, 0.3])[..] else { unreachable!() };
    assert!(standard.x == 0.0 && eye.x == 0.0 && skin.x > 0.05 && skin.z == 0.0 && hair.z > 0.03, "{skin} {hair}");
    // Head on, only the eye glints. Hair has a band across its strands, and none along them.
    let head_on = lit_from([0.0, 0.0, -1.0]);
    assert!(head_on[3].x > 5.0 * head_on[0].x, "{head_on:?}");
    let [across, along] = [[1.0, 0.0, -0.5], [0.0, 1.0, -0.5]].map(&mut lit_from);
    assert!(across[2].x > 1.5 * along[2].x && (across[0].x - along[0].x).abs() < 0.01, "{across:?} {along:?}");
    Ok(())
}

#[test]
fn bad_lights_are_refused_and_the_old_ones_stay() -> Result<()> {
    let mut studio = Studio::new(1, 1);
    let good = Light {
        light_type: LightType::Spot,
        position: [0.5, 0.5, -7.0],
        direction: [0.0, 0.0, -1.0],
        ..Light::default()
    };
    studio.gpu.tile(0, &studio.gpu.standard([1.0; 4]));
    studio.pipeline.set_lights(&studio.gpu, &[good])?;
    let before = studio.reds();
    for (bad, cause) in [
        (Light { range: 0.0, ..good }, "light 1: its range"),
        (Light { position: [f32::NAN; 3], ..good }, "position"),
        (Light { direction: [0.0; 3], ..good }, "direction"),
        (Light { color: [-1.0; 3], ..good }, "colour"),
        (Light { inner_angle: 1.0, ..good }, "angles"),
    ] {
        assert_fails(studio.pipeline.set_lights(&studio.gpu, &[Light::default(), bad]), Status::InvalidArgument, cause);
    }
    assert_fails(studio.pipeline.set_lights(&studio.gpu, &vec![good; 32_769]), Status::LimitExceeded, "32768");
    let sunless = Environment { sun_direction: [0.0; 3], ..DARK };
    assert_fails(studio.pipeline.set_environment(&sunless), Status::InvalidArgument, "sun_direction");
    assert!(before[0] > 0.3 && studio.reds() == before);

    // At the limit, the last light still counts.
    let mut lights = vec![Light { position: [500.0; 3], ..good }; 32_768];
    lights[32_767] = good;
    studio.pipeline.set_lights(&studio.gpu, &lights)?;
    assert_eq!(studio.reds(), before);
    Ok(())
}
