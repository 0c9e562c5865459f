//! Render Objects, the occlusion highlight and the outline.

use super::*;

const HIGHLIGHT: &str = "[[feature]]\ntype = 'occlusion_highlight'\nlayers = [1]\ncolor = [16, 0, 0, 0.5]\n";
const RENDER_OBJECTS: &str = "[[feature]]\ntype = 'render_objects'\n";

#[test]
fn exactly_the_hidden_part_is_highlighted() {
    let mut studio = Studio::new(7, 1);
    // The chosen object has a front and a back. Walls hide it from two distances, and one stands behind it.
    studio.strip(2.0, 1, 1..6, 8.0);
    studio.strip(3.0, 1, 1..6, 9.0);
    studio.strip(4.0, 0, 0..2, 4.0);
    studio.strip(6.0, 0, 2..3, 7.75);
    studio.strip(1.0, 0, 4..7, 12.0);
    for (settings, bias, near_wall) in [("", 0.0, 11.0), ("pre_z = false", 0.2, 11.0), ("", 0.3, 6.0)] {
        studio.load(&format!("{settings}\n{HIGHLIGHT}bias = {bias:?}"));
        assert_eq!(studio.reds(), [4.0, 10.0, near_wall, 2.0, 2.0, 2.0, 1.0], "with a bias of {bias}");
    }
}

#[test]
fn the_highlight_sees_what_occlusion_culling_leaves_out() -> Result<()> {
    struct Lister(std::sync::mpsc::Sender<Readback>);
    impl deferred::RendererFeature for Lister {
        fn add_passes(&mut self, _: &deferred::Camera, _: usize, queue: &mut deferred::PassQueue) -> Result<()> {
            queue.enqueue(&deferred::RenderPass::new("list", deferred::RenderPassEvent::AfterOpaques))
        }

        fn execute(&mut self, _: usize, pass: &deferred::PassContext) -> Result<()> {
            let filter = FilteringSettings { subset: Subset::Unoccluded, ..FilteringSettings::default() };
            pass.context.request_visible_renderers(pass.results, &filter).map(|list| self.0.send(list).unwrap())
        }
    }

    let (mut studio, (sender, lists)) = (Studio::new(3, 1), std::sync::mpsc::channel());
    let wall = studio.strip(4.0, 0, 0..3, 4.0);
    studio.strip(2.0, 1, 1..2, 8.0);
    studio.pipeline.add_feature("list", u32::MAX, Box::new(Lister(sender)))?;
    studio.load(&format!("occlusion_culling = true\n{HIGHLIGHT}"));
    (0..3).for_each(|_| assert_eq!(studio.reds(), [4.0, 10.0, 4.0]));
    assert_eq!(studio.gpu.read_visible_renderers(&lists.try_iter().last().unwrap())?, [wall]);
    studio.gpu.destroy_renderers(&[wall])?;
    assert_eq!(studio.reds(), [0.0, 2.0, 0.0]);
    Ok(())
}

#[test]
fn a_hole_that_a_feature_cuts_in_depth_shows_what_was_occluded() {
    let mut studio = Studio::new(3, 1);
    studio.strip(4.0, 0, 0..3, 4.0);
    studio.strip(2.0, 0, 1..2, 8.0);
    studio.strip(0.0, 1, 1..2, 8.0);
    let hole = "layers = [1]\nevent = 'after_pre_passes'\ndepth_test = 'always'\ndepth_write = true";
    for culls in [false, true] {
        studio.load(&format!("occlusion_culling = {culls}\nopaque_layers = [0]\n{RENDER_OBJECTS}{hole}"));
        (0..3).for_each(|_| assert_eq!(studio.reds(), [4.0, 2.0, 4.0]));
    }
}

#[test]
fn an_override_material_gives_depth_to_what_pre_z_left_out() -> Result<()> {
    let mut studio = Studio::new(3, 1);
    studio.strip(4.0, 0, 0..1, 8.0);
    studio.strip(1.0, 3, 1..2, 8.0);
    let (glass, material) = (studio.glow(1.0), studio.glow(2.0));
    studio.gpu.set_material_queue(&glass, 3000)?;
    studio.add(&glass, 0, place(2, 0, 8.0));
    studio.pipeline.set_material("solid", Some(&material));
    let feature = format!("{RENDER_OBJECTS}event = 'after_opaques'\noverride_material = 'solid'\n");
    let stages = "opaque_layers = [0]\ntransparent_layers = []";
    studio.load(&format!("{stages}\n{feature}layers = [3]\n{feature}queue = 'transparent'"));
    assert_eq!(studio.reds(), [4.0, 2.0, 2.0]);
    Ok(())
}

#[test]
fn the_highlights_bias_is_a_length_in_every_projection() {
    let mut studio = Studio::new(48, 32);
    // Both fill the view, and lie wholly ahead of the eye. SwiftShader takes depth from unclipped corners, and gets it
    // wrong where one has a w of zero.
    studio.add(&studio.glow(0.0), 0, square(30.0, 0.0));
    studio.add(&studio.glow(0.0), 1, square(30.0, -1.0));
    studio.load(&format!("{HIGHLIGHT}bias = 1.1"));
    // Snapping shifts the depths of both planes. Each changes by about a quarter of a unit in a pixel.
    let error = 0.002 + studio.gpu.extra_snapping() / 2.0;
    for camera in slanted_cameras() {
        for (pixel, red) in studio.render(&[studio.camera(&camera)]).reds().into_iter().enumerate() {
            let gap = seen_at(&camera, pixel, 0.0).0.distance(seen_at(&camera, pixel, -1.0).0);
            assert!((gap - 1.1).abs() < error || red == if gap > 1.1 { 8.0 } else { 0.0 }, "{red} at a gap of {gap}");
        }
    }
}

#[test]
fn an_outline_has_its_width_all_round_and_is_tone_mapped() {
    let mut studio = Studio::new(64, 64);
    studio.add(&studio.glow(3.0), 1, place(20, 43, 8.0) * Mat4::from_scale(Vec3::splat(24.0)));
    studio.add(&studio.glow(0.0), 0, place(0, 63, 9.0) * Mat4::from_scale(Vec3::splat(64.0)));
    for (width, downsample) in [(4, 2), (8, 2), (8, 4)] {
        let feature =
            format!("[[feature]]\ntype = 'outline'\nlayers = [1]\nwidth = {width}\ndownsample = {downsample}");
        let asset = PipelineAsset::from_toml("", feature.as_bytes()).unwrap();
        studio.set_asset(PipelineAsset { tone_mapping: ToneMapping::Reinhard, bloom_intensity: 0.0, ..asset });
        let reds = studio.reds();
        for (along, pixel) in (0..64_usize).flat_map(|along| [(along, 32 * 64 + along), (along, 64 * along + 32)]) {
            let outside = (along as f32 - 31.5).abs() - 12.0;
            let expected = if outside < 0.0 { 0.75 } else { 0.5 * f32::from(outside < width as f32) };
            let is_rim = (outside - width as f32).abs() < 1.0;
            assert!(is_rim || (reds[pixel] - expected).abs() < 0.01, "{} at {outside} of {width}", reds[pixel]);
        }
    }
}

#[test]
fn a_single_pixel_has_a_round_outline() {
    let mut studio = Studio::new(64, 64);
    studio.add(&studio.glow(1.0), 0, place(32, 32, 8.0));
    studio.load("[[feature]]\ntype = 'outline'\nwidth = 20");
    for (pixel, red) in studio.reds().into_iter().enumerate() {
        let distance = ((pixel % 64) as f32 - 32.0).hypot((pixel / 64) as f32 - 32.0);
        assert!((16.0..20.0).contains(&distance) || red == f32::from(distance < 18.0), "{red} at {distance}");
    }
}

#[test]
fn render_objects_draws_to_what_its_event_offers() {
    let mut studio = Studio::new(3, 1);
    studio.strip(1.0, 0, 0..2, 8.0);
    studio.strip(2.0, 1, 1..3, 4.0);
    for (event, expected) in [
        ("after_pre_passes", [1.0, 0.0, 0.0]),
        ("before_opaques", [1.0, 2.0, 2.0]),
        ("before_lighting", [1.0, 2.0, 2.0]),
        ("after_lighting", [1.0, 2.0, 2.0]),
        ("after_post_processing", [1.0, 2.0, 2.0]),
    ] {
        for layout in ["full", "compact"] {
            studio.load(&format!(
                "gbuffer_layout = '{layout}'\nopaque_layers = [0]\n{RENDER_OBJECTS}layers = [1]\nevent = '{event}'"
            ));
            assert_eq!(studio.reds(), expected, "{event}, {layout}");
        }
    }
    assert_eq!(studio.render(&[deferred::Camera { layer_mask: 1, ..studio.grid() }]).reds(), [1.0, 1.0, 0.0]);
}

#[test]
fn render_objects_overrides_the_material_and_the_depth_test() {
    let mut studio = Studio::new(3, 1);
    studio.strip(1.0, 0, 0..2, 4.0);
    studio.strip(2.0, 1, 1..3, 8.0);
    let x_ray = "layers = [1]\noverride_material = 'x-ray'\noverride_pass = 'Main'\ndepth_test = 'farther'";
    studio.load(&format!("{RENDER_OBJECTS}{x_ray}"));
    assert_fails(studio.try_render(&[studio.grid()]), Status::InvalidArgument, "material named \"x-ray\"");
    let material = studio.gpu.paint(&studio.gpu.shader(&[Pass::paint()]), 5.0);
    studio.pipeline.set_material("x-ray", Some(&material));
    assert_eq!(studio.reds(), [1.0, 5.0, 2.0]);
    for (filter, expected) in
        [("queue = 'transparent'", 1.0), ("passes = ['None']", 1.0), ("passes = ['GBuffer']", 5.0)]
    {
        studio.load(&format!("{RENDER_OBJECTS}{x_ray}\n{filter}"));
        assert_eq!(studio.reds()[1], expected, "{filter}");
    }
}

#[test]
fn a_stencil_portal_shows_a_layer_through_its_opening_alone() {
    let mut studio = Studio::new(4, 1);
    studio.strip(1.0, 0, 0..2, 2.0);
    studio.strip(2.0, 1, 1..3, 4.0);
    studio.strip(3.0, 2, 0..4, 8.0);
    studio.load(&format!(
        "opaque_layers = [0]
        {RENDER_OBJECTS}layers = [2]\noffset = 1\nstencil = {{ reference = 5, test = 'equal' }}
        {RENDER_OBJECTS}layers = [1]\ndepth_write = false\nstencil = {{ reference = 5, pass = 'replace' }}"
    ));
    assert_eq!(studio.reds(), [1.0, 1.0, 3.0, 0.0]);
}

#[test]
fn a_camera_offset_is_culled_afresh_and_can_be_kept() {
    let mut studio = Studio::new(3, 1);
    studio.strip(1.0, 1, 5..6, 8.0);
    studio.strip(2.0, 2, 1..2, 8.0);
    studio.strip(3.0, 2, 7..8, 8.0);
    for (restore, expected) in [(true, [1.0, 2.0, 0.0]), (false, [1.0, 0.0, 3.0])] {
        studio.load(&format!(
            "opaque_layers = []
            {RENDER_OBJECTS}layers = [1]\ncamera_offset = [5, 0, 0]\nrestore_camera = {restore}
            {RENDER_OBJECTS}layers = [2]"
        ));
        assert_eq!([studio.reds(), studio.reds()], [expected; 2], "{restore}");
    }
}

#[test]
fn a_feature_that_is_off_or_for_other_cameras_costs_nothing() -> Result<()> {
    let mut studio = Studio::new(2, 1);
    studio.strip(1.0, 1, 0..1, 8.0);
    let mut counts = |features: &str| {
        studio.load(features);
        studio.reds();
        studio
            .try_render(&[studio.grid()])
            .map(|counts| [counts.batches, counts.render_passes, counts.barriers, counts.uniform_bytes])
    };
    let none = counts("")?;
    for feature in [HIGHLIGHT, RENDER_OBJECTS, "[[feature]]\ntype = 'outline'\n"] {
        assert_ne!(counts(feature)?, none);
        assert_eq!(counts(&format!("{feature}enabled = false\n{feature}cameras = ['editor']"))?, none);
    }
    Ok(())
}
