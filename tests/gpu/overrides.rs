//! Override materials and render state blocks, on the GPU's path and the CPU's.

use scoria::*;

use crate::support::*;

const ALL: FilteringSettings = FilteringSettings { queues: i32::MIN..=i32::MAX, ..FilteringSettings::OPAQUE };

#[test]
fn an_override_material_draws_whatever_the_tags_and_queues_select_in_one_call() -> Result<()> {
    let gpu = Gpu::new();
    let other = Pass { tag: "Other", fragment: ("", "tint * 10"), ..Pass::paint() };
    let shaders = [gpu.shader(&[Pass::paint()]), gpu.shader(&[Pass::paint(), other]), gpu.shader(&[other])];
    for (column, (shader, queue)) in (0..).zip([(0, 2000), (1, 2100), (0, 3000), (2, 2400)]) {
        let material = gpu.paint(&shaders[shader], 1.0);
        gpu.set_material_queue(&material, queue)?;
        gpu.tile(column, &material);
    }
    // It is on a page and in a slot that no renderer's material has.
    let (spares, tags) = (Vec::from_iter((0..20).map(|number| gpu.paint(&shaders[1], number as f32))), [MAIN.into()]);
    let with = |tag: &str| DrawingSettings {
        override_material: Some((&spares[19], tag.into())),
        ..DrawingSettings::new(&tags)
    };
    assert_eq!(gpu.row_in_every_mode(4, &with("Other"), &ALL), [190.0, 190.0, 190.0, 0.0]);
    assert_eq!(gpu.row_in_every_mode(4, &with(MAIN), &FilteringSettings::OPAQUE), [19.0, 19.0, 0.0, 0.0]);
    assert_eq!(gpu.statistics().draw_calls, 1);
    assert_eq!(gpu.row(4), [1.0, 1.0, 1.0, 0.0]);

    let stranger = Gpu::new().material(Pass::paint());
    let foreign = DrawingSettings { override_material: Some((&stranger, MAIN.into())), ..with(MAIN) };
    for (drawing, status, cause) in
        [(with("Missing"), Status::InvalidCommand, "no pass \"Missing\""), (foreign, Status::InvalidHandle, "another")]
    {
        gpu.canvas(4, 1);
        gpu.draw_renderers(gpu.cull(&Camera::grid(4, 1).view())?, &drawing, &ALL)?;
        assert_fails(gpu.submit(), status, cause);
    }
    Ok(())
}

#[test]
fn each_part_of_a_state_block_replaces_that_part_alone() -> Result<()> {
    let gpu = Gpu::new();
    let (shader, tags) = (gpu.shader(&[Pass::paint()]), [MAIN.into()]);
    for (column, number, distance) in [(0, 1.0, 4.0), (0, 2.0, 8.0)] {
        gpu.add(&gpu.quad, &gpu.paint(&shader, number), place(column, 0, distance));
    }
    let inside_out = gpu.paint(&shader, 4.0);
    gpu.set_cull_mode(&inside_out, Some(CullMode::Front))?;
    gpu.tile(1, &inside_out);

    let none = RenderStateBlock::default();
    let adding =
        BlendState { color: Blend { dst: BlendFactor::One, ..Blend::OFF }, alpha: Blend::OFF, color_mask: 0xF };
    for (state, expected) in [
        (none, [1.0, 0.0]),
        (RenderStateBlock { depth: Some(DepthState::OFF), ..none }, [2.0, 0.0]),
        (RenderStateBlock { depth: Some(DepthState::OFF), blend: Some(adding), ..none }, [3.0, 0.0]),
        (RenderStateBlock { blend: Some(BlendState { color_mask: 0xE, ..adding }), ..none }, [0.0, 0.0]),
        (RenderStateBlock { cull: Some(CullMode::None), ..none }, [1.0, 4.0]),
        (RenderStateBlock { bias: Some(DepthBias { steps: 1.0, slope: 0.0 }), ..none }, [1.0, 0.0]),
    ] {
        let drawing = DrawingSettings { state, ..DrawingSettings::new(&tags) };
        assert_eq!(gpu.row_in_every_mode(2, &drawing, &ALL), expected, "{state:?}");
    }

    let results = gpu.cull(&Camera::grid(2, 1).view())?;
    for (state, cause) in [
        (RenderStateBlock { blend: Some(BlendState { color_mask: 16, ..adding }), ..none }, "colour mask"),
        (RenderStateBlock { bias: Some(DepthBias { steps: 0.0, slope: f32::NAN }), ..none }, "bias"),
    ] {
        let drawing = DrawingSettings { state, ..DrawingSettings::new(&tags) };
        assert_fails(gpu.draw_renderers(results, &drawing, &ALL), Status::InvalidArgument, cause);
    }
    Ok(())
}

#[test]
fn a_state_block_writes_and_tests_stencil_and_biases_depth() -> Result<()> {
    let gpu = Gpu::new();
    let (material, tags) = (gpu.material(Pass::show_level().on_meshes().additive()), [MAIN.into()]);
    (0..3).try_for_each(|column| gpu.set_layer(&[gpu.tile(column, &material)], column))?;
    let stencil = |test, pass, reference| {
        let face = StencilFace { test, pass, ..StencilFace::OFF };
        let stencil = StencilState { front: face, back: face, reference, read_mask: 0xFF, write_mask: 0xFF };
        RenderStateBlock { stencil: Some(stencil), ..RenderStateBlock::default() }
    };
    let bias = Some(DepthBias { steps: 100.0, slope: 0.0 });
    let (canvas, results) = (gpu.canvas(3, 1), gpu.cull(&Camera::grid(3, 1).view())?);
    for (level, layer_mask, state) in [
        (1.0, 0b001, stencil(StencilTest::Always, StencilOp::Replace, 5)),
        (1.0, 0b010, stencil(StencilTest::Always, StencilOp::Replace, 6)),
        (10.0, 0b111, stencil(StencilTest::Equal, StencilOp::Keep, 6)),
        // It lies behind wherever something was drawn.
        (100.0, 0b111, RenderStateBlock { bias, ..RenderStateBlock::default() }),
    ] {
        gpu.record(|cmd| cmd.set_global("_Level", level));
        let drawing = DrawingSettings { state, ..DrawingSettings::new(&tags) };
        gpu.draw_renderers(results, &drawing, &FilteringSettings { layer_mask, ..ALL })?;
    }
    assert_eq!(gpu.finish(canvas).reds(), [1.0, 11.0, 100.0]);
    Ok(())
}

#[test]
fn an_equal_pass_still_draws_what_a_narrower_pre_z_left_out() -> Result<()> {
    let gpu = Gpu::new();
    let state = RenderState { depth: DepthState::EQUAL, ..RenderState::default() };
    let shader = gpu.shader(&[Pass { tag: "Depth", ..Pass::depth_only() }, Pass { state, ..Pass::paint() }]);
    let material = gpu.paint(&shader, 1.0);
    let tiles = [0, 1].map(|column| gpu.tile(column, &material));
    gpu.set_rendering_layers(&tiles[1..], 2)?;
    gpu.set_shadow_casting(&tiles[1..], ShadowCasting::Off)?;
    for filter in
        [FilteringSettings { rendering_layer_mask: 1, ..ALL }, FilteringSettings { shadow_casters: true, ..ALL }]
    {
        let (canvas, results) = (gpu.canvas(2, 1), gpu.cull(&Camera::grid(2, 1).view())?);
        gpu.draw_renderers(results, &DrawingSettings::new(&["Depth".into()]), &filter)?;
        gpu.draw_renderers(results, &DrawingSettings::new(&[MAIN.into()]), &ALL)?;
        assert_eq!(gpu.finish(canvas).reds(), [1.0, 1.0], "{filter:?}");
    }
    Ok(())
}
