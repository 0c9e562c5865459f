//! How the sun's cascades fit a camera: they stay still, follow what it sees, and blend.

use super::shadows::{assert_shadow, shaded_wall};
use super::*;

const SUN: Vec3 = vec3(0.5, 0.3, -1.0);

/// The share of the sun that each pixel of the camera's image has.
fn sunlight(studio: &mut Studio, camera: &Camera) -> Vec<f32> {
    let viewport = rect(0, 0, camera.width, camera.height);
    let shaded = deferred::Camera { viewport, ..studio.camera(camera) };
    let lit = deferred::Camera { shadows: false, viewport: rect(0, 16, camera.width, camera.height), ..shaded.clone() };
    let reds = studio.render(&[shaded, lit]).reds();
    let rows = reds.chunks(48).zip(reds[16 * 48..].chunks(48)).take(camera.height as usize);
    rows.flat_map(|(shaded, lit)| (0..camera.width as usize).map(|column| shaded[column] / lit[column])).collect()
}

/// The width of the shadow's edge in a row of pixels.
fn penumbra_pixels(sunlight: &[f32]) -> usize {
    assert!(sunlight[0] == 0.0 && sunlight[sunlight.len() - 1] == 1.0, "{sunlight:?}");
    sunlight.iter().filter(|share| (0.02..0.98).contains(*share)).count()
}

/// A row of 48 pixels across the shadow's edge at X = 2, which spans this much of the wall.
fn across_the_edge(distance: f32, span: f32, orthographic: bool) -> Camera {
    let half = span / 2.0 / if orthographic { 1.0 } else { distance };
    let (world_to_view, window) = (Mat4::from_translation(vec3(-2.0, 0.0, -distance)), [-half, half, -half, half]);
    Camera { world_to_view, window, orthographic, near: 0.1, far: 200.0, ..Camera::grid(48, 1) }
}

#[test]
fn shadows_stay_still_under_jitter_and_small_zooms() {
    let mut studio = shaded_wall(SUN, 3.0);
    studio.set_asset(PipelineAsset { shadow_softness: 4.0, ..plain() });
    // Whatever the pixels' pitch, a window that is wider or shifted by whole pixels shows the same points. The pitches
    // span a whole step between two sizes of texel.
    for (step, orthographic) in (0..12).map(|step| (step, step % 3 == 2)) {
        let pitch = 1.02_f32.powi(step) * if orthographic { 0.2 } else { 0.025 };
        let camera = |[left, right]: [i32; 2]| Camera {
            window: [left as f32, right as f32, -8.0, 8.0].map(|pixels| pixels * pitch),
            width: (right - left) as u32,
            height: 16,
            orthographic,
            ..Camera::at(Vec3::Z * 8.0)
        };
        studio.render(&[deferred::Camera { shadows: false, ..studio.grid() }]);
        let first = sunlight(&mut studio, &camera([-23, 23]));
        assert!(first.iter().any(|share| (0.1..0.9).contains(share)), "no pixel shows the edge");
        for [left, right] in [[-22, 24], [-24, 22], [-24, 24], [-22, 22]] {
            let later = sunlight(&mut studio, &camera([left, right]));
            for (first, later) in first.chunks(46).zip(later.chunks((right - left) as usize)) {
                let later = &later[(-22 - left) as usize..][..44];
                assert_near(later, &first[1..45], 0.04, &format!("{left} to {right} at step {step}"));
            }
        }
    }
}

#[test]
fn a_narrow_view_has_sharp_shadows_at_any_depth() {
    let mut studio = shaded_wall(SUN, 3.0);
    studio.set_asset(PipelineAsset { shadow_size: 1024, ..plain() });
    // A pixel is 1 cm wide. Square cascades round these slices would have texels of 2.5 to 7 cm.
    for (distance, orthographic) in [(5.0, true), (40.0, true), (90.0, true), (60.0, false)] {
        let pixels = penumbra_pixels(&sunlight(&mut studio, &across_the_edge(distance, 0.48, orthographic)));
        assert!(pixels <= 4, "the edge is {pixels} pixels wide from {distance}");
    }
}

#[test]
fn an_orthographic_camera_has_shadows_past_the_shadow_distance() {
    let mut studio = shaded_wall(SUN, 3.0);
    studio.set_asset(PipelineAsset { shadow_size: 1024, ..plain() });
    let camera = slanted_cameras().find(|camera| camera.orthographic).unwrap();
    for (back, near, far) in [(500.0, 0.1, 1000.0), (500.0, 480.0, 540.0), (-500.0, -1000.0, 1000.0)] {
        let world_to_view = Mat4::from_translation(Vec3::Z * -back) * camera.world_to_view;
        assert_shadow(&mut studio, &Camera { world_to_view, near, far, ..camera }, 1.0);
    }
}

#[test]
fn an_orthographic_camera_that_stands_back_keeps_sharp_shadows() {
    let mut studio = shaded_wall(SUN, 3.0);
    studio.set_asset(PipelineAsset { shadow_size: 1024, ..plain() });
    // A pixel is 4 cm wide. One cascade for all that is past the shadow distance would have texels of 12 cm.
    for distance in [110.0, 180.0, 300.0] {
        let camera = Camera { far: 1000.0, ..across_the_edge(distance, 1.92, true) };
        let pixels = penumbra_pixels(&sunlight(&mut studio, &camera));
        assert!(pixels <= 2, "the edge is {pixels} pixels wide from {distance}");
    }
}

#[test]
fn shadows_reach_the_edges_of_an_orthographic_view_that_zooms_out() {
    let mut studio = shaded_wall(Vec3::NEG_Z, 3.0);
    studio.set_asset(PipelineAsset { shadow_size: 1024, ..plain() });
    // All that the camera sees is in the shadow, and its grid is kept until it is too small.
    for step in 0..40 {
        let half = 1.01_f32.powi(step);
        let camera = Camera {
            world_to_view: Mat4::from_translation(Vec3::Z * -2.0),
            window: [-half, half, -half / 8.0, half / 8.0],
            near: 1.9,
            far: 2.15,
            ..across_the_edge(2.0, 1.0, true)
        };
        let shares = sunlight(&mut studio, &camera);
        assert!(shares.iter().all(|&share| share == 0.0), "step {step}: {shares:?}");
    }
}

#[test]
fn one_cascade_blends_into_the_next() {
    let mut studio = shaded_wall(SUN, 10.0);
    studio.set_asset(PipelineAsset { shadow_cascades: 2, shadow_distance: 30.0, shadow_softness: 4.0, ..plain() });
    // The point is outside the first cascade's penumbra, and inside the second's. The camera backs away from it.
    let shares = Vec::from_iter((20..120).map(|step| {
        let world_to_view = Mat4::from_translation(vec3(-2.15, 0.0, -0.2 * step as f32));
        sunlight(&mut studio, &Camera { world_to_view, width: 1, height: 1, far: 100.0, ..Camera::at(Vec3::Z) })[0]
    }));
    let change = shares[0] - shares[shares.len() - 1];
    let greatest_step = shares.array_windows().map(|[near, far]| (near - far).abs()).fold(0.0, f32::max);
    assert!(change > 0.1 && greatest_step < change / 4.0, "{shares:?}");
}

#[test]
fn the_asset_sets_the_softness_the_splits_and_the_normal_bias() {
    let mut studio = shaded_wall(SUN, 10.0);
    let mut edge = |settings: &str| {
        studio.load(&format!("shadow_cascades = 2\nshadow_distance = 12\n{settings}"));
        sunlight(&mut studio, &across_the_edge(0.5, 0.6, false))
    };
    // A penumbra is one texel wider than the filter, and a texel's side follows the cascade's length.
    let [hard, soft, near] =
        ["shadow_softness = 0", "shadow_softness = 5", "shadow_softness = 5\nshadow_splits = [0.16]"]
            .map(|settings| penumbra_pixels(&edge(settings)) as f32);
    assert!((3.5..8.0).contains(&(soft / hard)) && (0.35..0.65).contains(&(near / soft)), "{hard}, {soft}, {near}");

    // Off the wall, the shadow lies nearer to the sun.
    let [on, off] = ["shadow_normal_bias = 0", "shadow_normal_bias = 8"].map(|bias| edge(bias).iter().sum::<f32>());
    assert!(off > on + 3.0, "{on} and {off} pixels are lit");
}
