//! Each reason for not being drawn, and each for not being batched, is planted and must be the answer.

use scoria::glam::{Mat4, vec3};
use scoria::*;

use crate::support::*;

const ALL: FilteringSettings = FilteringSettings { queues: i32::MIN..=i32::MAX, ..FilteringSettings::OPAQUE };

fn capture(gpu: &Gpu, record: impl FnOnce()) -> FrameCapture {
    gpu.begin_capture(false).unwrap();
    record();
    gpu.send();
    gpu.end_capture().unwrap()
}

/// One draw of the main pass, over eight tiles.
fn capture_row(gpu: &Gpu, sorting: Option<SortingCriteria>, filter: &FilteringSettings) -> FrameCapture {
    capture(gpu, || {
        let (_, results, tags) = (gpu.canvas(8, 1), gpu.cull(&Camera::grid(8, 1).view()).unwrap(), [MAIN.into()]);
        gpu.draw_renderers(results, &DrawingSettings { sorting, ..DrawingSettings::new(&tags) }, filter).unwrap();
    })
}

/// The same on the GPU's path, in an exact order, and in both per-object modes.
fn on_every_path(gpu: &Gpu, filter: &FilteringSettings) -> [FrameCapture; 4] {
    [(2, None), (1, None), (0, Some(FRONT_TO_BACK)), (0, None)].map(|(mode, sorting)| {
        gpu.set_batching_mode(MODES[mode]).unwrap();
        capture_row(gpu, sorting, filter)
    })
}

#[track_caller]
fn assert_verdict(
    capture: &FrameCapture,
    draw: u32,
    (renderer, submesh): (Renderer, usize),
    verdict: Verdict,
    words: &str,
) {
    let found = capture.explain_renderer(None, draw, renderer, submesh).unwrap();
    assert!(found.verdict == verdict && found.text.contains(words), "{found:?} is not {verdict:?} {words:?}");
    assert_eq!(found.batch.is_some(), verdict == Verdict::Drawn);
}

#[test]
fn each_reason_for_leaving_a_renderer_out_is_named_on_every_path() -> Result<()> {
    let gpu = Gpu::new();
    let [plain, late] = [(); 2].map(|()| gpu.material(Pass::paint()));
    gpu.set_material_queue(&late, 2600)?;
    let other = gpu.shader(&[Pass { tag: "Glow", ..Pass::paint() }, Pass { tag: "Depth", ..Pass::depth_only() }]);
    let tiles @ [seen, disabled, layered, masked, unshadowed, shadow] =
        [0, 1, 2, 3, 4, 5].map(|at| gpu.tile(at, &plain));
    let [queued, passless, beside] = [gpu.tile(6, &late), gpu.tile(7, &gpu.paint(&other, 1.0)), gpu.tile(9, &plain)];
    let beyond = gpu.add(&gpu.quad, &plain, place(0, 0, 17.0));
    gpu.set_enabled(&[disabled], false)?;
    gpu.set_layer(&[layered], 5)?;
    gpu.set_rendering_layers(&[masked], 4)?;
    gpu.set_shadow_casting(&[unshadowed], ShadowCasting::Off)?;
    gpu.set_shadow_casting(&[shadow], ShadowCasting::Only)?;

    let filter = FilteringSettings { queues: 0..=2500, layer_mask: 0xF, rendering_layer_mask: 3, ..ALL };
    let (colors, shadows) =
        (on_every_path(&gpu, &filter), on_every_path(&gpu, &FilteringSettings { shadow_casters: true, ..ALL }));
    // A capture is of its own time.
    gpu.destroy_renderers(&tiles)?;
    for (color, shadows) in colors.iter().zip(&shadows) {
        for (capture, renderer, verdict, words) in [
            (color, seen, Verdict::Drawn, "drawn in batch 0"),
            (color, disabled, Verdict::Disabled, "disabled"),
            (color, layered, Verdict::LayerMask, "layer 5, which the layer mask 0xf"),
            (color, masked, Verdict::RenderingLayerMask, "0x4, are not in the mask 0x3"),
            (color, unshadowed, Verdict::Drawn, ""),
            (color, shadow, Verdict::ShadowsOnly, "only casts shadows"),
            (color, queued, Verdict::QueueRange, r#""paint" is in queue 2600, not in 0 to 2500"#),
            (color, passless, Verdict::NoPass, r#"none of the passes ["Main"]; it has ["Glow", "Depth"]"#),
            (color, beside, Verdict::OutsideFrustum, "frustum"),
            (color, beyond, Verdict::OutsideFrustum, "frustum"),
            (shadows, unshadowed, Verdict::NotShadowCaster, "casts no shadow"),
            (shadows, shadow, Verdict::Drawn, "batch 0"),
            (shadows, queued, Verdict::Drawn, "batch 1"),
        ] {
            assert_verdict(capture, 0, (renderer, 0), verdict, words);
        }
        assert_eq!(color.explain_renderer(None, 0, passless, 0)?.pass_tags, ["Glow", "Depth"].map(Id::new));
    }
    Ok(())
}

#[test]
fn a_renderer_is_said_to_be_drawn_exactly_where_the_picture_shows_it() -> Result<()> {
    // The long list is sorted on the GPU.
    for (count, queue, chunks) in [(200, 2000, None), (200, 2000, Some(4.0)), (200, 3000, None), (3000, 3000, None)] {
        let (gpu, mut random) = (Gpu::new(), fastrand::Rng::with_seed(count.into()));
        let (material, meshes) = (gpu.material(Pass::paint()), [(); 3].map(|()| gpu.quad_with(&[])));
        gpu.set_material_queue(&material, queue).and(gpu.set_static_batching(chunks))?;
        let tiles = Vec::from_iter((0..count).map(|column| {
            let transform = place(column, 0, [8.0, 9.0, 40.0][random.usize(..3)]);
            let desc = RendererDesc::new(&meshes[random.usize(..3)], std::slice::from_ref(&material), transform);
            gpu.create_renderer(&RendererDesc { enabled: random.u8(..4) > 0, is_static: true, ..desc }).unwrap()
        }));
        gpu.begin_capture(false)?;
        let (shown, capture) = (gpu.row(count), gpu.end_capture()?);
        let answers = Vec::from_iter(tiles.iter().map(|&tile| capture.explain_renderer(None, 0, tile, 0).unwrap()));
        assert_eq!(Vec::from_iter(answers.iter().map(|answer| f32::from(answer.verdict == Verdict::Drawn))), shown);
        assert!(shown.contains(&0.0) && shown.contains(&1.0));
        assert_eq!(answers.iter().any(|answer| answer.text.contains("static chunk")), chunks.is_some());
    }
    Ok(())
}

#[test]
fn a_level_of_detail_that_is_left_out_is_told_from_a_renderer_that_is_too_small() -> Result<()> {
    let gpu = Gpu::new();
    let levels = [0.5, 0.25].map(|size| LodLevel::new(&gpu.quad, size));
    let (group, material) =
        (gpu.create_lod_group(&LodGroupDesc { levels: &levels, ..Default::default() })?, gpu.material(Pass::paint()));
    let [large, small, tiny, away] = [(0, 1.0), (1, 0.3), (2, 0.1), (20, 1.0)]
        .map(|(at, size)| gpu.add(&group, &material, place(at, 0, 8.0) * Mat4::from_scale(vec3(size, size, size))));
    for capture in on_every_path(&gpu, &ALL) {
        assert_verdict(&capture, 0, (large, 0), Verdict::Drawn, "");
        assert_verdict(&capture, 0, (large, 1), Verdict::OtherLod, "is of LOD 1, and LOD 0 was chosen");
        assert_verdict(&capture, 0, (small, 0), Verdict::OtherLod, "is of LOD 0, and LOD 1 was chosen");
        assert_verdict(&capture, 0, (small, 1), Verdict::Drawn, "");
        assert_verdict(&capture, 0, (tiny, 1), Verdict::BelowLastLod, "smaller on screen than its last LOD");
        assert_verdict(&capture, 0, (away, 0), Verdict::OutsideFrustum, "");
        let figures = &capture.contents().frame.events[0].statistics;
        let counts = ["objects", "frustum_culled", "lod_culled", "drawn"].map(|name| figures.get(name).cloned());
        assert_eq!(counts, [4, 1, 1, 2].map(|count| Some(scoria::capture::Value::Integer(count))));
    }
    Ok(())
}

#[test]
fn an_occluded_renderer_is_told_from_one_of_the_other_phase() -> Result<()> {
    let gpu = Gpu::new();
    let (material, history) = (gpu.material(Pass::paint()), gpu.create_occlusion_history()?);
    let wall = gpu.add(&gpu.quad, &material, place(0, 31, 4.0) * Mat4::from_scale(vec3(32.0, 32.0, 1.0)));
    let hidden = gpu.add(&gpu.quad, &material, place(16, 16, 8.0));
    let frame = || {
        gpu.canvas(32, 32);
        let results = gpu.cull_with_history(&Camera::grid(32, 32).view(), &history).unwrap();
        for subset in [Subset::Early, Subset::Late, Subset::Unoccluded, Subset::Frustum] {
            (subset == Subset::Late).then(|| gpu.resolve_occlusion(results).unwrap());
            let filter = FilteringSettings { subset, ..ALL };
            gpu.draw_renderers(results, &DrawingSettings::new(&[MAIN.into()]), &filter).unwrap();
        }
    };
    let [first, _, third] = [(); 3].map(|()| capture(&gpu, frame));
    let verdicts = |capture: &FrameCapture, renderer| {
        [0, 1, 2, 3].map(|draw| capture.explain_renderer(None, draw, renderer, 0).unwrap().verdict)
    };
    use Verdict::*;
    assert_eq!(verdicts(&first, hidden), [OtherSubset, Drawn, Drawn, Drawn]);
    assert_eq!(verdicts(&third, hidden), [Occluded, Occluded, Occluded, Drawn]);
    assert_eq!(verdicts(&third, wall), [Drawn, OtherSubset, Drawn, Drawn]);
    Ok(())
}

#[test]
fn draws_are_counted_by_scope_across_submits_and_a_bad_question_names_its_fault() -> Result<()> {
    let gpu = Gpu::new();
    let tile = gpu.tile(0, &gpu.material(Pass::paint()));
    let capture = capture(&gpu, || {
        for scope in ["A", "B", "A"] {
            gpu.canvas(1, 1);
            gpu.record(|cmd| cmd.begin_scope(scope).begin_scope("Inner"));
            gpu.draw_all(&Camera::grid(1, 1));
            gpu.record(|cmd| cmd.end_scope().end_scope());
            gpu.send();
        }
    });
    let ask = |scope: Option<&str>, draw| capture.explain_renderer(scope.map(Id::new), draw, tile, 0);
    let questions = [(Some("A"), 0), (Some("B"), 0), (Some("A"), 1), (Some("Inner"), 1), (None, 2)];
    assert_eq!(questions.map(|(scope, draw)| ask(scope, draw).unwrap().batch.unwrap()), [0, 1, 2, 1, 2]);
    assert_fails(ask(Some("B"), 1), Status::InvalidArgument, r#"scope "B" has 1 calls of draw_renderers"#);
    assert_fails(ask(None, 3), Status::InvalidArgument, "the capture has 3 calls");
    assert_fails(capture.explain_renderer(None, 0, tile, 1), Status::InvalidArgument, "has 1 submeshes");
    assert_fails(capture.explain_batch(3), Status::InvalidArgument, "has 3 batches");
    gpu.destroy_renderers(&[tile])?;
    let later = gpu.tile(0, &gpu.material(Pass::paint()));
    assert_fails(capture.explain_renderer(None, 0, later, 0), Status::InvalidHandle, "did not exist");
    Ok(())
}

/// Two tiles of materials named "first" and "second", which are one batch until `plant` has run.
#[track_caller]
fn assert_break(
    pass: Pass,
    plant: impl FnOnce(&Gpu, [&Material; 2], Renderer) -> Result<()>,
    expected: (BatchBreak, [&str; 3]),
) {
    let gpu = Gpu::new();
    let (shader, texture, buffer) = (gpu.shader(&[pass]), gpu.numbers(1, &[1.0]), gpu.words("global", &[1]));
    gpu.record(|cmd| cmd.set_global_texture("_Map", &texture, None).set_global_buffer("_Words", &buffer));
    let [first, second] = ["first", "second"].map(|name| gpu.create_material(&shader, name).unwrap());
    let (_, tile) = (gpu.tile(0, &first), gpu.tile(1, &second));
    let joined = capture_row(&gpu, None, &ALL);
    assert_eq!((joined.explain_batch(0).unwrap().cause, gpu.statistics().batches), (BatchBreak::NewCommand, 1));

    plant(&gpu, [&first, &second], tile).unwrap();
    let [.., capture] = [1, 0].map(|mode| {
        gpu.set_batching_mode(MODES[mode]).unwrap();
        let capture = capture_row(&gpu, None, &ALL);
        let BatchExplanation { cause, subject, before, after, text, .. } = capture.explain_batch(1).unwrap();
        assert_eq!((*cause, [subject, before, after].map(String::as_str)), expected);
        assert!([subject, before, after].into_iter().all(|part| text.contains(part)), "{text}");
        assert!(text.contains(r#"cannot join batch 0 (material "first")"#), "{text}");
        capture
    });
    assert_eq!(capture.explain_renderer(None, 0, tile, 0).unwrap().batch, Some(1));
}

#[test]
fn a_break_by_a_materials_shader_keyword_state_or_queue_names_both_sides() {
    let another_shader =
        |gpu: &Gpu, _: [&Material; 2], tile| gpu.set_material(&[tile], 0, &gpu.material(Pass::paint()));
    assert_break(Pass::paint(), another_shader, (BatchBreak::Shader, ["shader", "test", "test"]));
    let keywords = Pass::show_keyword().on_meshes();
    assert_break(keywords, |gpu, [_, b], _| gpu.set_keyword(b, "_A", true), (BatchBreak::Keyword, ["_A", "off", "on"]));
    let uncull = |gpu: &Gpu, [_, b]: [&Material; 2], _| gpu.set_cull_mode(b, Some(CullMode::None));
    assert_break(Pass::paint(), uncull, (BatchBreak::RenderState, ["cull", "Back", "None"]));
    assert_break(
        Pass::paint(),
        |gpu, [_, b], _| gpu.set_material_queue(b, 2001),
        (BatchBreak::Queue, ["queue", "2000", "2001"]),
    );
}

#[test]
fn a_break_by_geometry_names_both_sides() {
    let colored = |gpu: &Gpu, [_, b]: [&Material; 2], tile| {
        gpu.set_mesh(&[tile], &gpu.quad_with(&[attribute(Semantic::Color, &[[1.0; 4]; 4])]), std::slice::from_ref(b))
    };
    let layouts = ["vertex layout", "Position Float3", "Position Float3, Color Float4"];
    assert_break(Pass::paint(), colored, (BatchBreak::VertexLayout, layouts));
    let skinned = |gpu: &Gpu, [_, b]: [&Material; 2], tile| {
        let skin = Some(SkinDesc { weights_per_vertex: 1, joints: &[0; 4], weights: &[1.0; 4] });
        let (attributes, indices) = (&[attribute(Semantic::Position, &QUAD)], Some(Indices::U16(&QUAD_INDICES)));
        let mesh = gpu.create_mesh(&MeshDesc { vertex_count: 4, attributes, indices, skin, ..MeshDesc::default() })?;
        gpu.set_mesh(&[tile], &mesh, std::slice::from_ref(b))
    };
    let layouts = ["vertex layout", "Position Float3", "Position Float3, Joints Unorm16x4, Weights Unorm16x4"];
    assert_break(Pass::paint(), skinned, (BatchBreak::VertexLayout, layouts));
    let mirrored = |gpu: &Gpu, _: [&Material; 2], tile| gpu.set_transform(tile, place(1, 0, 8.0) * mirror());
    assert_break(Pass::paint(), mirrored, (BatchBreak::Mirroring, ["transform", "not mirrored", "mirrored"]));
    let fading = |gpu: &Gpu, [_, b]: [&Material; 2], tile| {
        let desc = LodGroupDesc { name: "", levels: &[LodLevel::new(&gpu.quad, 0.1)], cross_fade: 0.5 };
        gpu.set_mesh(&[tile], &gpu.create_lod_group(&desc)?, std::slice::from_ref(b))
    };
    assert_break(Pass::paint(), fading, (BatchBreak::CrossFade, ["cross-fade", "off", "on"]));
}

#[test]
fn a_break_by_a_texture_or_a_buffer_names_its_slot_and_both_sides() {
    // A render target is bound for its draw on every device.
    let targets = |gpu: &Gpu, [a, b]: [&Material; 2], _| {
        let [stone, brick] = ["stone", "brick"].map(|name| gpu.target(name, 1, 1, Format::Rgba8));
        gpu.set_texture(a, "_Map", &stone, None).and(gpu.set_texture(b, "_Map", &brick, None))
    };
    assert_break(Pass::show_map().on_meshes(), targets, (BatchBreak::Texture, ["_Map", "stone", "brick"]));
    let reader = Pass::fullscreen("SCORIA_RESOURCE(0) readonly buffer _Words { uint word; };", "word").on_meshes();
    let own = |gpu: &Gpu, [_, b]: [&Material; 2], _| gpu.set_buffer(b, "_Words", &gpu.words("own", &[2]));
    assert_break(reader, own, (BatchBreak::Buffer, ["_Words", "the global one", "own"]));
}

#[test]
fn the_seventeenth_material_of_a_page_of_sixteen_breaks_the_batch() -> Result<()> {
    let gpu = Gpu::new();
    let shader = gpu.shader(&[Pass::paint()]);
    let tiles = Vec::from_iter((0..17).map(|_| gpu.tile(0, &gpu.paint(&shader, 1.0))));
    let capture = capture_row(&gpu, None, &ALL);
    let BatchExplanation { cause, before, after, .. } = capture.explain_batch(1)?;
    assert_eq!((*cause, before.as_str(), after.as_str()), (BatchBreak::MaterialPage, "0", "1"));
    assert_eq!([15, 16].map(|at| capture.explain_renderer(None, 0, tiles[at], 0).unwrap().batch), [Some(0), Some(1)]);
    Ok(())
}

#[test]
fn a_batch_that_only_the_order_keeps_from_an_earlier_one_says_so() -> Result<()> {
    let gpu = Gpu::new();
    let [glass, smoke] =
        ["glass", "smoke"].map(|name| gpu.create_material(&gpu.shader(&[Pass::paint()]), name).unwrap());
    for (material, distance) in [(&glass, 9.0), (&smoke, 8.0), (&glass, 7.0)] {
        gpu.add(&gpu.quad, material, place(0, 0, distance));
    }
    let sorted = capture_row(&gpu, Some(SortingCriteria::TRANSPARENT), &ALL);
    assert_eq!(sorted.explain_batch(1)?.cause, BatchBreak::Shader);
    let BatchExplanation { cause, before, after, text, .. } = sorted.explain_batch(2)?;
    assert_eq!((*cause, before.as_str(), after.as_str()), (BatchBreak::SortOrder, "smoke", "glass"));
    assert!(text.contains("like batch 0"), "{text}");
    assert_fails(capture_row(&gpu, None, &ALL).explain_batch(2), Status::InvalidArgument, "has 2 batches");
    Ok(())
}
