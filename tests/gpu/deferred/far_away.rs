//! A scene and its camera far from the world's origin, in floats that are exact, against the same at the origin.

use scoria::deferred::Light;

use super::*;

/// Floats are 1/8 apart at the last.
const PLACES: [Vec3; 3] = [vec3(2048.0, 0.0, 0.0), vec3(-1e5, 3e4, 1e5), vec3(1.6e6, -1.6e6, 1.6e6)];

/// Small, tilted tiles of each kind under the sun and two lamps. The panes of glass overlap, the nearest first.
fn picture(studio: &mut Studio, place: Vec3, camera: &Camera, shadows: bool) -> Result<Vec<f32>> {
    let tile = |x, z, side| {
        Mat4::from_translation(place + vec3(x, 0.0, z)) * Mat4::from_rotation_y(0.4) * {
            Mat4::from_rotation_z(0.3) * Mat4::from_scale(Vec3::splat(side))
        }
    };
    let paint = |color, queue| {
        let material = studio.gpu.standard(color);
        studio.gpu.set_keyword(&material, "_FLAT_NORMALS_ON", true)?;
        studio.gpu.set_material_queue(&material, queue).map(|()| [material])
    };
    let (chalk, quad) = (paint([0.8, 0.8, 0.8, 1.0], 2000)?, &studio.gpu.quad);
    let [red, blue] = [paint([1.0, 0.0, 0.0, 0.7], 3000)?, paint([0.0, 0.0, 1.0, 0.7], 3000)?];
    let wall = Mat4::from_translation(place + vec3(-4.0, -4.0, -0.5)) * Mat4::from_scale(Vec3::splat(8.0));
    let descs = [
        RendererDesc::new(quad, &chalk, wall),
        RendererDesc::new(quad, &chalk, tile(-0.75, 0.0, 0.3)),
        RendererDesc { is_static: true, ..RendererDesc::new(quad, &chalk, tile(-0.25, 0.0, 0.3)) },
        RendererDesc::new(quad, &red, tile(0.375, 0.125, 0.4)),
        RendererDesc::new(quad, &blue, tile(0.25, 0.0, 0.4)),
    ];
    let renderers = descs.iter().map(|desc| studio.gpu.create_renderer(desc)).collect::<Result<Vec<_>>>()?;
    let lamp =
        |x| Light { position: (place + vec3(x, 0.25, 0.25)).into(), range: 1.0, color: [0.2; 3], ..Light::default() };
    studio.pipeline.set_lights(&studio.gpu, &[lamp(-0.5), lamp(0.5)])?;
    let world_to_view = camera.world_to_view * Mat4::from_translation(-place);
    let image = studio.render(&[deferred::Camera { shadows, ..studio.camera(&Camera { world_to_view, ..*camera }) }]);
    studio.gpu.destroy_renderers(&renderers).map(|()| image.reds())
}

fn sunny_studio() -> Result<Studio> {
    let mut studio = Studio::new(96, 64);
    studio.pipeline.set_environment(&Environment { sun_direction: [0.5, 0.3, -1.0], sun_color: [2.0; 3], ..DARK })?;
    studio.set_asset(PipelineAsset { shadow_size: 1024, ..plain() });
    studio.gpu.set_static_batching(Some(64.0)).map(|()| studio)
}

#[test]
fn the_picture_is_the_one_at_the_origin() -> Result<()> {
    let (mut studio, perspective) = (sunny_studio()?, Camera { near: 0.1, ..Camera::at(Vec3::Z * 2.0) });
    for camera in [perspective, Camera { orthographic: true, window: [-1.2, 1.2, -0.8, 0.8], ..perspective }] {
        // Any move shifts a shadow's texels.
        for (shadows, tolerance, allowed) in [(false, 0.005, 2), (true, 0.1, 60)] {
            let expected = picture(&mut studio, Vec3::ZERO, &camera, shadows)?;
            for place in PLACES {
                let found = picture(&mut studio, place, &camera, shadows)?;
                let differing = found.iter().zip(&expected).filter(|(a, b)| (*a - *b).abs() > tolerance).count();
                assert!(differing <= allowed, "{differing} pixels differ at {place}; shadows: {shadows}; {camera:?}");
            }
        }
    }
    Ok(())
}

#[test]
fn shadows_stay_still_as_the_camera_moves() -> Result<()> {
    let mut studio = sunny_studio()?;
    let camera = Camera { orthographic: true, window: [-1.5, 1.5, -1.0, 1.0], near: 0.1, ..Camera::at(Vec3::Z * 2.0) };
    // That is 4 pixels.
    let moved = Camera { world_to_view: Mat4::from_translation(Vec3::X * -0.125) * camera.world_to_view, ..camera };
    for place in PLACES {
        let [still, moved] = [picture(&mut studio, place, &camera, true)?, picture(&mut studio, place, &moved, true)?];
        assert!(still != picture(&mut studio, place, &camera, false)?, "there is no shadow");
        for (still, moved) in still.chunks(96).zip(moved.chunks(96)) {
            assert_near(&still[4..], &moved[..92], 0.02, &format!("a row at {place}"));
        }
    }
    Ok(())
}
