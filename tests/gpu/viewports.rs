//! Viewports, scissors, view overrides and profiling scopes.

use scoria::*;

use crate::support::*;

#[test]
fn two_cameras_share_a_target_and_each_clears_only_its_half() {
    let gpu = Gpu::new();
    gpu.tile(0, &gpu.material(Pass::paint()));
    let canvas = gpu.canvas(4, 1);
    for (x, background) in [(0, 5.0), (2, 6.0)] {
        gpu.record(|cmd| cmd.set_viewport(rect(x, 0, 2, 1)).clear(Clear::all([background; 4])));
        gpu.draw_all(&Camera::grid(2, 1));
    }
    assert_eq!((gpu.finish(canvas).reds(), gpu.statistics().render_passes), (vec![1.0, 5.0, 1.0, 6.0], 1));
}

#[test]
fn a_viewport_maps_and_a_scissor_cuts_until_the_targets_are_set_again() {
    let gpu = Gpu::new();
    let (uv, target) =
        (gpu.material(Pass::fullscreen("", "value.x * 8")), [Target::from(&gpu.target("row", 4, 1, Format::R32f))]);
    let row = |viewport, scissor| {
        gpu.record(|cmd| {
            cmd.set_targets(&target, None)
                .set_scissor(rect(0, 0, 0, 0))
                .set_targets(&target, None)
                .clear(Clear::color([-1.0; 4]));
            cmd.set_viewport(viewport).set_scissor(scissor).clear(Clear::all([-2.0; 4])).draw_fullscreen(&uv, MAIN)
        });
        gpu.finish(&target[0]).reds().into_iter().map(f32::round).collect::<Vec<_>>()
    };
    assert_eq!(row(None, None), [1.0, 3.0, 5.0, 7.0]);
    assert_eq!(row(rect(1, 0, 2, 1), None), [-1.0, 2.0, 6.0, -1.0]);
    assert_eq!(row(rect(-2, 0, 4, 1), None), [5.0, 7.0, -1.0, -1.0]);
    assert_eq!(row(None, rect(2, -5, u32::MAX, u32::MAX)), [-1.0, -1.0, 5.0, 7.0]);
    assert_eq!(row(rect(0, 0, 2, 1), rect(1, 0, 9, 1)), [-1.0, 6.0, -1.0, -1.0]);
    assert_eq!(row(None, rect(i32::MAX, i32::MIN, 1, 1)), [-1.0; 4]);

    gpu.rejects("no target is set", |cmd| cmd.set_viewport(None));
    gpu.rejects("0×1", |cmd| cmd.set_targets(&target, None).set_viewport(rect(0, 0, 0, 1)));
    gpu.rejects("the limit is", |cmd| cmd.set_targets(&target, None).set_viewport(rect(i32::MIN, 0, 1, 1)));
}

#[test]
fn a_view_override_moves_what_was_culled_until_it_is_restored() {
    let gpu = Gpu::new();
    let mut equal = Pass::paint();
    equal.state.depth = DepthState::EQUAL;
    let shader = gpu.shader(&[Pass { tag: "Depth", ..Pass::depth_only() }, equal]);
    for (column, number) in [(0, 1.0), (3, 2.0)] {
        gpu.tile(column, &gpu.paint(&shader, number));
    }
    let (narrow, wide) = (Camera::grid(2, 1).view(), Camera::grid(4, 1).view());
    let row = |overrides: &[Option<&View>]| {
        let (canvas, results) = (gpu.canvas(4, 1), gpu.cull(&narrow).unwrap());
        for (&view, tag) in overrides.iter().zip(["Depth", MAIN]) {
            gpu.record(|cmd| cmd.set_view(view));
            gpu.draw_renderers(results, &DrawingSettings::new(&[tag.into()]), &FilteringSettings::OPAQUE).unwrap();
        }
        gpu.finish(canvas).reds()
    };
    assert_eq!(row(&[None, Some(&wide)]), [1.0, 0.0, 0.0, 0.0]);
    assert_eq!(row(&[Some(&wide), None]), [1.0, 1.0, 0.0, 0.0]);
    gpu.rejects("no inverse", |cmd| cmd.set_view(Some(&View { view: glam::Mat4::ZERO, ..wide })));
}

#[test]
fn scopes_nest_cost_no_render_pass_and_name_a_rejected_command() {
    let gpu = Gpu::new();
    let canvas = gpu.canvas(1, 1);
    gpu.record(|cmd| {
        cmd.begin_scope("Frame").clear(Clear::DEPTH).begin_scope("Sky\0").clear(Clear::color([2.0; 4])).end_scope()
    });
    gpu.record(|cmd| cmd.end_scope());
    assert_eq!((gpu.finish(canvas).reds(), gpu.statistics().render_passes), (vec![2.0], 1));
    gpu.rejects(r#"scope "Inner": command 2 (clear)"#, |cmd| {
        cmd.begin_scope("Outer").begin_scope("Inner").clear(Clear::DEPTH)
    });
    gpu.rejects("no scope has begun", |cmd| cmd.end_scope());
    gpu.record(|cmd| cmd.begin_scope("Open"));
    assert_fails(gpu.submit(), Status::InvalidCommand, r#"scope "Open" does not end"#);
}
