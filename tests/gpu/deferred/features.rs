//! Features of the host's.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use scoria::deferred::RenderPassEvent::{self, *};
use scoria::deferred::*;

use super::{Studio, plain};
use crate::support::{Pass, assert_fails, assert_near, floats};
use scoria::{Clear, CommandBuffer, DrawingSettings, Error, FilteringSettings, Id, Material, Result, Status};

struct Closures<A, E>(A, E);

impl<A, E> RendererFeature for Closures<A, E>
where
    A: FnMut(&mut PassQueue) -> Result<()> + Send,
    E: FnMut(usize, &PassContext) -> Result<()> + Send,
{
    fn add_passes(&mut self, _: &Camera, _: usize, queue: &mut PassQueue) -> Result<()> {
        self.0(queue)
    }

    fn execute(&mut self, key: usize, pass: &PassContext) -> Result<()> {
        self.1(key, pass)
    }
}

impl Studio {
    fn add_feature(
        &mut self,
        name: &str,
        add_passes: impl FnMut(&mut PassQueue) -> Result<()> + Send + 'static,
        execute: impl FnMut(usize, &PassContext) -> Result<()> + Send + 'static,
    ) {
        self.pipeline.add_feature(name, u32::MAX, Box::new(Closures(add_passes, execute))).unwrap();
    }

    /// A full-screen material that draws `expression`, in which `a` is the red of this texture.
    fn reading(&self, texture: &str, expression: &str) -> Material {
        let declarations = format!(
            "SCORIA_RESOURCE(0) uniform sampler2D {texture};\n#define a texelFetch({texture}, ivec2(gl_FragCoord), 0).r"
        );
        self.gpu.material(Pass::fullscreen(&declarations, expression))
    }
}

fn paint(pass: &PassContext, material: &Material) -> Result<()> {
    pass.context.execute(CommandBuffer::new("paint").draw_fullscreen(material, "Main"))
}

/// A pass that reads and replaces the camera's colour.
fn recolor(queue: &mut PassQueue, event: RenderPassEvent, offset: i32, key: usize) -> Result<()> {
    let color = &[camera_color()];
    queue.enqueue(&RenderPass { offset, key, inputs: color, colors: color, ..RenderPass::new("recolour", event) })
}

#[test]
fn passes_run_by_event_and_offset_and_ties_keep_their_order() {
    let mut studio = Studio::new(1, 1);
    let ran = Arc::new(Mutex::new(Vec::new()));
    let first = [(AfterPostProcessing, 0, 8), (BeforeOpaques, 0, 3), (BeforeOpaques, -5, 2), (BeforeOpaques, 0, 4)];
    let second =
        [(BeforeOpaques, 0, 5), (AfterOpaques, i32::MIN, 7), (BeforeOpaques, i32::MAX, 6), (BeforeShadows, 9, 1)];
    for (name, passes) in [("first", first), ("second", second)] {
        let (ran, pass) =
            (ran.clone(), |&(event, offset, key): &_| RenderPass { offset, key, ..RenderPass::new("pass", event) });
        let note = move |key, _: &PassContext| {
            ran.lock().unwrap().push(key);
            Ok(())
        };
        studio.add_feature(name, move |queue| passes.iter().try_for_each(|one| queue.enqueue(&pass(one))), note);
    }
    studio.reds();
    assert_eq!(*ran.lock().unwrap(), [1, 2, 3, 4, 5, 6, 7, 8]);
}

#[test]
fn a_pass_before_post_processing_is_tone_mapped_and_one_after_it_is_not() -> Result<()> {
    let mut studio = Studio::new(1, 1);
    studio.strip(1.0, 0, 0..1, 8.0);
    studio.set_asset(PipelineAsset { tone_mapping: ToneMapping::Reinhard, ..plain() });
    for (name, event) in [("before", BeforePostProcessing), ("after", AfterPostProcessing)] {
        let material = studio.reading("_CameraColor", "a + 2");
        studio.add_feature(name, move |queue| recolor(queue, event, 0, 0), move |_, pass| paint(pass, &material));
    }
    for (before, after, expected) in [(false, false, 0.5), (true, false, 0.75), (false, true, 2.5), (true, true, 2.75)]
    {
        studio.pipeline.set_feature_enabled("before", before)?;
        studio.pipeline.set_feature_enabled("after", after)?;
        assert_near(studio.reds(), [expected], 1e-3, "the pixel");
    }
    Ok(())
}

#[test]
fn a_temporary_target_is_handed_to_a_later_pass_of_another_feature() {
    let mut studio = Studio::new(2, 1);
    studio.strip(0.0, 0, 0..1, 4.0);
    let materials = [studio.reading("_CameraDepth", "a * 4"), studio.reading("_Note", "a + 1")];
    let [write, read] = materials.map(|material| move |_, pass: &PassContext| paint(pass, &material));
    let reader = |queue: &mut PassQueue| {
        queue.enqueue(&RenderPass {
            inputs: &["_Note".into()],
            colors: &[camera_color()],
            ..RenderPass::new("read", AfterSkybox)
        })
    };
    let writer = |queue: &mut PassQueue| {
        queue.create_temporary("_Note", &floats(2, 1))?;
        // Depth is both sampled and attached.
        let (inputs, depth) = (&[camera_depth()], Some(camera_depth()));
        queue.enqueue(&RenderPass {
            inputs,
            colors: &["_Note".into()],
            depth,
            ..RenderPass::new("write", AfterPrePasses)
        })
    };
    studio.add_feature("reader", reader, read);
    studio.add_feature("writer", writer, write);
    // A debug view ends its frame between the two, and must release the target all the same.
    let debug = Camera { debug_view: DebugView::Depth, ..studio.grid() };
    assert_eq!(studio.render(&[debug, studio.grid(), studio.grid()]).reds(), [4.0, 1.0]);
}

#[test]
fn a_pass_clears_its_targets_and_draws_the_cameras_results() {
    let mut studio = Studio::new(2, 1);
    studio.strip(1.0, 0, 0..2, 4.0);
    studio.gpu.tile(1, &studio.gpu.material(Pass::paint()));
    let add = |queue: &mut PassQueue| {
        let (colors, depth, clear) = (&[camera_color()], Some(camera_depth()), Clear::all([7.0; 4]));
        queue.enqueue(&RenderPass { colors, depth, clear, ..RenderPass::new("own", AfterSkybox) })
    };
    studio.add_feature("own", add, |_, pass| {
        assert_eq!((pass.size, pass.camera_index), ((2, 1), 0));
        pass.context.draw_renderers(pass.results, &DrawingSettings::new(&["Main".into()]), &FilteringSettings::OPAQUE)
    });
    assert_eq!(studio.reds(), [7.0, 1.0]);
}

#[test]
fn a_view_that_a_pass_leaves_does_not_reach_the_next() {
    let mut studio = Studio::new(2, 1);
    studio.strip(1.0, 0, 0..1, 4.0);
    let eye = studio.gpu.material(Pass::fullscreen("", "scoria_view.projection[0].x").additive());
    let add = |queue: &mut PassQueue| {
        queue.enqueue(&RenderPass::new("wander", AfterPrePasses))?;
        queue.enqueue(&RenderPass { key: 1, colors: &[camera_color()], ..RenderPass::new("look", AfterSkybox) })
    };
    studio.add_feature("wanderer", add, move |key, pass| {
        let elsewhere = crate::support::Camera::grid(8, 1).view();
        match key {
            0 => pass
                .context
                .cull(&elsewhere)
                .and_then(|_| pass.context.execute(CommandBuffer::new("").set_view(Some(&elsewhere)))),
            _ => paint(pass, &eye),
        }
    });
    assert_eq!(studio.reds(), [2.0, 1.0]);
}

#[test]
fn naming_something_before_it_exists_says_which_event_to_use() -> Result<()> {
    let mut studio = Studio::new(1, 1);
    for (settings, input, target, event, cause) in [
        (
            "",
            "_CameraColor",
            "",
            AfterOpaques,
            "reads \"_CameraColor\" at AfterOpaques, before that exists; use AfterLighting",
        ),
        ("", "", "_CameraColor", BeforeLighting, "use AfterLighting"),
        ("", "_CameraDepth", "", BeforePrePasses, "use AfterPrePasses"),
        ("pre_z = false", "_CameraDepth", "", AfterPrePasses, "use AfterOpaques"),
        ("", "_GBuffer1", "", BeforeOpaques, "use AfterOpaques"),
        ("", "", "_GBuffer0", AfterPrePasses, "use BeforeOpaques"),
        ("", "_ShadowMap", "", BeforeShadows, "use AfterShadows"),
        ("gbuffer_layout = 'compact'", "_GBuffer3", "", AfterLighting, "compact"),
        ("", "_Late", "", AfterLighting, "before pass \"late\" draws it; use AfterSkybox with an offset above 3"),
        ("", "_Unknown", "", AfterLighting, "no feature created"),
    ] {
        let add = move |queue: &mut PassQueue| {
            let [inputs, colors] =
                [input, target].map(|name| Vec::from_iter((!name.is_empty()).then(|| Id::new(name))));
            queue.create_temporary("_Late", &floats(1, 1))?;
            queue.enqueue(&RenderPass {
                offset: 3,
                colors: &["_Late".into()],
                ..RenderPass::new("late", AfterSkybox)
            })?;
            queue.enqueue(&RenderPass { inputs: &inputs, colors: &colors, ..RenderPass::new("early", event) })
        };
        studio.load(settings);
        studio.add_feature("hasty", add, |_, _| Ok(()));
        let result = studio.try_render(&[studio.grid()]);
        assert_fails(result.clone(), Status::InvalidArgument, "camera 0: feature \"hasty\", pass \"early\": it ");
        assert_fails(result, Status::InvalidArgument, cause);
        studio.pipeline.remove_feature("hasty")?;
    }
    Ok(())
}

#[test]
fn a_feature_that_fails_or_panics_does_not_spoil_the_next_frame() {
    let mut studio = Studio::new(1, 1);
    studio.strip(1.0, 0, 0..1, 8.0);
    let (mut frame, material) = (0, studio.reading("_CameraColor", "a * 3"));
    let execute = move |_, pass: &PassContext| {
        frame += 1;
        match frame {
            1 => Err(Error::new(Status::Io, format_args!("planted"))),
            2 => panic!("planted"),
            3 => pass.context.execute(CommandBuffer::new("faulty").draw_fullscreen(&material, "Missing")),
            _ => paint(pass, &material),
        }
    };
    studio.add_feature("shaky", |queue| recolor(queue, AfterSkybox, 0, 0), execute);
    let cameras = [studio.grid()];
    assert_fails(studio.try_render(&cameras), Status::Io, "feature \"shaky\", pass \"recolour\": planted");
    assert!(catch_unwind(AssertUnwindSafe(|| studio.try_render(&cameras))).is_err());
    assert!(studio.try_render(&cameras).unwrap_err().message().contains("\"recolour\""));
    assert_eq!((studio.gpu.finish(&studio.target).reds(), studio.reds()), (vec![0.0], vec![3.0]));
}

#[test]
fn a_feature_that_discards_a_part_of_the_frame_fails_it() {
    let mut studio = Studio::new(1, 1);
    studio.add_feature(
        "rash",
        |queue| recolor(queue, AfterPostProcessing, 0, 0),
        |_, pass| {
            pass.context.discard();
            Ok(())
        },
    );
    assert!(studio.try_render(&[studio.grid()]).unwrap_err().message().contains("discarded a part"));
}

#[test]
fn a_feature_is_asked_for_its_cameras_while_it_is_on_and_dropped_once() -> Result<()> {
    let (mut studio, asked) = (Studio::new(1, 1), Arc::new(Mutex::new(0)));
    let feature = |asked: Arc<Mutex<u32>>| {
        let count = move |_: &mut PassQueue| {
            *asked.lock().unwrap() += 1;
            Ok(())
        };
        Box::new(Closures(count, |_, _: &PassContext| Ok(())))
    };
    studio.pipeline.add_feature(
        "count",
        CameraType::Editor.bit() | CameraType::Preview.bit(),
        feature(asked.clone()),
    )?;
    assert_fails(studio.pipeline.add_feature("count", 1, feature(asked.clone())), Status::InvalidArgument, "already");
    let types = [CameraType::Game, CameraType::Editor, CameraType::Preview, CameraType::Reflection];
    let cameras = types.map(|camera_type| Camera { camera_type, ..studio.grid() });
    for (enabled, total) in [(true, 2), (false, 2), (true, 4)] {
        studio.load("[[feature]]\ntype = 'outline'\nname = 'line'\nenabled = false");
        studio.pipeline.set_feature_enabled("count", enabled)?;
        studio.try_render(&cameras)?;
        assert_eq!(*asked.lock().unwrap(), total);
    }
    assert_fails(studio.pipeline.remove_feature("line"), Status::InvalidArgument, "the asset's");
    assert_fails(studio.pipeline.remove_feature("other"), Status::InvalidArgument, "no feature named");
    assert_eq!(Arc::strong_count(&asked), 2);
    studio.pipeline.remove_feature("count")?;
    assert_eq!(Arc::strong_count(&asked), 1);
    Ok(())
}

#[test]
fn the_cameras_colour_is_sampled_by_the_screens_uv() {
    let mut studio = Studio::new(16, 1);
    studio.strip(1.0, 0, 0..15, 8.0);
    studio.strip(2.0, 0, 15..16, 8.0);
    let before = studio.reds();
    let declaration = "SCORIA_RESOURCE(0) uniform sampler2D _CameraColor;";
    let double = studio.gpu.material(Pass::fullscreen(declaration, "2.0 * texture(_CameraColor, value.xy)"));
    studio.add_feature("double", |queue| recolor(queue, AfterSkybox, 0, 0), move |_, pass| paint(pass, &double));
    assert_near(studio.reds(), Vec::from_iter(before.iter().map(|red| 2.0 * red)), 1e-2, "the doubled colour");
}

#[test]
fn a_features_draws_leave_out_the_layers_that_the_camera_hides() {
    let mut studio = Studio::new(3, 1);
    let material = studio.gpu.paint(&studio.gpu.shader(&[Pass::paint()]), 5.0);
    (0..3).for_each(|column| _ = studio.add(&material, column, crate::support::place(column, 0, 8.0)));
    let add_passes = |queue: &mut PassQueue| {
        let (colors, depth) = (&[camera_color()], Some(camera_depth()));
        queue.enqueue(&RenderPass { colors, depth, ..RenderPass::new("draw", AfterTransparents) })
    };
    studio.add_feature("draw", add_passes, |_, pass| {
        let filter = FilteringSettings { layer_mask: 0b011, ..FilteringSettings::default() };
        pass.context.draw_renderers(pass.results, &DrawingSettings::new(&["Main".into()]), &filter)
    });
    for (layer_mask, expected) in [(0b110, [0.0, 5.0, 0.0]), (u32::MAX, [5.0, 5.0, 0.0])] {
        assert_eq!(studio.render(&[Camera { layer_mask, ..studio.grid() }]).reds(), expected);
    }
}

#[test]
fn a_kept_camera_has_the_conventions_of_the_hosts_view() {
    let mut studio = Studio::new(2, 1);
    let (red, quad) = (studio.glow(1.0), studio.gpu.quad.clone());
    studio.load("[[feature]]\ntype = 'render_objects'\ncamera_offset = [5, 0, 0]\nrestore_camera = false");
    studio.add_feature(
        "own view",
        |queue| queue.enqueue(&RenderPass::new("own view", AfterTransparents)),
        move |_, pass| {
            let (view, mut cmd) = (pass.camera.view, CommandBuffer::new("own view"));
            cmd.set_view_matrices(view.view, view.projection);
            cmd.draw_mesh(&quad, 0, &scoria::DrawDesc::new(&red, "ForwardOpaque", crate::support::place(1, 0, 8.0)));
            pass.context.execute(&cmd)
        },
    );
    assert_eq!(studio.reds(), [0.0, 1.0]);
}
