//! Culling drops what lies outside the frustum, keeps what lies inside, and goes by the right bounds.
//!
//! An image cannot show that something off screen was culled. So these renderers ignore their transform and the view,
//! and each lights a pixel of its own if it is drawn at all.

use scoria::glam::{Mat4, Vec3, vec3};
use scoria::*;

use crate::reference::{random_transform, random_vector};
use crate::support::*;

const BEACONS: u32 = 256;

/// The material of beacon `n` is `gpu.paint(shader, n)`.
fn beacon_shader(gpu: &Gpu) -> Shader {
    let body = format!(
        "int corner = gl_VertexIndex % 4;
        vec2 at = vec2(corner == 1 || corner == 2, corner >= 2);
        gl_Position = vec4(vec2((tint.x + at.x) / {BEACONS}, at.y) * 2 - 1, 0.5, 1);"
    );
    let state = RenderState { cull: CullMode::None, ..RenderState::default() };
    gpu.shader(&[Pass { state, vertex: ("", &body), fragment: ("", "1"), ..Pass::paint() }])
}

fn drawn(gpu: &Gpu, camera: &Camera) -> Vec<bool> {
    let canvas = gpu.canvas(BEACONS, 1);
    gpu.draw_all(camera);
    gpu.finish(canvas).reds().iter().map(|&red| red == 1.0).collect()
}

/// Whether a box must be drawn or must be culled, where a test against the six planes leaves no doubt.
fn must_be_drawn(camera: &Camera, transform: Mat4, bounds: Bounds) -> Option<bool> {
    let insets = [0, 1, 2, 3, 4, 5, 6, 7].map(|corner: u32| {
        let side = Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
        let point = transform.transform_point3(Vec3::from(bounds.center) + side * Vec3::from(bounds.extents));
        let (pixel, distance) = camera.project(point);
        let [width, height] = [camera.width, camera.height].map(|size| f64::from(size) * pixel.z);
        let [near, far] = [camera.near, camera.far].map(f64::from);
        [pixel.x, width - pixel.x, pixel.y, height - pixel.y, distance - near, far - distance]
    });
    let inside = insets.iter().any(|corner| corner.iter().all(|&inset| inset > 0.01));
    let outside = (0..6).any(|plane| insets.iter().all(|corner| corner[plane] < -0.01));
    (inside || outside).then_some(inside)
}

#[test]
fn exactly_the_boxes_that_touch_the_frustum_are_drawn_in_every_convention() -> Result<()> {
    let (gpu, mut rng) = (Gpu::new(), fastrand::Rng::with_seed(1));
    let (shader, mut boxes) = (beacon_shader(&gpu), Vec::new());
    for beacon in 0..BEACONS {
        let transform = random_transform(&mut rng, if beacon % 4 == 0 { 25.0 } else { 8.0 });
        let (center, extents) = (random_vector(&mut rng, -2.0, 2.0).into(), random_vector(&mut rng, 0.0, 1.5).into());
        let bounds = rng.bool().then_some(Bounds { center, extents });
        let materials = [gpu.paint(&shader, beacon as f32)];
        gpu.create_renderer(&RendererDesc { bounds, ..RendererDesc::new(&gpu.quad, &materials, transform) })?;
        boxes.push((transform, bounds.unwrap_or(Bounds { center: [0.5, 0.5, 0.0], extents: [0.5, 0.5, 0.0] })));
    }
    let cameras = Camera::at(vec3(3.0, 2.0, 6.0)).in_every_convention();
    for camera in cameras.iter().filter(|camera| camera.front_face == Winding::CounterClockwise) {
        let mut counts = [0; 2];
        for (beacon, (&(transform, bounds), drawn)) in boxes.iter().zip(drawn(&gpu, camera)).enumerate() {
            if let Some(expected) = must_be_drawn(camera, transform, bounds) {
                assert_eq!(drawn, expected, "beacon {beacon} in {camera:?}");
                counts[usize::from(drawn)] += 1;
            }
        }
        assert!(counts.iter().all(|&count| count >= 20), "too few are culled or drawn: {counts:?}");
    }
    Ok(())
}

#[test]
fn an_infinite_far_plane_culls_nothing_however_distant() {
    let gpu = Gpu::new();
    gpu.add(&gpu.quad, &gpu.paint(&beacon_shader(&gpu), 0.0), place(0, 0, 1e9));
    for camera in Camera::at(Vec3::Z).in_every_convention() {
        assert_eq!(drawn(&gpu, &camera)[0], camera.far.is_infinite(), "{camera:?}");
    }
}

#[test]
fn a_box_that_holds_the_whole_frustum_is_drawn() -> Result<()> {
    let gpu = Gpu::new();
    let renderer = gpu.add(&gpu.quad, &gpu.paint(&beacon_shader(&gpu), 0.0), place(500, 0, 0.0));
    gpu.set_bounds(&[renderer], Some(Bounds { center: [0.0; 3], extents: [1000.0; 3] }))?;
    assert!(drawn(&gpu, &Camera::at(Vec3::Z))[0]);
    Ok(())
}

#[test]
fn bounds_follow_the_mesh_until_the_renderer_has_its_own() -> Result<()> {
    let (gpu, camera) = (Gpu::new(), Camera::grid(4, 1));
    let renderer = gpu.tile(0, &gpu.paint(&beacon_shader(&gpu), 0.0));
    let away = QUAD.map(|[x, y, z]| [x + 50.0, y, z]);
    assert!(drawn(&gpu, &camera)[0]);
    gpu.update_vertices(&gpu.quad, 0, 4, &[attribute(Semantic::Position, &away)])?;
    assert!(!drawn(&gpu, &camera)[0], "new positions for every vertex give new bounds");
    gpu.set_bounds(&[renderer], Some(Bounds { center: [1.0, 0.5, 0.0], extents: [0.1; 3] }))?;
    assert!(drawn(&gpu, &camera)[0], "its own bounds are in view");
    gpu.set_bounds(&[renderer], None)?;
    assert!(!drawn(&gpu, &camera)[0], "it is back to its mesh's bounds");
    gpu.update_vertices(&gpu.quad, 2, 1, &[attribute(Semantic::Position, &QUAD[2..3])])?;
    assert!(drawn(&gpu, &camera)[0], "one vertex in view widens the bounds");
    gpu.set_bounds(&[renderer], Some(Bounds { center: [-9.0; 3], extents: [0.1; 3] }))?;
    assert!(!drawn(&gpu, &camera)[0], "its own bounds are out of view");
    Ok(())
}
