//! Builds Scoria's scene from a model: textures, materials, meshes and renderers. It happens once.

use anyhow::Result;
use scoria::glam::Mat4;
use scoria::{
    Context, CullMode, Format, Indices, Material, Mesh, MeshDesc, RendererDesc, Semantic, Shader, SkinDesc, Texture,
    TextureDesc, VertexAttribute, VertexFormat,
};

use crate::model::{Alpha, Geometry, Image, Part, Surface};
use crate::player::Actor;

// Unity's render queues. The pipeline draws the first two into the GBuffer, and blends the third over the lit image.
const OPAQUE_QUEUE: i32 = 2000;
const CUT_OUT_QUEUE: i32 = 2450;
const TRANSPARENT_QUEUE: i32 = 3000;

/// Hands the model to Scoria, and returns what the player will pose.
///
/// Only what changes needs a handle: a renderer keeps its mesh and materials alive, and a material its textures.
pub fn create(context: &Context, images: Vec<Image>, surfaces: &[Surface], parts: Vec<Part>) -> Result<Vec<Actor>> {
    let shader = context.standard_shader()?;
    let textures = images.into_iter().map(|image| create_texture(context, &image)).collect::<Result<Vec<_>>>()?;
    let materials = surfaces.iter().map(|surface| create_material(context, &shader, surface, &textures));
    let materials = materials.collect::<Result<Vec<_>>>()?;

    // Scoria copies what it is given, so each image and each geometry is freed as soon as it has been handed over.
    let mut actors = Vec::new();
    for Part { name, geometry, surface, rig } in parts {
        let mesh = create_mesh(context, &name, &geometry)?;

        // A renderer is a mesh, a material for each submesh, and a transform. Scoria finds what can share a draw call.
        let desc = |_| RendererDesc::new(&mesh, std::slice::from_ref(&materials[surface]), Mat4::IDENTITY);
        let renderers = context.create_renderers(&rig.placements.iter().map(desc).collect::<Vec<_>>())?;
        actors.push(Actor { name, mesh, renderers, rig });
    }
    Ok(actors)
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
        Alpha::Opaque => context.set_material_queue(&material, OPAQUE_QUEUE)?,
        Alpha::Mask { cutoff } => {
            // The keyword picks the variant of each pass that discards.
            context.set_keyword(&material, "_ALPHATEST_ON", true)?;
            context.set_value(&material, "_Cutoff", cutoff)?;
            context.set_material_queue(&material, CUT_OUT_QUEUE)?;
        }
        Alpha::Blend => context.set_material_queue(&material, TRANSPARENT_QUEUE)?,
    }
    Ok(material)
}

fn create_mesh(context: &Context, name: &str, geometry: &Geometry) -> Result<Mesh> {
    let (joints, weights) = (geometry.joints.as_flattened(), geometry.weights.as_flattened());
    Ok(context.create_mesh(&MeshDesc {
        name,
        vertex_count: geometry.positions.len().try_into()?,
        attributes: &attributes(geometry).collect::<Vec<_>>(),
        indices: Some(Indices::U32(geometry.triangles.as_flattened())),
        skin: (!joints.is_empty()).then_some(SkinDesc { weights_per_vertex: 4, joints, weights }),
        ..MeshDesc::default()
    })?)
}

/// A mesh gives only the attributes that it has; the shader reads defaults for the others.
pub fn attributes(geometry: &Geometry) -> impl Iterator<Item = VertexAttribute<'_>> {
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
    attributes.into_iter().filter(|attribute| !attribute.data.is_empty())
}
