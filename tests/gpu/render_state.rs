//! Depth tests, stencil, culling of faces, blending, the colour mask and bias.

use scoria::glam::{Mat4, Vec4};
use scoria::*;

use crate::support::*;

fn paint_with(state: RenderState) -> Pass<'static> {
    Pass { state, ..Pass::paint() }
}

fn cover_with(state: RenderState) -> Pass<'static> {
    Pass { state: RenderState { depth: DepthState::OFF, ..state }, ..Pass::fullscreen("", "tint") }
}

/// The square seen from behind.
fn turned_over() -> Mat4 {
    mirror() * Mat4::from_scale([1.0, 1.0, -1.0].into())
}

#[test]
fn each_depth_test_means_what_it_says_as_an_override() -> Result<()> {
    use DepthTest::*;
    let gpu = Gpu::new();
    let material = gpu.material(paint_with(RenderState { depth: DepthState::OFF, ..RenderState::default() }));
    for (column, distance) in [(0, 4.0), (1, 8.0), (2, 12.0)] {
        gpu.add(&gpu.quad, &material, place(column, 0, distance));
    }
    let (color, depth) =
        (gpu.target("colour", 3, 1, Format::R8), Target::from(&gpu.target("depth", 3, 1, Format::Depth)));
    // Whether the nearer, the equal and the farther tile passes.
    let tests = [(Never, 0b000), (Farther, 0b001), (Equal, 0b010), (FartherOrEqual, 0b011)];
    let opposites = [(Always, 0b111), (NearerOrEqual, 0b110), (NotEqual, 0b101), (Nearer, 0b100)];
    for ((test, passes), write) in tests.into_iter().chain(opposites).flat_map(|case| [(case, false), (case, true)]) {
        let clear = Clear { depth: Some(0.5), ..Clear::all([0.0; 4]) };
        gpu.record(|cmd| cmd.set_targets(&[(&color).into()], Some(&depth)).clear(clear));
        let (tags, state) =
            ([MAIN.into()], RenderStateBlock { depth: Some(DepthState { test, write }), ..Default::default() });
        let drawing = DrawingSettings { state, ..DrawingSettings::new(&tags) };
        gpu.draw_renderers(gpu.cull(&Camera::grid(3, 1).view())?, &drawing, &FilteringSettings::default())?;
        let drawn = [2, 1, 0].map(|bit| (passes >> bit & 1) as f32);
        assert_eq!(gpu.finish(&color).reds(), drawn, "{test:?}");
        let step = if write { 0.25 } else { 0.0 };
        assert_eq!(gpu.finish(&depth).reds(), [0.5 + drawn[0] * step, 0.5, 0.5 - drawn[2] * step], "{test:?}");
    }
    Ok(())
}

#[test]
fn a_material_s_cull_mode_replaces_its_pass_s() -> Result<()> {
    let gpu = Gpu::new();
    let material = gpu.material(paint_with(RenderState { cull: CullMode::Front, ..RenderState::default() }));
    gpu.tile(0, &material);
    gpu.add(&gpu.quad, &material, place(1, 0, 8.0) * turned_over());
    for (mode, expected) in [(Some(CullMode::None), [1.0, 1.0]), (Some(CullMode::Back), [1.0, 0.0]), (None, [0.0, 1.0])]
    {
        gpu.set_cull_mode(&material, mode)?;
        assert_eq!(gpu.row(2), expected, "{mode:?}");
    }
    Ok(())
}

/// Draws `fragment` over a target cleared to `stored`.
fn draw_over(gpu: &Gpu, state: RenderState, fragment: Vec4, stored: Vec4) -> [f32; 4] {
    let (material, canvas) = (gpu.material(cover_with(state)), gpu.canvas(1, 1));
    gpu.set_value(&material, "_Color", fragment).unwrap();
    gpu.record(|cmd| cmd.clear(Clear::color(stored.into())).draw_fullscreen(&material, MAIN));
    gpu.finish(canvas).texels[0].into()
}

#[test]
fn blending_follows_its_equation_for_colour_and_for_alpha() {
    use BlendFactor::*;
    let gpu = Gpu::new();
    let (s, d) = (Vec4::new(0.9, 0.2, 0.5, 0.3), Vec4::new(0.1, 0.7, 0.4, 0.8));
    let blend = |src, dst, op| Blend { src, dst, op };
    let cases = [
        (blend(SrcAlpha, OneMinusSrcAlpha, BlendOp::Add), s * s.w + d * (1.0 - s.w)),
        (blend(DstColor, OneMinusSrcColor, BlendOp::Subtract), s * d - d * (1.0 - s)),
        (blend(OneMinusDstColor, SrcColor, BlendOp::ReverseSubtract), d * s - s * (1.0 - d)),
        (blend(OneMinusDstAlpha, DstAlpha, BlendOp::Add), s * (1.0 - d.w) + d * d.w),
        (blend(Zero, Zero, BlendOp::Min), s.min(d)),
        (Blend::OFF, s),
        (blend(One, Zero, BlendOp::Max), s.max(d)),
    ];
    for (&(color_blend, color), &(alpha_blend, alpha)) in cases.iter().zip(cases.iter().cycle().skip(1)) {
        let blend = BlendState { color: color_blend, alpha: alpha_blend, ..BlendState::default() };
        let actual = draw_over(&gpu, RenderState { blend, ..RenderState::default() }, s, d);
        assert_near(actual, color.with_w(alpha.w).to_array(), 1e-6, &format!("{blend:?}"));
    }
}

#[test]
fn the_colour_mask_keeps_the_other_channels() {
    let gpu = Gpu::new();
    for color_mask in [0, 1, 2, 4, 8, 0b1011] {
        let blend = BlendState { color_mask, ..BlendState::default() };
        let actual = draw_over(&gpu, RenderState { blend, ..RenderState::default() }, Vec4::ONE, Vec4::ZERO);
        assert_eq!(actual, [0, 1, 2, 3].map(|channel| (color_mask >> channel & 1) as f32));
    }
}

fn stencil(face: StencilFace, reference: u32) -> StencilState {
    StencilState { front: face, back: face, reference, ..RenderState::default().stencil }
}

/// Draws everything over a stencil of `stored` and a depth of 0.4, and works out the stencil that this leaves.
fn stencil_after_drawing(gpu: &Gpu, probes: &[Material], stored: u8, count: u32) -> Vec<f32> {
    let canvas = gpu.canvas(count, 1);
    gpu.record(|cmd| cmd.clear(Clear { color: None, depth: Some(0.4), stencil: Some(stored) }));
    gpu.draw_all(&Camera::grid(count, 1));
    gpu.record(|cmd| probes.iter().fold(cmd.clear(Clear::color([0.0; 4])), |cmd, bit| cmd.draw_fullscreen(bit, MAIN)));
    gpu.finish(canvas).reds()
}

/// Materials that each add the value of one stencil bit where it is set.
fn stencil_probes(gpu: &Gpu) -> [Material; 8] {
    [1, 2, 4, 8, 16, 32, 64, 128].map(|read_mask| {
        let stencil =
            StencilState { read_mask, ..stencil(StencilFace { test: StencilTest::Equal, ..StencilFace::OFF }, 255) };
        gpu.paint(
            &gpu.shader(&[cover_with(RenderState { stencil, ..RenderState::default() }).additive()]),
            read_mask as f32,
        )
    })
}

fn add_stencilled(gpu: &Gpu, stencil: StencilState, transforms: &[Mat4]) {
    let material = gpu.material(paint_with(RenderState { stencil, cull: CullMode::None, ..RenderState::default() }));
    transforms.iter().for_each(|&transform| _ = gpu.add(&gpu.quad, &material, transform));
}

#[test]
fn each_stencil_operation_gives_its_value() {
    use StencilOp::*;
    let gpu = Gpu::new();
    let operations = [Keep, Zero, Replace, IncrementClamp, DecrementClamp, Invert, IncrementWrap, DecrementWrap];
    for (column, pass) in (0..).zip(operations) {
        add_stencilled(&gpu, stencil(StencilFace { pass, ..StencilFace::OFF }, 0x142), &[place(column, 0, 8.0)]);
    }
    let probes = stencil_probes(&gpu);
    for old in [0u8, 7, 255] {
        let new = [
            old,
            0,
            0x42,
            old.saturating_add(1),
            old.saturating_sub(1),
            !old,
            old.wrapping_add(1),
            old.wrapping_sub(1),
        ];
        assert_eq!(stencil_after_drawing(&gpu, &probes, old, 8), new.map(f32::from));
    }
}

#[test]
fn each_stencil_test_compares_the_reference_with_the_stored_value() {
    use StencilTest::*;
    let gpu = Gpu::new();
    for (column, test) in (0..).zip([Never, Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual, Always]) {
        let face = StencilFace { test, pass: StencilOp::Zero, ..StencilFace::OFF };
        add_stencilled(&gpu, stencil(face, 5), &[place(column, 0, 8.0)]);
    }
    let probes = stencil_probes(&gpu);
    for old in [4u8, 5, 6] {
        let passes = [false, 5 < old, 5 == old, 5 <= old, 5 > old, 5 != old, 5 >= old, true];
        assert_eq!(
            stencil_after_drawing(&gpu, &probes, old, 8),
            passes.map(|passes| if passes { 0.0 } else { old.into() })
        );
    }
}

#[test]
fn stencil_tells_faces_and_outcomes_apart_and_obeys_its_write_mask() {
    use StencilOp::*;
    let gpu = Gpu::new();
    let front = StencilFace { test: StencilTest::Always, pass: IncrementClamp, fail: Zero, depth_fail: DecrementClamp };
    let back = StencilFace { test: StencilTest::Never, fail: Invert, ..front };
    let transforms =
        [place(0, 0, 8.0), place(1, 0, 8.0) * mirror(), place(2, 0, 12.0), place(3, 0, 8.0) * turned_over()];
    add_stencilled(&gpu, StencilState { back, write_mask: 0x0F, ..stencil(front, 0) }, &transforms);
    assert_eq!(stencil_after_drawing(&gpu, &stencil_probes(&gpu), 0x24, 4), [0x25u8, 0x25, 0x23, 0x2B].map(f32::from));
}

#[test]
fn positive_bias_moves_depth_away_from_the_camera() {
    let gpu = Gpu::new();
    let mut tilt = Mat4::IDENTITY;
    tilt.x_axis.z = -1.0;
    let cases = [(0.0, 0.0), (4096.0, 0.0), (-4096.0, 0.0), (0.0, 2.0)];
    for (column, (steps, slope)) in (0..).zip(cases) {
        let state = RenderState { bias: DepthBias { steps, slope }, ..RenderState::default() };
        let material = gpu.material(Pass { state, ..Pass::depth_only() });
        gpu.add(&gpu.quad, &material, place(column, 0, 3.5) * tilt);
    }
    let depth = Target::from(&gpu.target("depth", 4, 1, Format::Depth));
    gpu.record(|cmd| cmd.set_targets(&[], Some(&depth)));
    gpu.draw_all(&Camera::grid(4, 1));
    // A float near 0.75 has steps of 2^-24, and depth changes by 1/16 across a pixel.
    let expected = cases.map(|(steps, slopes)| 0.75 - steps / 16_777_216.0 - slopes / 16.0);
    assert_near(gpu.finish(depth).reds(), expected, 2e-5, "depth");
}

#[test]
fn channels_that_a_shader_does_not_write_keep_their_contents() -> Result<()> {
    let gpu = Gpu::new();
    let fragment =
        compile("glsl", "frag", "#version 450\nlayout(location = 0) out vec2 two; void main() { two = vec2(5); }");
    let material =
        gpu.create_material(&gpu.whole_shader("void main() { scoria_fullscreen(); }", &fragment, &[]), "")?;
    let canvas = gpu.canvas(1, 1);
    gpu.record(|cmd| cmd.clear(Clear::color([1.0, 2.0, 3.0, 4.0])).draw_fullscreen(&material, MAIN));
    assert_eq!(gpu.finish(canvas).texels[0].to_array(), [5.0, 5.0, 3.0, 4.0]);
    Ok(())
}
