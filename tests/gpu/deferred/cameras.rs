//! Several cameras, and what a frame leaves behind.

use super::*;

#[test]
fn cameras_render_in_order_to_their_viewports_and_overlays_blend() {
    let mut studio = Studio::new(6, 1);
    studio.strip(1.0, 0, 0..6, 8.0);
    studio.strip(2.0, 1, 0..3, 9.0);
    studio.strip(4.0, 2, 0..1, 15.0);
    let glass = studio.glow(8.0);
    studio.gpu.set_value(&glass, "_BaseColor", [0.0, 0.0, 0.0, 0.5]).unwrap();
    studio.gpu.set_material_queue(&glass, 3000).unwrap();
    studio.add(&glass, 2, place(1, 0, 15.0));

    let main = deferred::Camera { layer_mask: 1, ..studio.grid() };
    let inset =
        deferred::Camera { order: 1, layer_mask: 2, viewport: rect(3, 0, 2, 1), ..studio.camera(&Camera::grid(6, 1)) };
    let overlay = deferred::Camera { order: 2, layer_mask: 4, overlay: true, ..studio.grid() };
    assert_eq!(studio.render(&[overlay, inset, main]).reds(), [4.0, 4.5, 1.0, 2.0, 0.0, 1.0]);
}

#[test]
fn a_camera_fills_one_mip_of_one_face() -> Result<()> {
    let mut studio = Studio::new(1, 1);
    let desc = TextureDesc { kind: TextureKind::Cube, format: Format::Rgba16f, target: true, ..TextureDesc::default() };
    let face =
        Target::from(&studio.gpu.create_texture(&TextureDesc { width: 4, height: 4, mips: 2, ..desc })?).slice(1, 3);
    studio.strip(1.0, 0, 1..2, 8.0);
    studio.try_render(&[deferred::Camera::new(Camera::grid(2, 2).view(), face.clone())])?;
    assert_eq!(studio.gpu.finish_slice(&face), [0.0, 1.0, 0.0, 0.0]);
    Ok(())
}

#[test]
fn the_render_scale_changes_the_pixels_that_are_shaded() {
    let mut studio = Studio::new(4, 1);
    studio.add(&studio.glow(1.0), 0, place(0, 0, 8.0) * Mat4::from_scale(vec3(1.4, 1.0, 1.0)));
    for (scale, expected) in [(1.0, [1.0, 0.0, 0.0, 0.0]), (2.0, [1.0, 0.5, 0.0, 0.0]), (0.5, [1.0, 0.75, 0.25, 0.0])] {
        studio.load(&format!("render_scale = {scale:?}"));
        assert_near(studio.reds(), expected, 0.01, &format!("at {scale}"));
    }
}

#[test]
fn a_bad_camera_is_named_and_nothing_of_its_frame_runs() {
    let mut studio = Studio::new(1, 1);
    studio.strip(1.0, 0, 0..1, 8.0);
    let flat = View { projection: Mat4::ZERO, ..View::default() };
    for (bad, cause) in [
        (deferred::Camera { view: flat, ..studio.grid() }, "camera 1: the projection"),
        (deferred::Camera { exposure: f32::NAN, ..studio.grid() }, "exposure"),
        (deferred::Camera { viewport: rect(0, 0, 0, 4), ..studio.grid() }, "viewport"),
        (deferred::Camera::new(View::default(), Target::Temporary("_Own".into())), "no size"),
    ] {
        assert_fails(studio.try_render(&[studio.grid(), bad]), Status::InvalidArgument, cause);
        assert_eq!(studio.gpu.finish(&studio.target).reds(), [0.0]);
    }
    assert_eq!(studio.reds(), [1.0]);
}

#[test]
fn a_shader_of_the_hosts_draws_with_its_forward_pass() {
    let mut studio = Studio::new(2, 1);
    let forward = Pass { tag: "Forward", ..Pass::paint() };
    let shader = studio.gpu.shader(&[Pass { tag: "DepthOnly", ..Pass::depth_only() }, forward]);
    studio.strip(1.0, 0, 0..2, 9.0);
    studio.gpu.tile(1, &studio.gpu.paint(&shader, 3.0));
    for text in ["", "pre_z = false", "batching_mode = 'none'", "batching_mode = 'persistent'"] {
        studio.load(text);
        assert_eq!(studio.reds(), [1.0, 3.0], "{text}");
    }
}

#[test]
fn the_assets_batching_mode_holds_for_the_pipelines_submit_alone() -> Result<()> {
    let mut studio = Studio::new(4, 1);
    (0..4).for_each(|column| _ = studio.strip(1.0, 0, column..column + 1, 8.0));
    let own_draw_calls = |gpu: &Gpu| {
        gpu.canvas(4, 1);
        let results = gpu.cull(&Camera::grid(4, 1).view())?;
        gpu.draw_renderers(results, &DrawingSettings::new(&["DepthOnly".into()]), &FilteringSettings::OPAQUE)?;
        gpu.submit().map(|statistics| statistics.draw_calls)
    };
    let mut pipelines_calls = Vec::new();
    for (own, asset, expected) in [(BatchingMode::Indirect, "none", 1), (BatchingMode::None, "indirect", 4)] {
        studio.gpu.set_batching_mode(own)?;
        studio.load(&format!("batching_mode = '{asset}'"));
        pipelines_calls.push(studio.try_render(&[studio.grid()])?.draw_calls);
        assert_eq!(own_draw_calls(&studio.gpu)?, expected, "{own:?}");
    }
    assert!(pipelines_calls[0] > pipelines_calls[1], "{pipelines_calls:?}");
    Ok(())
}

#[test]
fn after_a_warm_up_a_frame_compiles_nothing() -> Result<()> {
    let mut studio = Studio::new(1, 1);
    studio.strip(1.0, 0, 0..1, 8.0);
    let cameras = [studio.grid()];
    assert!(studio.pipeline.warm_up(&studio.gpu, &cameras)? > 0);
    assert_eq!(studio.gpu.finish(&studio.target).reds(), [0.0]);
    assert_eq!(studio.try_render(&cameras)?.compiled_pipelines, 0);
    Ok(())
}

#[test]
fn neither_changing_the_asset_nor_dropping_the_pipeline_leaks() -> Result<()> {
    let mut studio = Studio::new(8, 8);
    studio.strip(1.0, 0, 0..1, 8.0);
    let mut cycle = |round: u32| {
        studio.pipeline = DeferredPipeline::new(&studio.gpu, &plain())?;
        studio.pipeline.set_lights(&studio.gpu, &vec![deferred::Light::default(); 40 * round as usize])?;
        for layout in ["full", "compact"] {
            studio
                .load(&format!("gbuffer_layout = '{layout}'\nrender_scale = 1.{round}\n[[feature]]\ntype = 'outline'"));
            studio.reds();
        }
        studio.pipeline = DeferredPipeline::new(&studio.gpu, &plain())?;
        // An idle recording keeps its uniforms for 256 submits.
        (0..6).try_fold(0, |_, _| studio.gpu.settled_memory())
    };
    let (first, later) = (cycle(1)?, cycle(5)?);
    assert!(later <= first, "{first} bytes became {later}");
    Ok(())
}
