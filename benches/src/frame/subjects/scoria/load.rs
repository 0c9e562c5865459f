//! Loads a scene into a context: its shader, meshes, textures, materials and renderers.

use std::mem::MaybeUninit;
use std::ptr::null;

use anyhow::Result;
use scoria::ffi::*;
use scoria::{Blend, BlendFactor, BlendOp, DepthTest, Format, IndexType, Semantic, VertexFormat};

use super::calls::{check, defaults, id};
use super::{Setup, Shading};
use crate::frame::image::Size;
use crate::frame::scene::{self, Object, Scene, Transform};
use crate::frame::subjects::{Pass, scoria_shaders};

/// Unity's, which is drawn back to front by default.
pub const TRANSPARENT_QUEUE: i32 = 3000;

pub fn tag(pass: Pass) -> ScoriaId {
    id(match pass {
        Pass::PreZ => c"DepthOnly",
        Pass::GBuffer => c"GBuffer",
        Pass::Blended => c"Blended",
    })
}

/// A variant with no keywords, which points to this code.
pub fn variant(vertex: &[u32], fragment: Option<&[u32]>) -> ScoriaVariant {
    ScoriaVariant {
        vertex: vertex.as_ptr().cast(),
        vertex_size: size_of_val(vertex),
        fragment: fragment.map_or(null(), |words| words.as_ptr().cast()),
        fragment_size: fragment.map_or(0, size_of_val),
        keywords: null(),
        keyword_count: 0,
        compute: null(),
        compute_size: 0,
    }
}

pub fn create_target(context: ScoriaContext, format: Format, (width, height): Size) -> Result<ScoriaTexture> {
    let desc = defaults(scoria_texture_desc_init);
    let desc = ScoriaTextureDesc { format: MaybeUninit::new(format), width, height, target: 1, ..desc };
    get!(scoria_texture_create(context, &raw const desc))
}

fn create_shader(context: ScoriaContext, setup: &Setup) -> Result<ScoriaShader> {
    let code = scoria_shaders(setup.shading);
    let (depth, gbuffer) = (variant(&code[0], None), variant(&code[1], Some(&code[2])));
    let (depth_only, shaded) = {
        let desc = ScoriaPassDesc { variant_count: 1, ..defaults(scoria_pass_desc_init) };
        (ScoriaPassDesc { variants: &depth, ..desc }, ScoriaPassDesc { variants: &gbuffer, depth_write: 0, ..desc })
    };
    let over = Blend { src: BlendFactor::SrcAlpha, dst: BlendFactor::OneMinusSrcAlpha, op: BlendOp::Add };
    let passes = Vec::from_iter(setup.passes.iter().map(|&pass| {
        let desc = match pass {
            Pass::PreZ => depth_only,
            Pass::GBuffer => ScoriaPassDesc { depth_test: MaybeUninit::new(DepthTest::Equal), ..shaded },
            Pass::Blended => ScoriaPassDesc { color_blend: MaybeUninit::new(over), ..shaded },
        };
        ScoriaPassDesc { tag: tag(pass), ..desc }
    }));
    let desc = defaults(scoria_shader_desc_init);
    let queue = if setup.passes.contains(&Pass::Blended) { TRANSPARENT_QUEUE } else { desc.queue };
    let desc = ScoriaShaderDesc { queue, passes: passes.as_ptr(), pass_count: passes.len() as u32, ..desc };
    get!(scoria_shader_create(context, &raw const desc))
}

pub fn create_mesh(context: ScoriaContext, mesh: &scene::Mesh, weights_per_vertex: usize) -> Result<ScoriaMesh> {
    let joints = Vec::from_iter(
        (0..mesh.positions.len() * weights_per_vertex).map(|at| ((at + at / 4) % super::crowd::BONES) as u16),
    );
    let weights = vec![1.0; joints.len()];
    let attributes = [(Semantic::Position, &mesh.positions), (Semantic::Normal, &mesh.normals)];
    let attributes = attributes.map(|(semantic, values)| ScoriaVertexAttribute {
        semantic: MaybeUninit::new(semantic),
        format: MaybeUninit::new(VertexFormat::Float3),
        data: values.as_ptr().cast(),
        stride: 0,
    });
    let desc = ScoriaMeshDesc {
        vertex_count: mesh.positions.len() as u32,
        attributes: attributes.as_ptr(),
        attribute_count: attributes.len() as u32,
        indices: mesh.indices.as_ptr().cast(),
        index_count: mesh.indices.len() as u32,
        index_type: MaybeUninit::new(IndexType::U16),
        ..defaults(scoria_mesh_desc_init)
    };
    let (weights_per_vertex, joints, weights) = (weights_per_vertex as u32, joints.as_ptr(), weights.as_ptr());
    let desc =
        if weights_per_vertex > 0 { ScoriaMeshDesc { weights_per_vertex, joints, weights, ..desc } } else { desc };
    get!(scoria_mesh_create(context, &raw const desc))
}

/// A square one.
pub fn create_texture(context: ScoriaContext, texels: &[[u8; 4]]) -> Result<ScoriaTexture> {
    let (data, data_size, side) = (texels.as_ptr().cast(), size_of_val(texels), texels.len().isqrt() as u32);
    let desc = ScoriaTextureDesc { data, data_size, width: side, height: side, ..defaults(scoria_texture_desc_init) };
    get!(scoria_texture_create(context, &raw const desc))
}

fn light_texels(seed: u64) -> [[u8; 4]; 4] {
    let mut rng = fastrand::Rng::with_seed(seed);
    [(); 4].map(|()| [rng.u8(128..), rng.u8(128..), rng.u8(128..), u8::MAX])
}

pub fn create_material(
    shader: ScoriaShader,
    values: &scene::Material,
    textures: &[(ScoriaId, ScoriaTexture)],
) -> Result<ScoriaMaterial> {
    let material = get!(scoria_material_create(shader, null()))?;
    call!(scoria_material_set_vector(material, id(c"_Color"), values.color.as_ptr(), 4))?;
    call!(scoria_material_set_vector(material, id(c"_Surface"), values.surface.as_ptr(), 4))?;
    for &(name, texture) in textures {
        call!(scoria_material_set_texture(material, name, texture, null()))?;
    }
    Ok(material)
}

/// Each in the scene's order.
pub struct Loaded {
    pub meshes: Vec<ScoriaMesh>,
    pub materials: Vec<ScoriaMaterial>,
    pub renderers: Vec<ScoriaRenderer>,
    /// What all renderers have in common.
    desc: ScoriaRendererDesc,
}

impl Loaded {
    /// The descriptions point into `self`.
    pub fn describe(&self, objects: &[Object], transforms: &[Transform]) -> impl Iterator<Item = ScoriaRendererDesc> {
        objects.iter().zip(transforms).map(|(object, rows)| ScoriaRendererDesc {
            mesh: self.meshes[object.mesh],
            materials: &self.materials[object.material],
            transform: scene::matrix(rows),
            ..self.desc
        })
    }
}

pub fn load(context: ScoriaContext, scene: &Scene, setup: &Setup) -> Result<Loaded> {
    let shader = create_shader(context, setup)?;
    let weights = if setup.shading == Shading::Skinned { [1, 2, 4] } else { [0; 3] }.into_iter().cycle();
    let meshes = scene.meshes.iter().zip(weights).map(|(mesh, weights)| create_mesh(context, mesh, weights));
    let meshes = meshes.collect::<Result<Vec<_>>>()?;
    let is_textured = matches!(setup.shading, Shading::Textured | Shading::Skinned);
    let maps = if is_textured { &[c"_ColorMap", c"_SurfaceMap"][..] } else { &[] };
    let textures = (0..).zip(maps).map(|(seed, name)| Ok((id(name), create_texture(context, &light_texels(seed))?)));
    let textures = textures.collect::<Result<Vec<_>>>()?;
    let in_use = scene.objects.iter().map(|object| object.material + 1).max().unwrap_or(0);
    let materials = scene.materials[..in_use].iter().map(|values| create_material(shader, values, &textures));
    let materials = materials.collect::<Result<Vec<_>>>()?;
    let own_textures = scene.textures.iter().map(|texels| create_texture(context, texels));
    for (&material, &texture) in materials.iter().zip(own_textures.collect::<Result<Vec<_>>>()?.iter().cycle()) {
        call!(scoria_material_set_texture(material, id(c"_ColorMap"), texture, null()))?;
    }
    let desc =
        ScoriaRendererDesc { is_static: setup.chunk_size.is_some().into(), ..defaults(scoria_renderer_desc_init) };
    let mut loaded = Loaded { meshes, materials, renderers: vec![Default::default(); scene.objects.len()], desc };
    let descs = Vec::from_iter(loaded.describe(&scene.objects, &scene.transforms));
    call!(scoria_renderers_create(context, descs.as_ptr(), descs.len(), 0, loaded.renderers.as_mut_ptr()))?;
    Ok(loaded)
}
