//! What samples/c/minimal.c does, through the Rust API.

use scoria::glam::{Mat4, vec4};
use scoria::*;

const SIZE: u32 = 64;

fn add_red_triangle(context: &Context) -> Result<Renderer> {
    let positions = [-1.0, -1.0, 0.5, 1.0, -1.0, 0.5, 0.0, 1.0, 0.5].map(f32::to_ne_bytes);
    let (semantic, format) = (Semantic::Position, VertexFormat::Float3);
    let attributes = &[VertexAttribute { semantic, format, data: positions.as_flattened(), stride: 0 }];
    let mesh = context.create_mesh(&MeshDesc { vertex_count: 3, attributes, ..MeshDesc::default() })?;
    let material = context.create_material(&context.standard_shader()?, "red")?;
    context.set_value(&material, "_BaseColor", vec4(1.0, 0.0, 0.0, 1.0))?;
    context.create_renderer(&RendererDesc::new(&mesh, &[material], Mat4::IDENTITY))
}

fn main() -> Result<()> {
    let context = Context::new(&ContextDesc::default())?;
    add_red_triangle(&context)?;
    let results = context.cull(&View::default())?;
    let draw_pass = |cmd: &CommandBuffer, pass: &str| {
        context.execute(cmd)?;
        context.draw_renderers(results, &DrawingSettings::new(&[pass.into()]), &FilteringSettings::OPAQUE)
    };

    let mut cmd = CommandBuffer::new("Pre-Z");
    let depth = cmd.get_temporary("_Depth", SIZE, SIZE, Format::Depth);
    cmd.set_targets(&[], Some(&depth));
    draw_pass(&cmd, "DepthOnly")?;

    let mut cmd = CommandBuffer::new("GBuffer");
    let gbuffer = [
        cmd.get_temporary("_Albedo", SIZE, SIZE, Format::Rgba8Srgb),
        cmd.get_temporary("_Normal", SIZE, SIZE, Format::Rgb10a2),
        cmd.get_temporary("_Surface", SIZE, SIZE, Format::Rgba8),
        cmd.get_temporary("_Emission", SIZE, SIZE, Format::R11g11b10f),
    ];
    cmd.set_targets(&gbuffer, Some(&depth));
    draw_pass(&cmd, "GBuffer")?;

    let readback = context.request_texture_readback(gbuffer[0].clone(), 0, 0)?;
    context.submit()?;
    let albedo = context.read(&readback)?;
    let pixel = |x: u32, y: u32| &albedo[(y * SIZE + x) as usize * 4..];
    for y in (2..SIZE).step_by(4) {
        println!("{}", String::from_iter((0..SIZE).step_by(2).map(|x| if pixel(x, y)[0] == 255 { '#' } else { '.' })));
    }
    let middle = pixel(SIZE / 2, SIZE / 2);
    println!("The middle pixel is {}, {}, {}.", middle[0], middle[1], middle[2]);
    Ok(())
}
