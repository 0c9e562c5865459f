//! Captured frames: their events, and the targets after each, against what the commands must have done.

use scoria::ash::vk;
use scoria::capture::{Capture, Event, EventKind, Value as Cell};
use scoria::glam::{Mat4, vec3};
use scoria::*;

use crate::host::{Host, adopt};
use crate::support::*;

/// Each event's name, indented by its depth.
pub fn outline(capture: &Capture) -> Vec<String> {
    let events = &capture.frame.events;
    let depth = |event: &Event| std::iter::successors(event.parent, |&group| events[group].parent).count();
    events.iter().map(|event| " ".repeat(depth(event)) + &event.name).collect()
}

fn of_kind(capture: &Capture, kind: EventKind) -> Vec<&Event> {
    capture.frame.events.iter().filter(|event| event.kind == kind).collect()
}

/// The first channel of an image.
#[track_caller]
pub fn reds(capture: &Capture, image: Option<usize>) -> Vec<f32> {
    let texels = capture.texels(image.expect("it has no image")).unwrap();
    texels.values().step_by(texels.channels).collect()
}

#[test]
fn each_event_has_its_state_its_values_its_barriers_and_the_targets_as_it_left_them() -> Result<()> {
    let gpu = Gpu::new();
    let mut marking = Pass::paint();
    let face = StencilFace { pass: StencilOp::Replace, ..StencilFace::OFF };
    marking.state.stencil = StencilState { front: face, back: face, reference: 9, ..marking.state.stencil };
    let (plain, marker) = (gpu.material(Pass::paint()), gpu.paint(&gpu.shader(&[marking]), 2.0));
    _ = [gpu.tile(0, &plain), gpu.tile(1, &plain), gpu.tile(7, &plain), gpu.add(&gpu.quad, &marker, place(2, 0, 4.0))];
    let declarations = "SCORIA_GLOBALS { float _Level; }; SCORIA_RESOURCE(0) uniform sampler2D _Canvas;";
    let scaler = gpu.material(Pass::fullscreen(declarations, "texture(_Canvas, value.xy) * _Level"));
    let picture = gpu.target("picture", 4, 1, Format::R32f);
    let frame = || {
        let canvas = gpu.canvas(4, 1);
        gpu.record(|cmd| cmd.begin_scope("Opaque").clear(Clear::all([0.5; 4])));
        gpu.draw_all(&Camera::grid(4, 1));
        let values = [(Id::new("_Color"), [3.0; 4].into())];
        let single = DrawDesc { values: &values, ..DrawDesc::new(&plain, MAIN, place(1, 0, 2.0)) };
        gpu.record(|cmd| cmd.draw_mesh(&gpu.quad, 0, &single).end_scope().set_global("_Level", 10.0));
        gpu.record(|cmd| cmd.set_targets(&[(&picture).into()], None).draw_fullscreen(&scaler, MAIN));
        gpu.record(|cmd| cmd.release_temporary(&canvas));
        let (image, counts) = (gpu.finish(&picture), gpu.statistics());
        (image, [counts.draw_calls, counts.set_pass_calls, counts.render_passes, counts.barriers, counts.uniform_bytes])
    };
    let [.., before] = [(); 3].map(|()| frame());
    gpu.begin_capture(true)?;
    let (during, captured) = (frame(), gpu.end_capture()?);
    assert_eq!([&during, &frame()], [&before; 2], "capturing changes neither the picture nor the counts");

    let capture = captured.contents();
    let draw = "paint (Main)";
    let expected = format!(
        "Submit 4| Cull| Opaque|  _Canvas, _CanvasDepth|  Main|   {draw}|   {draw}|  {draw}| picture| {draw}| picture"
    );
    assert_eq!(outline(capture).join("|"), expected);
    let (passes, draws) = (of_kind(capture, EventKind::RenderPass), of_kind(capture, EventKind::Draw));
    let steps = [passes[0], draws[0], draws[1], draws[2], draws[3]];
    let colors = [[0.5; 4], [1.0, 1.0, 0.5, 0.5], [1.0, 1.0, 2.0, 0.5], [1.0, 3.0, 2.0, 0.5], [10.0, 30.0, 20.0, 5.0]];
    assert_eq!(steps.map(|event| reds(capture, event.targets[0].color)), colors);
    assert_near(reds(capture, draws[1].targets[1].depth), [0.5, 0.5, 0.75, 0.0], 1e-6, "depth");
    assert_eq!([0, 1].map(|at| reds(capture, draws[at].targets[1].stencil)), [[0.0; 4], [0.0, 0.0, 9.0, 0.0]]);

    let actions =
        |event: &Event| [&event.targets[0].load, &event.targets[0].store].map(|action| action.clone().unwrap());
    assert_eq!([actions(draws[0]), actions(draws[3])], [["clear", "store"], ["load", "store"]]);
    let counts = |event: &Event| ["instances", "triangles"].map(|name| event.statistics.get(name).cloned().unwrap());
    assert_eq!([0, 1, 2].map(|at| counts(draws[at])), [[2, 4], [1, 2], [1, 2]].map(|pair| pair.map(Cell::Integer)));
    let colors = [1, 2].map(|at| draws[at].values.get("_Color").cloned());
    assert_eq!(colors, [2.0, 3.0].map(|number| Some(Cell::Numbers(vec![number; 4]))));
    assert_eq!(
        ["_Level", "_Canvas"].map(|name| draws[3].values.get(name).cloned().unwrap()),
        [10.0.into(), "_Canvas".into()]
    );
    assert_eq!(draws[3].state.get("depth_test"), Some(&"Always".into()));
    assert_eq!(
        draws[3].details.get("command"),
        Some(&r#"command 1 (draw_fullscreen) of command buffer "test""#.into())
    );
    assert_eq!(draws[1].batch_break.as_ref().unwrap().cause, "shader");
    let barriers = Vec::from_iter(passes[1].barriers.iter().map(|at| format!("{} {} {}", at.resource, at.from, at.to)));
    assert_eq!(barriers, ["picture copy_source color_target", "_Canvas color_target sampled"]);

    let folder = tempfile::tempdir().unwrap();
    captured.save(folder.path())?;
    assert_eq!(Capture::open(folder.path())?.frame, capture.frame);
    Ok(())
}

#[test]
fn a_multisampled_target_is_shown_resolved_after_each_draw() -> Result<()> {
    let gpu = Gpu::new();
    gpu.add(&gpu.quad, &gpu.material(Pass::paint()), place(0, 0, 8.0) * Mat4::from_scale(vec3(1.5, 1.0, 1.0)));
    gpu.tile(2, &gpu.paint(&gpu.shader(&[Pass::paint()]), 4.0));
    let [color, depth, plain] =
        [(Format::Rgba16f, 4), (Format::DepthStencil, 4), (Format::Rgba16f, 1)].map(|(format, samples)| {
            let desc = TextureDesc { format, width: 3, samples, target: true, ..TextureDesc::default() };
            Target::from(&gpu.create_texture(&desc).unwrap())
        });
    gpu.begin_capture(true)?;
    gpu.record(|cmd| cmd.set_targets(std::slice::from_ref(&color), Some(&depth)));
    gpu.draw_all(&Camera::grid(3, 1));
    gpu.record(|cmd| cmd.resolve(&color, &plain));
    assert_eq!(gpu.finish(&plain).reds(), [1.0, 0.5, 4.0]);
    let captured = gpu.end_capture()?;
    let capture = captured.contents();
    let (draws, resolve) = (of_kind(capture, EventKind::Draw), of_kind(capture, EventKind::Copy)[0]);
    let shown = [draws[0], draws[1], resolve].map(|event| reds(capture, event.targets[0].color));
    assert_eq!(shown, [[1.0, 0.5, 0.0], [1.0, 0.5, 4.0], [1.0, 0.5, 4.0]]);
    assert_near([0, 1].map(|at| reds(capture, draws[at].targets[1].depth)[2]), [0.0, 0.5], 1e-6, "depth");
    assert_eq!(draws[0].targets[0].store.as_deref(), Some("resolve"));
    Ok(())
}

#[test]
fn dispatches_copies_partial_clears_and_counted_draws_show_what_they_wrote() -> Result<()> {
    let gpu = Gpu::new();
    let declaration = "SCORIA_RESOURCE(0) layout(r32f) writeonly uniform image2D _Stored;";
    let (kernel, cover) = (
        gpu.kernel(declaration, "imageStore(_Stored, id.xy, vec4(id.x + 1));"),
        gpu.material(Pass::fullscreen("", "6")),
    );
    let (mut cmd, copy) = (CommandBuffer::new("steps"), Target::from(&gpu.target("copy", 2, 1, Format::R32f)));
    let stored = cmd.get_temporary_with("_Stored", &TemporaryDesc { storage: true, ..floats(2, 1) });
    cmd.dispatch(&kernel, MAIN, [2, 1, 1]).blit(&stored, &copy, false).set_targets(std::slice::from_ref(&copy), None);
    gpu.begin_capture(true)?;
    gpu.execute(cmd.set_scissor(rect(0, 0, 1, 1)).clear(Clear::color([5.0; 4])))?;
    let count = gpu.counts_fragments_or_skips().then(|| gpu.request_fragment_count()).transpose()?;
    gpu.record(|cmd| cmd.draw_fullscreen(&cover, MAIN));
    gpu.send();
    let captured = gpu.end_capture()?;
    let capture = captured.contents();
    let shown = capture.frame.events.iter().filter_map(|event| {
        let image = event.targets.first()?.color;
        image.map(|_| format!("{} {:?}", event.name, reds(capture, image)))
    });
    let last = if count.is_some() { "Fragment count" } else { "paint (Main)" };
    let expected = format!(
        "Zero _Stored [0.0, 0.0]|paint (Main) [1.0, 2.0]|Blit _Stored [1.0, 2.0]|copy [1.0, 2.0]|Clear [5.0, 2.0]|\
        {last} [6.0, 2.0]"
    );
    assert_eq!(Vec::from_iter(shown).join("|"), expected);
    assert!(count.is_none_or(|count| gpu.fragments(&count) > 0));
    Ok(())
}

#[test]
fn an_image_of_the_hosts_is_shown_only_where_it_can_be_copied() -> Result<()> {
    use vk::ImageUsageFlags as Usage;
    let host = Host::new();
    let gpu = adopt(&host.vulkan);
    for usage in [Usage::COLOR_ATTACHMENT, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC] {
        // SAFETY: the image is as described, and outlives the context.
        let texture = unsafe { gpu.import_texture("imported", &host.image(vk::Format::R32_SFLOAT, usage, 1, 1)) }?;
        gpu.begin_capture(true)?;
        gpu.record(|cmd| cmd.set_targets(&[(&texture).into()], None).clear(Clear::color([7.0; 4])));
        gpu.send();
        let captured = gpu.end_capture()?;
        let image = of_kind(captured.contents(), EventKind::RenderPass)[0].targets[0].color;
        let shown = image.map(|_| reds(captured.contents(), image));
        assert_eq!(shown, usage.contains(Usage::TRANSFER_SRC).then(|| vec![7.0]));
    }
    Ok(())
}

#[test]
fn a_capture_notes_a_rejected_submit_and_leaves_profiling_as_it_was() -> Result<()> {
    let (gpu, mut rows) = (Gpu::new(), Vec::new());
    gpu.tile(0, &gpu.material(Pass::paint()));
    assert_fails(gpu.end_capture(), Status::InvalidArgument, "no capture has begun");
    for is_profiling in [false, true] {
        gpu.set_profiling(is_profiling).and(gpu.begin_capture(false))?;
        assert_fails(gpu.begin_capture(true), Status::InvalidArgument, "has begun already");
        gpu.set_profiling(!is_profiling).and(gpu.set_profiling(is_profiling))?;
        gpu.rejects("no target is set", |cmd| cmd.clear(Clear::DEPTH));
        assert_eq!(gpu.row(1), [1.0]);
        let captured = gpu.end_capture()?;
        let (submits, images) = (of_kind(captured.contents(), EventKind::Submit), captured.contents().images());
        assert!(matches!(submits[0].details.get("error"), Some(Cell::Text(text)) if text.contains("no target is set")));
        assert_eq!((submits.len(), images.len(), gpu.row(1)), (2, 0, vec![1.0]));
        assert_eq!(gpu.profile(None, &mut rows).ok().map(|()| rows[0].drawn), is_profiling.then_some(1));
    }
    // The context may end in the middle of one.
    gpu.begin_capture(true).map(|()| gpu.send())
}

#[test]
fn every_draw_is_an_event_however_many_there_are() -> Result<()> {
    let gpu = Gpu::new();
    let (adder, target) = (gpu.material(Pass::fullscreen("", "1").additive()), gpu.target("sum", 1, 1, Format::R32f));
    // One of the first fills the memory for its timestamps exactly.
    for count in (50..=64).chain([10_000]) {
        gpu.begin_capture(false)?;
        gpu.record(|cmd| cmd.set_targets(&[(&target).into()], None).clear(Clear::color([0.0; 4])));
        gpu.record(|cmd| (0..count).fold(cmd, |cmd, _| cmd.draw_fullscreen(&adder, MAIN)));
        assert_eq!(gpu.finish(&target).reds(), [count as f32]);
        assert_eq!(of_kind(gpu.end_capture()?.contents(), EventKind::Draw).len(), count);
    }
    Ok(())
}

#[test]
fn a_batch_is_named_after_a_material_that_it_drew_and_namesakes_among_targets_differ() -> Result<()> {
    let gpu = Gpu::new();
    let shader = gpu.shader(&[Pass::paint()]);
    for (name, column) in [("culled", 9), ("seen", 0)] {
        let material = gpu.create_material(&shader, name)?;
        gpu.set_value(&material, "_Color", [column as f32 + 1.0; 4])?;
        gpu.tile(column, &material);
    }
    gpu.begin_capture(false)?;
    let targets = ["", ""].map(|name| gpu.target(name, 1, 1, Format::R32f));
    let depth = gpu.target("depth", 1, 1, Format::Depth);
    for target in &targets {
        gpu.record(|cmd| cmd.set_targets(&[target.into()], Some(&(&depth).into())));
        gpu.draw_all(&Camera::grid(1, 1));
    }
    gpu.send();
    let capture = gpu.end_capture()?;
    let draws = of_kind(capture.contents(), EventKind::Draw);
    assert_eq!(Vec::from_iter(draws.iter().map(|draw| &draw.targets[0].name)), ["Unnamed", "Unnamed (2)"]);
    assert_eq!(draws[0].program.as_ref().unwrap().material, "seen");
    assert_eq!(draws[0].values.get("_Color"), Some(&Cell::from(&[1.0f32; 4][..])));
    Ok(())
}
