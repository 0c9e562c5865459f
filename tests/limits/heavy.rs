//! The limits that take gigabytes or minutes to reach.

use std::slice::from_ref;

use scoria::glam::{Mat4, Vec3};
use scoria::*;

use crate::support::*;
use crate::{assert_corner_works, refuses, target};

#[test]
#[ignore = "heavy"]
fn renderers() -> Result<()> {
    let gpu = Gpu::new();
    let (limit, material) = (gpu.limits().renderers, gpu.material(Pass::paint().additive()));
    let unseen = RendererDesc::new(&gpu.quad, from_ref(&material), place(9, 0, 8.0));
    let descs = vec![unseen; limit as usize + 1];
    refuses(limit, || gpu.create_renderers(&descs));
    let all = gpu.create_renderers(&descs[2..])?;
    gpu.tile(1, &material);
    refuses(limit, || gpu.create_renderer(&unseen));
    gpu.set_transform(all[0], place(0, 0, 8.0))?;
    let drawing = [Id::new(MAIN)];
    assert_eq!(
        gpu.row_in_every_mode(3, &DrawingSettings::new(&drawing), &FilteringSettings::default()),
        [1.0, 1.0, 0.0]
    );
    // All of them move, and there is room again.
    gpu.set_transforms(&all, &vec![place(9, 0, 8.0); all.len()])?;
    gpu.destroy_renderers(&all[..1])?;
    gpu.tile(2, &material);
    assert_eq!(gpu.row(3), [0.0, 1.0, 1.0]);
    Ok(())
}

#[test]
#[ignore = "heavy"]
fn instances_of_one_draw() {
    let gpu = Gpu::new();
    let limit = gpu.limits().renderers;
    let vertex = ("", "gl_Position = vec4(0, 0, 0.5, 1); gl_PointSize = 1;");
    let material = gpu.material(Pass { vertex, ..Pass::fullscreen("", "1") }.additive());
    let draw = |instances| {
        let (canvas, desc) =
            (gpu.canvas(1, 1), DrawDesc { instances, ..DrawDesc::new(&material, MAIN, Mat4::IDENTITY) });
        gpu.record(|cmd| cmd.draw_procedural(Topology::Points, 1, &desc));
        canvas
    };
    assert_eq!(gpu.finish(draw(limit)).reds(), [limit as f32]);
    draw(limit + 1);
    refuses(limit, || gpu.submit());
}

#[test]
#[ignore = "heavy"]
fn vertices_of_a_procedural_draw() {
    let gpu = Gpu::new();
    let limit = gpu.limits().mesh_indices;
    // Only the last point is in view.
    let body = format!("gl_Position = vec4(gl_VertexIndex == {limit} - 1 ? 0 : 9, 0, 0.5, 1); gl_PointSize = 1;");
    let material = gpu.material(Pass { vertex: ("", &body), ..Pass::fullscreen("", "1") }.additive());
    let draw = |vertices| {
        let (canvas, desc) = (gpu.canvas(1, 1), DrawDesc::new(&material, MAIN, Mat4::IDENTITY));
        gpu.record(|cmd| cmd.draw_procedural(Topology::Points, vertices, &desc));
        canvas
    };
    assert_eq!(gpu.finish(draw(limit)).reds(), [1.0]);
    draw(limit + 1);
    refuses(limit, || gpu.submit());
}

/// Makes `count` materials, and then finds that the last one draws and that no other fits until it is released.
fn fill_with_materials(gpu: &Gpu, shader: &Shader, count: u32, limit: u32) -> Result<Vec<Material>> {
    let others = (1..count).map(|_| gpu.create_material(shader, "")).collect::<Result<_>>()?;
    for number in [7.0, 8.0] {
        let last = gpu.paint(shader, number);
        refuses(limit, || gpu.create_material(shader, "one more"));
        let renderer = gpu.tile(0, &last);
        assert_eq!(gpu.row(1), [number]);
        gpu.destroy_renderers(&[renderer])?;
        drop(last);
        gpu.send();
        gpu.wait_idle()?;
    }
    Ok(others)
}

/// It has so many materials to a page.
fn paged(count: u32) -> Vec<u8> {
    let source = format!(
        "#version 450\n#include \"scoria_vertex.glsl\"\nstruct Paint {{ vec4 _Color; }}; SCORIA_MATERIAL(Paint, {count});
        SCORIA_POSITION in vec3 position; layout(location = 0) out vec4 tint;
        void main() {{ gl_Position = scoria_object_to_clip(position); tint = scoria_material(scoria_instance)._Color; }}"
    );
    let fragment = "#version 450\nlayout(location = 0) in vec4 tint; layout(location = 0) out vec4 color;
        void main() { color = tint; }";
    let (vertex, fragment) = (&compile("glsl", "vert", &source), &compile("glsl", "frag", fragment));
    let variants = &[VariantDesc { vertex, fragment: Some(fragment), ..VariantDesc::default() }];
    let passes = &[PassDesc { tag: MAIN.into(), state: RenderState::default(), variants }];
    ShaderDesc { passes, ..ShaderDesc::default() }.to_bundle().unwrap()
}

#[test]
#[ignore = "heavy"]
fn materials() -> Result<()> {
    let gpu = Gpu::new();
    let (Limits { materials, material_pages, .. }, smaller_pages) = (gpu.limits(), paged(4));
    let shader = gpu.load_shader(&paged(1024))?;
    let _all = fill_with_materials(&gpu, &shader, materials, materials)?;
    refuses(material_pages, || gpu.reload_shader(&shader, &smaller_pages));
    Ok(())
}

#[test]
#[ignore = "heavy"]
fn material_pages() -> Result<()> {
    let gpu = Gpu::new();
    let limit = gpu.limits().material_pages;
    fill_with_materials(&gpu, &gpu.load_shader(&paged(1))?, limit, limit).map(drop)
}

#[test]
#[ignore = "heavy"]
fn commands() -> Result<()> {
    let gpu = Gpu::new();
    let (limit, material) = (gpu.limits().commands, gpu.material(Pass::show_level().additive()));
    let (canvas, mut cmd) = (gpu.target("canvas", 1, 1, Format::R32f), CommandBuffer::new("many"));
    cmd.set_targets(&[(&canvas).into()], None).set_global("_Level", 1.0);
    (2..limit).for_each(|_| _ = cmd.draw_fullscreen(&material, MAIN));
    gpu.execute(&cmd)?;
    refuses(limit, || gpu.execute(CommandBuffer::new("one more").set_global("_Level", 2.0)));
    gpu.send();
    assert_eq!(gpu.finish(&canvas).reds(), [(limit - 2) as f32]);
    Ok(())
}

#[test]
#[ignore = "heavy"]
fn culls() {
    let gpu = Gpu::new();
    let (limit, camera) = (gpu.limits().culls, Camera::grid(1, 1));
    gpu.tile(0, &gpu.material(Pass::paint().additive()));
    let canvas = gpu.canvas(1, 1);
    (0..limit).for_each(|_| gpu.draw_all(&camera));
    assert_eq!(gpu.finish(canvas).reds(), [limit as f32]);
    gpu.canvas(1, 1);
    (0..=limit).for_each(|_| gpu.draw_all(&camera));
    refuses(limit, || gpu.submit());
}

/// The four bytes of a buffer from this offset on.
fn word_at(gpu: &Gpu, buffer: &Buffer, offset: u32) -> u32 {
    let word = gpu.words("word", &[0]);
    gpu.record(|cmd| cmd.copy_buffer((buffer, offset.into()), (&word, 0), 4));
    gpu.finish_words(&word)[0]
}

#[test]
#[ignore = "heavy"]
fn buffer_size_and_submit_bytes() -> Result<()> {
    const PIECE: u32 = 1 << 26;
    let gpu = Gpu::new();
    let Limits { buffer_size, submit_bytes, .. } = gpu.limits();
    refuses(buffer_size, || gpu.create_buffer("too long", u64::from(buffer_size) + 1, &[]));
    let buffer = gpu.create_buffer("longest", buffer_size.into(), &[])?;
    for piece in 1..=submit_bytes / PIECE {
        gpu.record(|cmd| cmd.update_buffer(&buffer, (buffer_size - PIECE).into(), &vec![piece as u8; PIECE as usize]));
    }
    refuses(submit_bytes, || gpu.execute(CommandBuffer::new("one more").update_buffer(&buffer, 0, &[1])));
    gpu.send();
    assert_eq!(word_at(&gpu, &buffer, buffer_size - 4), submit_bytes / PIECE * 0x0101_0101);
    Ok(())
}

#[test]
#[ignore = "heavy"]
fn object_bytes() -> Result<()> {
    let gpu = Gpu::new();
    let (limit, material, layout) = (gpu.limits().object_bytes, gpu.show_number(), numbered());
    let names: Vec<_> = (0..255).map(|number| format!("_M{number}")).collect();
    let properties: Vec<_> = names.iter().map(|name| PropertyDesc::new(name, Mat4::IDENTITY)).collect();
    let (large, unseen) = (ObjectLayout::new("Large", &properties)?, place(9, 0, 8.0));
    let descs = |count| vec![RendererDesc::new(&gpu.quad, from_ref(&material), unseen); count as usize];
    gpu.bind_blocks(&gpu.create_renderers(&descs(limit / large.stride()))?, large)?;
    // Small records fill what is left, to the last byte.
    let rest = gpu.create_renderers(&descs(limit % large.stride() / layout.stride()))?;
    let last = *gpu.bind_blocks(&rest, layout)?.last().unwrap();
    let one_more = gpu.create_renderers(&descs(1))?;
    refuses(limit, || gpu.bind_blocks(&one_more, layout));
    gpu.set_object_value(last, "_Number", 42.0)?;
    gpu.set_transform(*rest.last().unwrap(), place(0, 0, 8.0))?;
    assert_eq!(gpu.row(1), [42.0]);
    Ok(())
}

#[test]
#[ignore = "heavy"]
fn bones() -> Result<()> {
    let gpu = Gpu::new();
    let limit = gpu.limits().bones;
    let skin = SkinDesc { weights_per_vertex: 1, joints: &[(limit - 1) as u16; 4], weights: &[1.0; 4] };
    let (attributes, indices) = (&[attribute(Semantic::Position, &QUAD)], Some(Indices::U16(&QUAD_INDICES)));
    let mesh =
        gpu.create_mesh(&MeshDesc { vertex_count: 4, attributes, indices, skin: Some(skin), ..MeshDesc::default() })?;
    let vertex = (
        "#include \"scoria_skin.glsl\"\nSCORIA_POSITION in vec3 position;",
        "vec3 posed = position; scoria_skin(posed); gl_Position = scoria_object_to_clip(posed);",
    );
    let renderer = [gpu.add(&mesh, &gpu.material(Pass { vertex, ..Pass::paint() }), place(0, 0, 8.0))];
    let mut bones = vec![Mat4::IDENTITY; limit as usize + 1];
    bones[limit as usize - 1] = Mat4::from_translation(Vec3::X);
    refuses(limit, || gpu.set_bones(&renderer, &bones));
    gpu.set_bones(&renderer, &bones[..limit as usize])?;
    assert_eq!(gpu.row(2), [0.0, 1.0]);

    bones[limit as usize - 1] = Mat4::from_translation(2.0 * Vec3::X);
    let clip = |bone_count| {
        let joints = bones[..bone_count as usize].into();
        gpu.create_clip(&AnimationClipDesc {
            name: "still",
            bone_count,
            duration: 1.0,
            joints,
            inverse_bind_poses: &[],
        })
    };
    refuses(limit, || clip(limit + 1));
    gpu.play(&renderer, &[Playback::new(&clip(limit)?, 0.0)])?;
    assert_eq!(gpu.row(3), [0.0, 0.0, 1.0]);
    Ok(())
}

/// The mesh shows the unit square.
#[track_caller]
fn assert_is_a_tile(gpu: &Gpu, desc: &MeshDesc) -> Result<()> {
    let (mesh, material) = (gpu.create_mesh(desc)?, gpu.material(Pass::paint().additive()));
    gpu.create_renderer(&RendererDesc::new(&mesh, &vec![material; desc.submeshes.len()], place(1, 0, 8.0)))?;
    assert_eq!(gpu.row(2), [0.0, 1.0]);
    Ok(())
}

#[test]
#[ignore = "heavy"]
fn mesh_vertices() -> Result<()> {
    let gpu = Gpu::new();
    let limit = gpu.limits().mesh_vertices;
    let mut positions = vec![[0.0; 2]; limit as usize + 1];
    positions[limit as usize - 4..][..4].copy_from_slice(&QUAD.map(|[x, y, _]| [x, y]));
    let (attributes, indices) = (&[attribute(Semantic::Position, &positions)], QUAD_INDICES.map(u32::from));
    let (indices, submeshes) =
        (indices.map(|index| limit - 4 + index), &[Submesh { index_count: 6, ..Submesh::default() }]);
    let desc = MeshDesc { attributes, indices: Some(Indices::U32(&indices)), submeshes, ..MeshDesc::default() };
    refuses(limit, || gpu.create_mesh(&MeshDesc { vertex_count: limit + 1, ..desc }));
    assert_is_a_tile(&gpu, &MeshDesc { vertex_count: limit, ..desc })
}

#[test]
#[ignore = "heavy"]
fn mesh_indices() -> Result<()> {
    let gpu = Gpu::new();
    let (limit, attributes) = (gpu.limits().mesh_indices, &[attribute(Semantic::Position, &QUAD)]);
    let mut indices = vec![0; limit as usize + 1];
    indices[limit as usize - 6..][..6].copy_from_slice(&QUAD_INDICES.map(u32::from));
    let submeshes = &[Submesh { first_index: limit - 6, index_count: 6, base_vertex: 0 }];
    let desc = MeshDesc { vertex_count: 4, attributes, submeshes, ..MeshDesc::default() };
    refuses(limit, || gpu.create_mesh(&MeshDesc { indices: Some(Indices::U32(&indices)), ..desc }));
    assert_is_a_tile(&gpu, &MeshDesc { indices: Some(Indices::U32(&indices[..limit as usize])), ..desc })
}

#[test]
#[ignore = "heavy"]
fn submeshes() -> Result<()> {
    let gpu = Gpu::new();
    let (limit, attributes) = (gpu.limits().submeshes, &[attribute(Semantic::Position, &QUAD)]);
    let mut submeshes = vec![Submesh::default(); limit as usize + 1];
    submeshes[limit as usize].index_count = 6;
    let desc =
        MeshDesc { vertex_count: 4, attributes, indices: Some(Indices::U16(&QUAD_INDICES)), ..MeshDesc::default() };
    refuses(limit, || gpu.create_mesh(&MeshDesc { submeshes: &submeshes, ..desc }));
    assert_is_a_tile(&gpu, &MeshDesc { submeshes: &submeshes[1..], ..desc })
}

#[test]
#[ignore = "heavy"]
fn cube_size_and_texture_bytes() -> Result<()> {
    let gpu = Gpu::new();
    let Limits { cube_size, texture_bytes, .. } = gpu.limits();
    let cube = |side| TextureDesc { kind: TextureKind::Cube, ..target(side, side) };
    refuses(cube_size, || gpu.create_texture(&cube(cube_size + 1)));
    assert_corner_works(&gpu, &cube(cube_size), 5)?;

    let layers = texture_bytes / (4096 * 4096);
    let array = |layers| TextureDesc { kind: TextureKind::Tex2dArray, layers, ..target(4096, 4096) };
    refuses(texture_bytes, || gpu.create_texture(&array(layers + 1)));
    assert_corner_works(&gpu, &array(layers), layers - 1)
}
