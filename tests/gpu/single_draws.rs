//! Meshes and procedural vertices drawn by a command, directly and indirectly; lines and points.

use scoria::glam::Mat4;
use scoria::*;

use crate::support::*;

/// Submits what `fill` records on a row of pixels, with a `Camera::grid` as the view.
#[track_caller]
fn row(gpu: &Gpu, count: u32, fill: impl FnOnce(&mut CommandBuffer) -> &mut CommandBuffer) -> Vec<f32> {
    let canvas = gpu.canvas(count, 1);
    gpu.record(|cmd| fill(cmd.set_view(Some(&Camera::grid(count, 1).view()))));
    gpu.finish(canvas).reds()
}

fn color(number: f32) -> [(Id, Value); 1] {
    [("_Color".into(), [number; 4].into())]
}

/// Moves each instance one pixel further right.
fn spread() -> Pass<'static> {
    let body = "gl_Position = scoria_object_to_clip(position + vec3(gl_InstanceIndex, 0, 0));";
    Pass { vertex: (Pass::paint().vertex.0, body), ..Pass::paint() }
}

fn mesh(gpu: &Gpu, topology: Topology, positions: &[[f32; 3]]) -> Result<Mesh> {
    let (vertex_count, attributes) = (positions.len() as u32, &[attribute(Semantic::Position, positions)]);
    gpu.create_mesh(&MeshDesc { name: "strokes", vertex_count, attributes, topology, ..MeshDesc::default() })
}

#[test]
fn a_full_screen_draw_ignores_only_the_default_depth_state() {
    let gpu = Gpu::new();
    gpu.tile(0, &gpu.paint(&gpu.shader(&[Pass::paint()]), 7.0));
    let cover = |depth, expression| {
        let state = RenderState { depth, ..RenderState::default() };
        gpu.material(Pass { state, ..Pass::fullscreen("", expression) })
    };
    let plain = cover(DepthState::OPAQUE, "1");
    let cases = [
        (&plain, [1.0, 1.0]),
        (&cover(DepthState { write: false, ..DepthState::OPAQUE }, "1"), [7.0, 1.0]),
        (&cover(DepthState::OPAQUE, "gl_FragDepth = 0.25"), [7.0, 0.25]),
    ];
    for (material, expected) in cases {
        let canvas = gpu.canvas(2, 1);
        gpu.draw_all(&Camera::grid(2, 1));
        gpu.record(|cmd| cmd.draw_fullscreen(material, MAIN));
        assert_eq!(gpu.finish(canvas).reds(), expected);
    }
    let [source, destination] = ["source", "destination"].map(|name| gpu.target(name, 2, 1, Format::R32f));
    gpu.record(|cmd| cmd.blit_with(&source, &destination, &plain, MAIN));
    assert_eq!(gpu.finish(&destination).reds(), [1.0, 1.0]);
}

#[test]
fn each_draw_has_its_own_transform_and_values_beside_the_scenes() {
    let gpu = Gpu::new();
    let shader = gpu.shader(&[Pass::paint()]);
    let materials = [7.0, 9.0].map(|number| gpu.paint(&shader, number));
    gpu.tile(0, &materials[0]);
    let canvas = gpu.canvas(50, 1);
    for columns in [1..20, 20..50] {
        let mut cmd = CommandBuffer::new("draws");
        for column in columns {
            let (values, desc) = (color(column as f32), DrawDesc::new(&materials[1], MAIN, place(column, 0, 8.0)));
            cmd.draw_mesh(&gpu.quad, 0, &DrawDesc { values: if column % 10 == 0 { &[] } else { &values }, ..desc });
        }
        gpu.draw_all(&Camera::grid(50, 1));
        gpu.execute(&cmd).unwrap();
    }
    let expected = |column| {
        if column == 0 {
            7.0
        } else if column % 10 == 0 {
            9.0
        } else {
            column as f32
        }
    };
    assert_eq!(gpu.finish(canvas).reds(), (0..50).map(expected).collect::<Vec<_>>());
    assert_eq!(gpu.material_value(&materials[1], "_Color").unwrap(), [9.0; 4].into());
}

#[test]
fn a_hundred_thousand_draws_with_values_all_land() {
    // Synchronisation validation takes time by the square of the draws.
    let gpu = Gpu::around(Context::new(&ContextDesc { strict: is_strict(), ..ContextDesc::default() }).unwrap());
    let mut pass = Pass::paint().additive();
    pass.state.depth = DepthState::OFF;
    let material = gpu.material(pass);
    let sums = row(&gpu, 4, |cmd| {
        (0..100_000).fold(cmd, |cmd, draw| {
            let desc = DrawDesc::new(&material, MAIN, place(draw % 4, 0, 8.0));
            cmd.draw_mesh(&gpu.quad, 0, &DrawDesc { values: &color((draw % 4) as f32), ..desc })
        })
    });
    assert_eq!(sums, [0.0, 25_000.0, 50_000.0, 75_000.0]);
}

#[test]
fn a_mirrored_mesh_shows_its_outside_and_an_equal_pass_does_not_vanish() {
    let gpu = Gpu::new();
    let mut pass = Pass::paint();
    pass.state.depth = DepthState::EQUAL;
    let (material, turn) = (gpu.material(pass), Mat4::from_rotation_y(std::f32::consts::PI));
    let transforms = [place(0, 0, 8.0), place(1, 0, 8.0) * mirror(), place(3, 0, 8.0) * turn];
    let seen = row(&gpu, 3, |cmd| {
        transforms.iter().fold(cmd, |cmd, &at| cmd.draw_mesh(&gpu.quad, 0, &DrawDesc::new(&material, MAIN, at)))
    });
    assert_eq!(seen, [1.0, 1.0, 0.0]);
}

#[test]
fn instances_share_the_transform_and_indirect_counts_are_the_submeshs_own() {
    let gpu = Gpu::new();
    let positions: Vec<_> = [9.0, 0.0, 4.0].iter().flat_map(|right| QUAD.map(|[x, y, z]| [x + right, y, z])).collect();
    let (attributes, indices) = (&[attribute(Semantic::Position, &positions)], [[0; 6], QUAD_INDICES].concat());
    let submeshes = &[
        Submesh { first_index: 0, index_count: 0, base_vertex: 1 << 30 },
        Submesh { first_index: 6, index_count: 6, base_vertex: 4 },
    ];
    let desc = MeshDesc {
        vertex_count: 12,
        attributes,
        indices: Some(Indices::U16(&indices)),
        submeshes,
        ..MeshDesc::default()
    };
    let (mesh, material) = (gpu.create_mesh(&desc).unwrap(), gpu.paint(&gpu.shader(&[spread()]), 5.0));
    let desc = DrawDesc::new(&material, MAIN, place(1, 0, 8.0));
    assert_eq!(
        row(&gpu, 5, |cmd| cmd.draw_mesh(&mesh, 1, &DrawDesc { instances: 3, ..desc })),
        [0.0, 5.0, 5.0, 5.0, 0.0]
    );

    let arguments = gpu.words("arguments", &[0, 6, 2, 0, 0, 1, 6, 1, 0, 4, 0]);
    let indirect = |offset| DrawDesc { arguments: Some((&arguments, offset)), ..desc };
    let seen = row(&gpu, 6, |cmd| {
        cmd.draw_mesh(&mesh, 0, &indirect(4)).draw_mesh(&mesh, 1, &indirect(4)).draw_mesh(&mesh, 1, &indirect(24))
    });
    assert_eq!(seen, [0.0, 0.0, 5.0, 5.0, 0.0, 5.0]);
}

#[test]
fn procedural_points_take_their_counts_from_the_host_or_from_a_buffer() {
    let gpu = Gpu::new();
    let body = "gl_PointSize = 1; gl_Position = scoria_object_to_clip(vec3(gl_VertexIndex + 4 * gl_InstanceIndex + 0.5, 0.5, 0));";
    let material = gpu.material(Pass { vertex: ("", body), ..Pass::paint() });
    let (desc, arguments) = (DrawDesc::new(&material, MAIN, place(1, 0, 8.0)), gpu.words("arguments", &[1, 2, 1, 0]));
    let direct = row(&gpu, 8, |cmd| cmd.draw_procedural(Topology::Points, 2, &DrawDesc { instances: 2, ..desc }));
    assert_eq!(direct, [0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0]);
    let indirect = row(&gpu, 8, |cmd| {
        cmd.draw_procedural(Topology::Points, 0, &DrawDesc { arguments: Some((&arguments, 0)), ..desc })
    });
    assert_eq!(indirect, [0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
}

#[test]
fn renderers_of_lines_points_and_triangles_share_a_material() {
    let gpu = Gpu::new();
    let body = "gl_PointSize = 1; gl_Position = scoria_object_to_clip(position);";
    let material = gpu.material(Pass { vertex: (Pass::paint().vertex.0, body), ..Pass::paint() });
    let lines = mesh(&gpu, Topology::Lines, &[[0.0, 0.5, 0.0], [3.0, 0.5, 0.0]]).unwrap();
    let points = mesh(&gpu, Topology::Points, &[[0.5, 0.5, 0.0], [2.5, 0.5, 0.0], [3.5, 0.5, 0.0]]).unwrap();
    for (row, mesh) in (0..).zip([&lines, &points, &gpu.quad]) {
        gpu.add(mesh, &material, place(0, row, 8.0));
    }
    let expected = [[1.0, 1.0, 1.0, 0.0], [1.0, 0.0, 1.0, 1.0], [1.0, 0.0, 0.0, 0.0]];
    assert_eq!(gpu.render(&Camera::grid(4, 3)).reds(), expected.as_flattened());
    assert_fails(mesh(&gpu, Topology::Lines, &[[0.0; 3]; 3]), Status::InvalidArgument, "not whole lines");
}

#[test]
fn a_draw_that_cannot_work_is_rejected_with_its_cause() {
    let gpu = Gpu::new();
    let (material, arguments) = (gpu.material(Pass::paint()), gpu.words("arguments", &[0; 5]));
    let plain = DrawDesc::new(&material, MAIN, Mat4::IDENTITY);
    let rejects = |cause, submesh, desc: DrawDesc| {
        gpu.canvas(1, 1);
        gpu.rejects(cause, |cmd| cmd.set_view(Some(&View::default())).draw_mesh(&gpu.quad, submesh, &desc));
    };
    rejects("(draw_mesh) of command buffer \"test\": mesh \"quad\" has 1 submeshes", 1, plain);
    rejects("NaN", 0, DrawDesc { transform: Mat4::NAN, ..plain });
    rejects("no pass \"Other\"", 0, DrawDesc { pass_tag: "Other".into(), ..plain });
    rejects("no value \"_Hue\"", 0, DrawDesc { values: &[("_Hue".into(), 1.0.into())], ..plain });
    rejects("is a float4, but a float", 0, DrawDesc { values: &[("_Color".into(), 1.0.into())], ..plain });
    rejects("NaN", 0, DrawDesc { values: &color(f32::NAN), ..plain });
    rejects("20 bytes at offset 4 pass", 0, DrawDesc { arguments: Some((&arguments, 4)), ..plain });
    rejects("no multiple of 4", 0, DrawDesc { arguments: Some((&arguments, 2)), ..plain });
    gpu.rejects("no target is set", |cmd| cmd.draw_mesh(&gpu.quad, 0, &plain));
    for (cause, topology) in [("not whole triangles", Topology::Triangles), ("not culled or set", Topology::Lines)] {
        gpu.canvas(1, 1);
        gpu.rejects(cause, |cmd| cmd.draw_procedural(topology, 2, &plain));
    }
    let no_size = gpu.material(Pass::fullscreen("", "1"));
    gpu.canvas(1, 1);
    gpu.rejects("point size", |cmd| {
        cmd.draw_procedural(Topology::Points, 2, &DrawDesc { material: &no_size, ..plain })
    });
}
