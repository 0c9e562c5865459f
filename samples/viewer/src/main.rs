//! Draws a glTF model through Pre-Z and GBuffer, and writes the GBuffer as PNG files.
//!
//! This file holds every call into Scoria: it builds a scene once, and then scripts one frame. `model` turns a glTF
//! file into plain data, `camera` makes the view, and `pictures` decodes what comes back.

mod camera;
mod model;
mod options;
mod pictures;

use std::process::ExitCode;

use anyhow::{Context as _, Result, bail};
use clap::Parser;
use scoria::{
    Clear, CommandBuffer, Context, ContextDesc, CullMode, DrawingSettings, FilteringSettings, Format, Indices,
    Material, Mesh, MeshDesc, RendererDesc, Semantic, Shader, Statistics, Texture, TextureDesc, VertexAttribute,
    VertexFormat, View,
};

use model::{Alpha, Geometry, Image, Model, Part, Surface};
use options::{Options, Size};
use pictures::GBuffer;

// Unity's render queues. `FilteringSettings::OPAQUE` takes the first two.
const OPAQUE_QUEUE: i32 = 2000;
const CUT_OUT_QUEUE: i32 = 2450;
const TRANSPARENT_QUEUE: i32 = 3000;

fn main() -> ExitCode {
    let Err(error) = run(&Options::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {}", format!("{error:#}").trim_end().replace(['\r', '\n'], " "));
    ExitCode::FAILURE
}

fn run(options: &Options) -> Result<()> {
    let path = || options.model.display().to_string();
    let model = Model::load(&options.model).with_context(path)?;
    let view = camera::view(options, model.bounds())?;

    let device = options.device.as_deref().unwrap_or_default();
    let context = Context::new(&ContextDesc { device, validation: options.validate, ..ContextDesc::default() })?;
    let renderers = create_scene(&context, model).with_context(path)?;
    let (gbuffer, statistics) = draw(&context, &view, options.size)?;
    if let Some(message) = context.diagnostics().next_message() {
        bail!("the validation layer says: {message}");
    }

    gbuffer.save(&options.gbuffer)?;
    let (device, folder) = (context.device_name(), options.gbuffer.display());
    println!("{renderers} renderers in {} draw calls on {device}; the pictures are in {folder}", statistics.draw_calls);
    Ok(())
}

/// Hands the model to Scoria, and returns the number of renderers.
///
/// No handle needs keeping: a renderer keeps its mesh and materials alive, and a material its textures.
fn create_scene(context: &Context, model: Model) -> Result<usize> {
    let shader = context.standard_shader()?;
    let textures = model.images.into_iter().map(|image| create_texture(context, &image)).collect::<Result<Vec<_>>>()?;
    let materials = model.surfaces.iter().map(|surface| create_material(context, &shader, surface, &textures));
    let materials = materials.collect::<Result<Vec<_>>>()?;

    // Scoria copies what it is given, so each image and each geometry is freed as soon as it has been handed over.
    let mut parts = Vec::new();
    for Part { name, geometry, surface, transforms } in model.parts {
        parts.push((create_mesh(context, &name, &geometry)?, [materials[surface].clone()], transforms));
    }

    // A renderer is a mesh, a material for each submesh, and a transform. Scoria finds what can share a draw call,
    // and mirrors the winding where a transform calls for it.
    let mut renderers = Vec::new();
    for (mesh, materials, transforms) in &parts {
        renderers.extend(transforms.iter().map(|&transform| RendererDesc::new(mesh, materials, transform)));
    }
    Ok(context.create_renderers(&renderers)?.len())
}

fn create_texture(context: &Context, image: &Image) -> Result<Texture> {
    Ok(context.create_texture(&TextureDesc {
        name: &image.name,
        format: if image.is_color { Format::Rgba8Srgb } else { Format::Rgba8 },
        width: image.pixels.width(),
        height: image.pixels.height(),
        generate_mips: image.needs_mips,
        data: Some(&image.pixels),
        ..TextureDesc::default()
    })?)
}

/// Properties are set by their names in `shaders/standard/standard.glsl`, and checked against their types there.
fn create_material(context: &Context, shader: &Shader, surface: &Surface, textures: &[Texture]) -> Result<Material> {
    let material = context.create_material(shader, &surface.name)?;
    context.set_value(&material, "_BaseColor", surface.base_color)?;
    context.set_value(&material, "_Metallic", surface.metallic)?;
    context.set_value(&material, "_Roughness", surface.roughness)?;
    context.set_value(&material, "_NormalScale", surface.normal_scale)?;
    context.set_value(&material, "_OcclusionStrength", surface.occlusion_strength)?;
    context.set_value(&material, "_EmissionColor", surface.emission)?;
    context.set_value(&material, "_Unlit", i32::from(surface.unlit))?;

    for map in &surface.maps {
        let name = map.property;
        context.set_texture(&material, name, &textures[map.image], Some(map.sampler))?;
        context.set_value(&material, format!("{name}_ST").as_str(), map.scale_and_offset)?;
        context.set_value(&material, format!("{name}_Rotation").as_str(), map.rotation)?;
        context.set_value(&material, format!("{name}_UVSet").as_str(), map.uv_set as i32)?;
    }

    if surface.double_sided {
        context.set_cull_mode(&material, Some(CullMode::None))?;
    }
    match surface.alpha {
        Alpha::Opaque => context.set_queue(&material, OPAQUE_QUEUE)?,
        Alpha::Mask { cutoff } => {
            // The keyword picks the variant of each pass that discards.
            context.set_keyword(&material, "_ALPHATEST_ON", true)?;
            context.set_value(&material, "_Cutoff", cutoff)?;
            context.set_queue(&material, CUT_OUT_QUEUE)?;
        }
        Alpha::Blend => context.set_queue(&material, TRANSPARENT_QUEUE)?,
    }
    Ok(material)
}

/// A mesh gives only the attributes that it has; the shader reads defaults for the others.
fn create_mesh(context: &Context, name: &str, geometry: &Geometry) -> Result<Mesh> {
    use bytemuck::cast_slice as bytes;
    let streams = [
        (Semantic::Position, VertexFormat::Float3, bytes(&geometry.positions)),
        (Semantic::Normal, VertexFormat::Float3, bytes(&geometry.normals)),
        (Semantic::Tangent, VertexFormat::Float4, bytes(&geometry.tangents)),
        (Semantic::Color, VertexFormat::Float4, bytes(&geometry.colors)),
        (Semantic::Uv0, VertexFormat::Float2, bytes(&geometry.uvs[0])),
        (Semantic::Uv1, VertexFormat::Float2, bytes(&geometry.uvs[1])),
    ];
    let attributes = streams.map(|(semantic, format, data)| VertexAttribute { semantic, format, data, stride: 0 });
    Ok(context.create_mesh(&MeshDesc {
        name,
        vertex_count: geometry.positions.len().try_into()?,
        attributes: &attributes.into_iter().filter(|attribute| !attribute.data.is_empty()).collect::<Vec<_>>(),
        indices: Some(Indices::U32(geometry.triangles.as_flattened())),
        ..MeshDesc::default()
    })?)
}

/// Scripts one frame. Nothing reaches the GPU until `submit`, which checks it all and places the barriers.
fn draw(context: &Context, view: &View, Size { width, height }: Size) -> Result<(GBuffer, Statistics)> {
    context.begin_frame(0.0)?;
    let visible = context.cull(view)?;
    let opaque = FilteringSettings::OPAQUE;

    // Pre-Z finds the nearest surface at each pixel.
    let mut cmd = CommandBuffer::new("Pre-Z");
    let depth = cmd.get_temporary("_Depth", width, height, Format::Depth);
    cmd.set_targets(&[], Some(&depth)).clear(Clear::DEPTH);
    context.execute(&cmd)?;
    context.draw_renderers(visible, &DrawingSettings::new(&["DepthOnly".into()]), &opaque)?;

    // The GBuffer pass tests for equal depth, and so shades only that surface.
    let mut cmd = CommandBuffer::new("GBuffer");
    let targets = [
        cmd.get_temporary("_GBuffer0", width, height, Format::Rgba8Srgb),
        cmd.get_temporary("_GBuffer1", width, height, Format::Rgb10a2),
        cmd.get_temporary("_GBuffer2", width, height, Format::Rgba8),
        cmd.get_temporary("_GBuffer3", width, height, Format::R11g11b10f),
    ];
    cmd.set_targets(&targets, Some(&depth)).clear(Clear::color([0.0; 4]));
    context.execute(&cmd)?;
    context.draw_renderers(visible, &DrawingSettings::new(&["GBuffer".into()]), &opaque)?;

    // A readback takes its place in the frame like any command. `read` waits for it; a game would poll `is_ready`.
    let [albedo, normal, surface, emission] = targets.map(|target| context.request_texture_readback(target, 0, 0));
    let statistics = context.submit()?;
    let gbuffer = GBuffer {
        width,
        height,
        albedo: context.read(&albedo?)?,
        normal: context.read(&normal?)?,
        surface: context.read(&surface?)?,
        emission: context.read(&emission?)?,
    };
    Ok((gbuffer, statistics))
}
