//! Pre-Z saves shading and never changes the image.

use scoria::glam::{Mat4, Vec3, vec3};
use scoria::*;

use crate::reference::World;
use crate::support::*;

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const GREEN: [f32; 4] = [0.0, 1.0, 0.0, 1.0];

#[test]
fn the_gbuffer_is_identical_with_pre_z_without_it_and_with_the_override() {
    let gpu = Gpu::new();
    let mut world = World::new(&gpu, 50, 30, 300);
    for _ in 0..4 {
        let shot = world.random_shot();
        let [with, without, overridden] = DepthMode::ALL.map(|mode| gpu.gbuffer(Shot { mode, ..shot.clone() }));
        assert!(with.covered_pixels() > 500);
        assert!(with == without && with == overridden, "{shot:?}");
    }
}

#[test]
fn a_cut_out_shows_what_is_behind_it_with_and_without_pre_z() -> Result<()> {
    let gpu = Gpu::new();
    let (fence, wall) = (gpu.standard(RED), gpu.standard(GREEN));
    let texels = [255, 0, 110, 90].map(|alpha| [255, 255, 255, alpha]);
    let map = gpu.create_texture(&flat_texture(Format::Rgba8, 4, 1, texels.as_flattened()))?;
    gpu.set_texture(&fence, "_BaseMap", &map, Some(Sampler::new(Filter::Nearest, Wrap::Clamp)))?;
    gpu.set_value(&fence, "_Cutoff", 0.4)?;
    let mesh = gpu.quad_with(&[attribute(Semantic::Uv0, &QUAD)]);
    gpu.add(&mesh, &fence, place(0, 0, 4.0) * Mat4::from_scale(vec3(4.0, 1.0, 1.0)));
    gpu.add(&mesh, &wall, place(0, 0, 8.0) * Mat4::from_scale(vec3(3.0, 1.0, 1.0)));

    let cut = ([RED, GREEN, RED, [0.0; 4]], [0.75, 0.5, 0.75, 0.0]);
    for (enabled, (albedo, depth)) in [(true, cut), (false, ([RED; 4], [0.75; 4]))] {
        gpu.set_keyword(&fence, "_ALPHATEST_ON", enabled)?;
        for (mode, queue) in DepthMode::ALL.into_iter().flat_map(|mode| [(mode, 1000), (mode, 2450)]) {
            gpu.set_material_queue(&fence, queue)?;
            let gbuffer = gpu.gbuffer(Shot { mode, ..Camera::grid(4, 1).into() });
            assert_eq!(gbuffer.albedo.texels, albedo.map(Into::into), "{mode:?}, queue {queue}");
            assert_eq!(gbuffer.depth.reds(), depth, "{mode:?}, queue {queue}");
        }
    }
    Ok(())
}

#[test]
fn with_pre_z_each_covered_pixel_is_shaded_once() -> Result<()> {
    let gpu = Gpu::new();
    if !gpu.counts_fragments_or_skips() {
        return Ok(());
    }
    // From back to front, the worst order. Each is one triangle, so that no pixel lies on an edge of two.
    let corners = [attribute(Semantic::Position, &[[0.0, 1.0, 0.0], [0.0, -40.3, 0.0], [41.3, 1.0, 0.0]])];
    let triangle = gpu.create_mesh(&MeshDesc { vertex_count: 3, attributes: &corners, ..MeshDesc::default() })?;
    let material = gpu.standard(RED);
    for layer in 0..6 {
        gpu.add(&triangle, &material, place(3 * layer, 2 * layer, 12.0 - layer as f32));
    }
    let [(with, covered), (without, _)] = [DepthMode::PreZ, DepthMode::NoPreZ].map(|mode| {
        let mut count = None;
        let shot = Shot { mode, ..Camera::grid(64, 64).into() };
        let readbacks = gpu.request_gbuffer(&shot, || count = Some(gpu.request_fragment_count().unwrap()));
        gpu.send();
        (gpu.fragments(&count.unwrap()), gpu.receive_gbuffer(&readbacks).covered_pixels() as u64)
    });
    assert!(covered > 1000 && without > 2 * covered, "{without} fragments for {covered} pixels");
    let most = if gpu.counts_fragments_exactly_or_skips() { covered } else { without };
    assert!((covered..=most).contains(&with), "{with} fragments for {covered} pixels");
    Ok(())
}

/// A shader whose main pass tests Equal, with or without a depth pass.
fn equal_shader(gpu: &Gpu, has_depth_pass: bool) -> Shader {
    let main = Pass { state: RenderState { depth: DepthState::EQUAL, ..RenderState::default() }, ..Pass::paint() };
    let depth = Pass { tag: "DepthOnly", ..Pass::depth_only() };
    gpu.shader(&[main, depth][..1 + usize::from(has_depth_pass)])
}

/// Draws Pre-Z with `filter`, runs `between`, and draws the main pass of everything.
fn row_after_pre_z(gpu: &Gpu, filter: &FilteringSettings, between: impl FnOnce()) -> Result<Vec<f32>> {
    let (canvas, results) = (gpu.canvas(3, 1), gpu.cull(&Camera::grid(3, 1).view())?);
    gpu.draw_renderers(results, &DrawingSettings::new(&["DepthOnly".into()]), filter)?;
    between();
    gpu.draw_renderers(results, &DrawingSettings::new(&[MAIN.into()]), &FilteringSettings::default())?;
    Ok(gpu.finish(canvas).reds())
}

#[test]
fn a_shader_with_an_equal_pass_and_no_depth_pass_is_drawn_and_hidden_like_any_other() -> Result<()> {
    let gpu = Gpu::new();
    let (whole, equal_only) = (gpu.paint(&equal_shader(&gpu, true), 1.0), gpu.paint(&equal_shader(&gpu, false), 2.0));
    for (column, distance) in [(0, 4.0), (1, 12.0)] {
        gpu.add(&gpu.quad, &whole, place(column, 0, distance));
    }
    (0..3).for_each(|column| _ = gpu.tile(column, &equal_only));
    assert_eq!(row_after_pre_z(&gpu, &FilteringSettings::default(), || ())?, [1.0, 2.0, 2.0]);
    Ok(())
}

#[test]
fn a_pass_that_wrote_the_depth_of_other_surfaces_does_not_count_as_pre_z() -> Result<()> {
    let main = Pass { state: RenderState { depth: DepthState::EQUAL, ..RenderState::default() }, ..Pass::paint() };
    let with = |state| Pass { tag: "DepthOnly", state, ..Pass::depth_only() };
    let hull = (Pass::paint().vertex.0, "gl_Position = scoria_object_to_clip(position - vec3(0, 0, 1));");
    for other in [
        with(RenderState { cull: CullMode::Front, ..RenderState::default() }),
        with(RenderState { bias: DepthBias { steps: 100.0, slope: 0.0 }, ..RenderState::default() }),
        Pass { tag: "DepthOnly", vertex: hull, fragment: ("", "9.0"), ..Pass::paint() },
    ] {
        let gpu = Gpu::new();
        gpu.tile(1, &gpu.paint(&gpu.shader(&[main, other]), 2.0));
        let [color, depth] = color_and_depth(&gpu, |results| draw_tags(&gpu, results, &["DepthOnly", MAIN]))?;
        assert_eq!(color, [0.0, 2.0, 0.0]);
        assert_near(depth, vec![0.0, 0.5, 0.0], 1e-3, "the depth");
    }
    Ok(())
}

#[test]
fn objects_that_pre_z_left_out_or_whose_depth_was_cleared_are_still_drawn() -> Result<()> {
    let gpu = Gpu::new();
    let shader = equal_shader(&gpu, true);
    let materials = [1.0, 2.0, 3.0].map(|number| gpu.paint(&shader, number));
    let tiles = [0, 1, 2].map(|column| gpu.tile(column, &materials[column as usize]));
    gpu.set_layer(&tiles[1..2], 5)?;
    gpu.set_material_queue(&materials[2], 3000)?;
    let all = FilteringSettings::default();
    for filter in [FilteringSettings::OPAQUE, FilteringSettings { layer_mask: 1, ..all.clone() }] {
        assert_eq!(row_after_pre_z(&gpu, &filter, || ())?, [1.0, 2.0, 3.0], "{filter:?}");
    }
    assert_eq!(row_after_pre_z(&gpu, &all, || gpu.record(|cmd| cmd.clear(Clear::DEPTH)))?, [1.0, 2.0, 3.0]);
    Ok(())
}

/// Many renderers at one depth in each of 8 pixels, and the transform of each.
fn coplanar_scene(gpu: &Gpu) -> (Material, Vec<Renderer>, impl Fn(u32) -> Mat4 + Sync) {
    // Every renderer shares one bucket, and is told from the others by its height.
    let vertex =
        (Pass::paint().vertex.0, "gl_Position = scoria_object_to_clip(position); value = scoria_object_rows()[1];");
    let material = gpu.material(Pass { vertex, fragment: ("", "round(value.y)"), ..Pass::paint() });
    let transform = |number: u32| place(number % 8, 0, 8.0) * Mat4::from_scale(Vec3::ONE.with_y(1.0 + number as f32));
    let renderers = (0..2000).map(|number| gpu.add(&gpu.quad, &material, transform(number))).collect();
    (material, renderers, transform)
}

/// Each count of threads, the host's and lavapipe's, runs in a process of its own.
#[test]
fn objects_at_equal_depth_have_the_same_winner_with_any_number_of_threads() {
    const NAME: &str = "pre_z::objects_at_equal_depth_have_the_same_winner_with_any_number_of_threads";
    if let Ok(threads) = std::env::var("SCORIA_TEST_THREADS").map(|count| count.parse::<usize>().unwrap()) {
        let gpu = Gpu::new();
        let (context, (_, renderers, transform)) = (&*gpu, coplanar_scene(&gpu));
        gpu.send();
        let move_share = |first| {
            let mut share = (0..).zip(&renderers).skip(first).step_by(threads);
            share.try_for_each(|(number, &renderer)| context.set_transform(renderer, transform(number))).unwrap();
        };
        std::thread::scope(|scope| (0..threads).for_each(|first| drop(scope.spawn(move || move_share(first)))));
        return println!("winners: {:?}", gpu.row(8));
    }
    let [one, several] = ["1", "7"].map(|threads| {
        let mut test = std::process::Command::new(std::env::current_exe().unwrap());
        test.args([NAME, "--exact", "--nocapture"])
            .envs([("SCORIA_TEST_THREADS", threads), ("LP_NUM_THREADS", threads)]);
        let output = test.output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().split("winners: ").nth(1).unwrap().lines().next().unwrap().to_owned()
    });
    assert_eq!(one, several);
}

#[test]
fn objects_at_equal_depth_have_the_same_winner_in_every_frame() -> Result<()> {
    let (gpu, mut rng) = (Gpu::new(), fastrand::Rng::with_seed(2));
    let (material, renderers, transform) = coplanar_scene(&gpu);
    let first = gpu.row(8);
    assert!(first.iter().all(|&height| height >= 1.0));
    for frame in 0..12 {
        let (number, bystander) = (rng.u32(..2000), gpu.tile(100, &material));
        gpu.set_transform(renderers[number as usize], transform(number))?;
        if frame % 2 == 0 {
            gpu.destroy_renderers(&[bystander])?;
        }
        assert_eq!(gpu.row(8), first, "frame {frame}");
    }
    Ok(())
}

/// Each pass drops the pixels whose column, modulo 4, is below the object's `_Number`. `Main` draws that number.
fn dissolving_shader(gpu: &Gpu) -> Result<Shader> {
    let vertex = "#version 450\n#include \"scoria_vertex.glsl\"
        SCORIA_POSITION in vec3 position; layout(location = 0) flat out uint instance;
        void main() { gl_Position = scoria_object_to_clip(position); instance = scoria_instance; }";
    let fragment = |output: &str, result: &str| {
        let source = format!(
            "#version 450\n#include \"scoria.glsl\"\n{}
            layout(location = 0) flat in uint instance; {output}
            void main() {{
                float n = scoria_get_Number(instance);
                if (int(gl_FragCoord.x) % 4 < n) discard;
                {result}
            }}",
            selecting("Numbered", numbered())
        );
        compile("glsl", "frag", &source)
    };
    let vertex = &compile("glsl", "vert", vertex);
    let fragments = [fragment("", ""), fragment("layout(location = 0) out vec4 color;", "color = vec4(10 + n);")];
    let [depth, color] =
        fragments.each_ref().map(|code| [VariantDesc { vertex, fragment: Some(code), ..Default::default() }]);
    let equal = RenderState { depth: DepthState { test: DepthTest::Equal, write: false }, ..RenderState::default() };
    let passes = [("DepthOnly", &depth), ("ShadowCaster", &depth), (MAIN, &color)].map(|(tag, variants)| PassDesc {
        tag: tag.into(),
        state: if tag == MAIN { equal } else { RenderState::default() },
        variants,
    });
    gpu.create_shader(&ShaderDesc { passes: &passes, ..ShaderDesc::default() })
}

#[test]
fn a_per_object_dissolve_shows_what_is_behind_it_alike_in_depth_shadow_and_colour() -> Result<()> {
    let (gpu, camera) = (Gpu::new(), Camera::grid(8, 1));
    let material = gpu.create_material(&dissolving_shader(&gpu)?, "ghost")?;
    let strips = [(0, 4.0, 4.0), (4, 4.0, 4.0), (0, 8.0, 8.0)].map(|(column, width, distance)| {
        gpu.add(&gpu.quad, &material, place(column, 0, distance) * Mat4::from_scale(vec3(width, 1.0, 1.0)))
    });
    let (blocks, depth) = (gpu.bind_blocks(&strips, numbered())?, gpu.target("depth", 8, 1, Format::Depth));
    gpu.set_static(&strips, true)?;
    gpu.set_static_batching(Some(16.0))?;
    for (mode, [left, right]) in MODES.into_iter().zip([[1.0, 3.0], [4.0, 2.0], [2.0, 1.0]]) {
        gpu.set_batching_mode(mode)?;
        gpu.set_object_values(&blocks, "_Number", &[left, right, 0.0f32])?;
        let shown = (0..8).map(|column| Some([left, right][column / 4]).filter(|&least| (column % 4) as f32 >= least));
        let (colors, depths): (Vec<_>, Vec<_>) =
            shown.map(|near| near.map_or((10.0, 0.5), |n| (10.0 + n, 0.75))).unzip();
        for tag in ["ShadowCaster", "DepthOnly"] {
            gpu.record(|cmd| cmd.set_targets(&[], Some(&(&depth).into())).clear(Clear::DEPTH));
            gpu.draw(&camera, &[tag], &FilteringSettings::default());
            assert_eq!(gpu.finish(&depth).reds(), depths, "{tag}, {mode:?}");
        }
        let canvas = gpu.target("colour", 8, 1, Format::R32f);
        gpu.record(|cmd| cmd.set_targets(&[], Some(&(&depth).into())).clear(Clear::DEPTH));
        let (results, all) = (gpu.cull(&camera.view())?, FilteringSettings::default());
        gpu.draw_renderers(results, &DrawingSettings::new(&["DepthOnly".into()]), &all)?;
        gpu.record(|cmd| cmd.set_targets(&[(&canvas).into()], Some(&(&depth).into())));
        gpu.draw_renderers(results, &DrawingSettings::new(&[MAIN.into()]), &all)?;
        assert_eq!(gpu.finish(&canvas).reds(), colors, "{mode:?}");
    }
    Ok(())
}

/// Its depth pass leaves a hole in the second column. Its Equal pass has none.
fn fence(gpu: &Gpu) -> Material {
    fence_at(gpu, "position")
}

/// The same, with an expression for its vertices. It may read the material's `_Slide`.
fn fence_at(gpu: &Gpu, position: &str) -> Material {
    let material = "struct Material { float _Slide; }; SCORIA_MATERIAL(Material, 16);";
    let source = format!(
        "#version 450\n#include \"scoria_vertex.glsl\"\n{material}
        SCORIA_POSITION in vec3 position; void main() {{ gl_Position = scoria_object_to_clip({position}); }}"
    );
    let vertex = compile("glsl", "vert", &source);
    let hole = compile("glsl", "frag", "#version 450\nvoid main() { if (int(gl_FragCoord.x) == 1) discard; }");
    let one = compile("glsl", "frag", "#version 450\nlayout(location = 0) out float red;\nvoid main() { red = 1; }");
    let [depth, main] =
        [&hole, &one].map(|code| [VariantDesc { vertex: &vertex, fragment: Some(code), ..Default::default() }]);
    let equal = RenderState { depth: DepthState::EQUAL, ..RenderState::default() };
    let passes = &[
        PassDesc { tag: "DepthOnly".into(), state: RenderState::default(), variants: &depth },
        PassDesc { tag: MAIN.into(), state: equal, variants: &main },
    ];
    gpu.create_material(&gpu.create_shader(&ShaderDesc { passes, ..ShaderDesc::default() }).unwrap(), "fence").unwrap()
}

/// The colour and the depth of three tiles, after `draw`.
fn color_and_depth(gpu: &Gpu, draw: impl FnOnce(CullingResults) -> Result<()>) -> Result<[Vec<f32>; 2]> {
    in_submits(gpu, [draw])
}

/// The same, after a submit for each of `draws`.
fn in_submits<const N: usize>(
    gpu: &Gpu,
    draws: [impl FnOnce(CullingResults) -> Result<()>; N],
) -> Result<[Vec<f32>; 2]> {
    let (color, depth) = (gpu.target("colour", 3, 1, Format::R32f), gpu.target("depth", 3, 1, Format::DepthStencil));
    for draw in draws {
        gpu.record(|cmd| cmd.set_targets(&[(&color).into()], Some(&(&depth).into())));
        draw(gpu.cull(&Camera::grid(3, 1).view())?)?;
        gpu.send();
    }
    Ok([gpu.finish(&color).reds(), gpu.finish(&depth).reds().iter().map(|depth| (depth * 1e4).round() / 1e4).collect()])
}

/// Draws all renderers with each tag in turn.
fn draw_tags(gpu: &Gpu, results: CullingResults, tags: &[&str]) -> Result<()> {
    let all = FilteringSettings::default();
    tags.iter().try_for_each(|&tag| gpu.draw_renderers(results, &DrawingSettings::new(&[tag.into()]), &all))
}

/// Covers all three tiles.
fn wide() -> Mat4 {
    place(0, 0, 8.0) * Mat4::from_scale(Vec3::ONE.with_x(3.0))
}

#[test]
fn an_equal_pass_leaves_the_holes_of_pre_z_open() -> Result<()> {
    let (gpu, all) = (Gpu::new(), FilteringSettings::default());
    let (material, marker) = (fence(&gpu), gpu.paint(&equal_shader(&gpu, false), 1.0));
    let tiles = [0, 1, 2].map(|column| gpu.tile(column, &material));
    let (depth_tag, main_tag) = (["DepthOnly".into()], [MAIN.into()]);
    let (pre_z, main) = (DrawingSettings::new(&depth_tag), DrawingSettings::new(&main_tag));
    let marked = DrawingSettings { override_material: Some((&marker, MAIN.into())), ..DrawingSettings::new(&main_tag) };
    let open = [[1.0, 0.0, 1.0], [0.5, 0.0, 0.5]];
    for (mode, drawing) in MODES.into_iter().flat_map(|mode| [(mode, &main), (mode, &marked)]) {
        gpu.set_batching_mode(mode)?;
        let after_another_cull_and_a_scissor = color_and_depth(&gpu, |results| {
            gpu.draw_renderers(results, &pre_z, &all)?;
            gpu.record(|cmd| cmd.set_scissor(rect(0, 0, 2, 1)));
            gpu.draw_renderers(gpu.cull(&Camera::grid(3, 1).view())?, drawing, &all)
        })?;
        assert_eq!(after_another_cull_and_a_scissor, [[1.0, 0.0, 0.0], open[1]], "{mode:?}");

        gpu.set_layer(&tiles[2..], 4)?;
        let after_fewer_layers = color_and_depth(&gpu, |results| {
            gpu.draw_renderers(results, &pre_z, &FilteringSettings { layer_mask: 1, ..all.clone() })?;
            gpu.draw_renderers(results, drawing, &all)
        })?;
        assert_eq!(after_fewer_layers, open, "{mode:?}");
    }

    let overridden = DrawingSettings { override_material: Some((&material, depth_tag[0])), ..pre_z };
    let after_an_override = color_and_depth(&gpu, |results| {
        gpu.draw_renderers(results, &overridden, &all)?;
        gpu.draw_renderers(results, &main, &all)
    })?;
    assert_eq!(after_an_override, [[1.0; 3], open[1]]);
    Ok(())
}

#[test]
fn a_single_equal_draw_covers_just_what_its_pre_z_did() -> Result<()> {
    let gpu = Gpu::new();
    let (material, marker) = (fence(&gpu), gpu.paint(&equal_shader(&gpu, false), 1.0));
    let sliding = fence_at(&gpu, "position + vec3(0, 0, scoria_material(scoria_instance)._Slide)");
    let triangle = fence_at(&gpu, "vec3(2 * (gl_VertexIndex & 1), gl_VertexIndex & 2, 0)");
    let values = [("_Slide".into(), Value::Float(0.0))];
    let counts = gpu.create_buffer("counts", 20, [6u32, 1, 0, 0, 0].map(u32::to_ne_bytes).as_flattened())?;
    let [pre_z, main] = ["DepthOnly", MAIN].map(|tag| DrawDesc::new(&material, tag, wide()));
    let both = [pre_z, main];
    for (case, draws) in [
        ("plain", both),
        ("a marker", [pre_z, DrawDesc { material: &marker, ..main }]),
        ("values in one pass", [pre_z, DrawDesc { values: &values, ..main }]),
        ("values that place it", both.map(|draw| DrawDesc { material: &sliding, values: &values, ..draw })),
        ("indirect", both.map(|draw| DrawDesc { arguments: Some((&counts, 0)), ..draw })),
        ("procedural", both.map(|draw| DrawDesc { material: &triangle, ..draw })),
    ] {
        let shown = color_and_depth(&gpu, |_| {
            for draw in &draws {
                gpu.record(|cmd| match case {
                    "procedural" => cmd.draw_procedural(Topology::Triangles, 3, draw),
                    _ => cmd.draw_mesh(&gpu.quad, 0, draw),
                });
            }
            Ok(())
        })?;
        assert_eq!(shown, [[1.0, 0.0, 1.0], [0.5, 0.0, 0.5]], "{case}");
    }
    Ok(())
}

#[test]
fn a_single_equal_draw_that_moves_its_vertices_is_drawn() -> Result<()> {
    let gpu = Gpu::new();
    let (solid, moved) = (gpu.paint(&equal_shader(&gpu, true), 2.0), fence_at(&gpu, "position + vec3(0, 0, 1)"));
    let sliding = fence_at(&gpu, "position + vec3(0, 0, scoria_material(scoria_instance)._Slide)");
    let values = [("_Slide".into(), Value::Float(1.0))];
    for (first, second, values) in [(&solid, &moved, &[][..]), (&sliding, &sliding, &values[..])] {
        let [color, _] = color_and_depth(&gpu, |_| {
            gpu.record(|cmd| cmd.draw_mesh(&gpu.quad, 0, &DrawDesc::new(first, "DepthOnly", wide())));
            gpu.record(|cmd| cmd.draw_mesh(&gpu.quad, 0, &DrawDesc { values, ..DrawDesc::new(second, MAIN, wide()) }));
            Ok(())
        })?;
        assert_eq!(color, [1.0; 3]);
    }
    Ok(())
}

#[test]
fn holes_stay_open_where_pre_z_may_have_left_out_other_objects() -> Result<()> {
    let (gpu, open) = (Gpu::new(), [0.5, 0.0, 0.5]);
    let (material, marker) = (fence(&gpu), gpu.paint(&equal_shader(&gpu, false), 1.0));
    gpu.add(&gpu.quad, &material, wide());

    let tagged = |tag| {
        let gpu = &gpu;
        move |results| draw_tags(gpu, results, &[tag])
    };
    assert_eq!(in_submits(&gpu, ["DepthOnly", MAIN].map(tagged))?[1], open, "an earlier submit");
    assert_eq!(in_submits(&gpu, [MAIN].map(tagged))?[1], [0.5; 3], "a new target");

    let after_fewer_rendering_layers = color_and_depth(&gpu, |results| {
        let filter = FilteringSettings { rendering_layer_mask: 1, ..FilteringSettings::default() };
        gpu.draw_renderers(results, &DrawingSettings::new(&["DepthOnly".into()]), &filter)?;
        draw_tags(&gpu, results, &[MAIN])
    })?;
    assert_eq!(after_fewer_rendering_layers[1], open);

    let other_mesh = gpu.quad_with(&[]);
    for (mesh, material, depth) in
        [(&gpu.quad, &material, open), (&gpu.quad, &marker, open), (&other_mesh, &marker, [0.5; 3])]
    {
        let after_renderers = color_and_depth(&gpu, |results| {
            draw_tags(&gpu, results, &["DepthOnly"])?;
            gpu.record(|cmd| cmd.draw_mesh(mesh, 0, &DrawDesc::new(material, MAIN, wide())));
            Ok(())
        })?;
        assert_eq!(after_renderers[1], depth, "{material:?} on {mesh:?}");
    }
    Ok(())
}

#[test]
fn faces_that_pre_z_culled_or_stencilled_out_get_their_depth() -> Result<()> {
    let (gpu, all) = (Gpu::new(), FilteringSettings::default());
    let shader = equal_shader(&gpu, true);
    let (leaf, plain) = (gpu.paint(&shader, 1.0), gpu.paint(&shader, 2.0));
    gpu.set_cull_mode(&leaf, Some(CullMode::None))?;
    gpu.tile(0, &leaf);
    gpu.add(&gpu.quad, &leaf, place(2, 0, 8.0) * Mat4::from_scale(vec3(-1.0, 1.0, -1.0)));

    let tags = ["DepthOnly".into()];
    let never = StencilFace { test: StencilTest::Never, ..StencilFace::OFF };
    let stencil = Some(StencilState { front: never, back: never, ..RenderState::default().stencil });
    let with = |state| DrawingSettings { state, ..DrawingSettings::new(&tags) };
    for pre_z in [
        DrawingSettings { override_material: Some((&plain, tags[0])), ..DrawingSettings::new(&tags) },
        with(RenderStateBlock { cull: Some(CullMode::Back), ..RenderStateBlock::default() }),
        with(RenderStateBlock { stencil, ..RenderStateBlock::default() }),
    ] {
        let shown = color_and_depth(&gpu, |results| {
            gpu.draw_renderers(results, &pre_z, &all)?;
            draw_tags(&gpu, results, &[MAIN])
        })?;
        assert_eq!(shown, [[1.0, 1.0, 0.0], [0.5, 0.5, 0.0]]);
    }
    Ok(())
}
