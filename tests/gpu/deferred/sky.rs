//! Skies with a sun in them, and with fine detail, against arithmetic.

use std::f32::consts::PI;

use half::f16;

use super::*;

/// The point of the face +Z at these coordinates, in texels.
fn face_point(side: u32, x: f32, y: f32) -> Vec3 {
    vec3(2.0 * x / side as f32 - 1.0, 1.0 - 2.0 * y / side as f32, 1.0)
}

impl Studio {
    /// Sets a sky that is black, but for the red of its face +Z.
    fn set_sky(&mut self, format: Format, side: u32, red: impl Fn(u32, u32) -> f32) {
        let size = format.image_bytes(1, 1) as usize;
        let mut data = vec![0; 6 * size * (side * side) as usize];
        for (index, texel) in (0..side * side).zip(data.chunks_mut(size).skip((4 * side * side) as usize)) {
            let red = red(index % side, index / side);
            match format {
                Format::Rgba16f => texel[..2].copy_from_slice(&f16::from_f32(red).to_ne_bytes()),
                _ => texel[..4].copy_from_slice(&red.to_ne_bytes()),
            }
        }
        let desc = TextureDesc { kind: TextureKind::Cube, ..flat_texture(format, side, side, &data) };
        self.pipeline.set_sky(&self.gpu, Some(&self.gpu.create_texture(&desc).unwrap())).unwrap();
    }

    /// Adds a white metal wall at Z = 0, and gives a camera that sees the middle of the face +Z in it. `reach` is the
    /// share of the face's side.
    fn facing_metal(&self, roughness: f32, reach: f32) -> (Renderer, Camera) {
        let metal = self.gpu.standard([1.0; 4]);
        self.gpu.set_value(&metal, "_Metallic", 1.0).unwrap();
        self.gpu.set_value(&metal, "_Roughness", roughness).unwrap();
        let (width, height) = self.gpu.texture_size(&(&self.target).into()).unwrap();
        let camera = Camera { width, height, window: [-reach, reach, -reach, reach], ..Camera::at(Vec3::Z * 8.0) };
        (self.add(&metal, 0, square(100.0, 0.0)), camera)
    }
}

#[test]
fn a_sun_of_one_texel_lights_by_the_cosine_with_all_its_power() -> Result<()> {
    let mut studio = Studio::new(1, 1);
    let chalk = studio.gpu.standard([1.0; 4]);
    studio.gpu.set_value(&chalk, "_Roughness", 1.0)?;
    let tile = studio.gpu.tile(0, &chalk);
    for (format, side, (x, y), radiance, counted) in [
        (Format::Rgba16f, 64, (32, 32), 5e3, 5e3),
        (Format::Rgba16f, 256, (3, 250), f32::INFINITY, 65504.0),
        (Format::Rgba32f, 200, (53, 53), 1e9, 1e9),
        (Format::Rgba16f, 384, (100, 100), f32::INFINITY, 65504.0),
        (Format::Rgba16f, 50, (21, 10), 5e3, 5e3),
    ] {
        if format == Format::Rgba32f && !has_or_skips(studio.gpu.blends_and_filters(format), "filtered 32-bit floats") {
            continue;
        }
        studio.set_sky(format, side, |column, row| if (column, row) == (x, y) { radiance } else { 0.0 });
        let sun = face_point(side, x as f32 + 0.5, y as f32 + 0.5);
        let illuminance = counted * (2.0 / side as f32).powi(2) / sun.length().powi(3);
        studio.pipeline.set_environment(&Environment { sky_tint: [PI / illuminance; 3], ..DARK })?;
        for step in 0..24 {
            let turn = Mat4::from_rotation_z(2.4 * step as f32) * Mat4::from_rotation_x(0.1 * step as f32);
            studio.gpu.set_transforms(&[tile], &[turn * place(0, 0, 8.0)])?;
            let camera = studio.camera(&Camera { world_to_view: turn.inverse(), ..Camera::grid(1, 1) });
            let cosine = turn.z_axis.truncate().dot(sun.normalize());
            // The diffuse mip's texels are 14° apart, which rounds off the terminator.
            let tolerance = if cosine.abs() < 0.25 { 0.07 } else { 0.03 };
            assert_near(studio.render(&[camera]).reds(), [cosine.max(0.0)], tolerance, &format!("{side}, {step}"));
        }
    }
    Ok(())
}

#[test]
fn a_glossy_metal_spreads_the_sun_into_one_smooth_highlight_of_the_same_power() -> Result<()> {
    const SIZE: usize = 65;
    let mut studio = Studio::new(SIZE as u32, SIZE as u32);
    let is_sun = |x, y| [x, y].iter().all(|at| (255..=256).contains(at));
    studio.set_sky(Format::Rgba16f, 512, |x, y| if is_sun(x, y) { 16384.0 } else { 0.0 });
    for (roughness, reach) in [(0.125, 0.12), (0.18, 0.4), (0.25, 1.0)] {
        let (wall, camera) = studio.facing_metal(roughness, reach);
        let reds = studio.render(&[studio.camera(&camera)]).reds();
        let solid_angle = |pixel| (2.0 * reach / SIZE as f32).powi(2) * seen_at(&camera, pixel, 0.0).1.z.powi(3);
        let power: f32 = reds.iter().enumerate().map(|(pixel, red)| red * solid_angle(pixel)).sum();
        assert_near([power], [1.0], 0.06, &format!("the power at a roughness of {roughness}"));
        for stride in [1, SIZE, SIZE + 1] {
            let ray = Vec::from_iter((0..=SIZE / 2).map(|step| reds[SIZE * SIZE / 2 + step * stride]));
            assert!(ray.is_sorted_by(|near, far| near * 1.01 >= *far), "at {roughness}: {ray:?}");
        }
        // GGX peaks at 1 / (4π α²), and a mip's texels are about as wide as its lobe.
        let peak = reds[SIZE * SIZE / 2] * 4.0 * PI * roughness.powi(4);
        assert!((0.6..2.0).contains(&peak), "at {roughness}, the peak is {peak} of GGX's");
        studio.gpu.destroy_renderers(&[wall])?;
    }
    Ok(())
}

#[test]
fn a_mirror_shows_each_texel_of_a_large_sky() {
    let mut studio = Studio::new(16, 16);
    studio.set_sky(Format::Rgba16f, 512, |x, y| ((x + y) % 2) as f32);
    let (_, camera) = studio.facing_metal(0.0, 16.0 / 512.0);
    let expected = Vec::from_iter((0..256).map(|pixel| ((pixel % 16 + pixel / 16) % 2) as f32));
    // A filter's coordinates may have only 4 bits below the texel.
    assert_near(studio.render(&[studio.camera(&camera)]).reds(), expected, 0.13, "the chequers");
}

#[test]
fn an_overflowed_sun_is_the_greatest_half_float_and_a_nan_does_not_spread() {
    let mut studio = Studio::new(15, 15);
    studio.set_sky(Format::Rgba16f, 128, |x, y| match (x, y) {
        (62..66, 62..66) => f32::INFINITY,
        (5, 5) => f32::NAN,
        _ => 1024.0,
    });
    studio.pipeline.set_environment(&Environment { sky_tint: [1.0 / 1024.0; 3], ..DARK }).unwrap();
    let (_, mirror) = studio.facing_metal(0.0, 0.1);
    let away = Camera { world_to_view: Mat4::from_rotation_y(PI) * mirror.world_to_view, ..mirror };
    for camera in [mirror, away] {
        let reds = studio.render(&[studio.camera(&camera)]).reds();
        assert_near([reds[112]], [65504.0 / 1024.0], 0.5, "the sun");
        assert!(reds.iter().all(|red| (0.99..65.0).contains(red)), "{reds:?}");
    }
}
