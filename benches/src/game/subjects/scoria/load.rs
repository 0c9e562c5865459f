//! Loads the game's shaders, textures, materials, meshes and renderers into a context, and replaces them in play.

use std::mem::{self, MaybeUninit};
use std::ptr::null;

use anyhow::Result;
use scoria::ffi::*;
use scoria::{Blend, BlendFactor, BlendOp, CullMode, DepthTest, IndexType, Semantic, VertexFormat};

use crate::frame::scene::matrix;
use crate::frame::subjects::scoria::calls::{check, defaults, id};
use crate::frame::subjects::scoria::load::{TRANSPARENT_QUEUE, create_material, create_texture, variant};
use crate::game::animation::Events;
use crate::game::assets::{Blending, SCREEN_SIZES};
use crate::game::meshes::{Attribute, Layout, Mesh};
use crate::game::scene::{Object, Scene};

/// The names that a host looks up once.
#[derive(Clone, Copy)]
pub struct Ids {
    pub shadow_caster: ScoriaId,
    pub depth_only: ScoriaId,
    pub gbuffer: ScoriaId,
    pub forward: ScoriaId,
    keyword: ScoriaId,
    color_map: ScoriaId,
}

/// The handles, each in the scene's order.
pub struct Loaded {
    context: ScoriaContext,
    pub ids: Ids,
    textures: Vec<ScoriaTexture>,
    materials: Vec<ScoriaMaterial>,
    models: Vec<ScoriaMesh>,
    pub renderers: Vec<ScoriaRenderer>,
    /// What all renderers have in common.
    desc: ScoriaRendererDesc,
}

impl Loaded {
    pub fn new(context: ScoriaContext, Scene { assets, objects, .. }: &Scene) -> Result<Self> {
        let ids = Ids {
            shadow_caster: id(c"ShadowCaster"),
            depth_only: id(c"DepthOnly"),
            gbuffer: id(c"GBuffer"),
            forward: id(c"Forward"),
            keyword: id(c"_DETAIL"),
            color_map: id(c"_ColorMap"),
        };
        let fragments = fragment_shaders!("scoria");
        let shaders = fragments.as_chunks().0[..assets.shaders].iter().enumerate();
        let shaders = shaders.map(|(number, fragments)| create_shader(context, ids, Blending::of(number), fragments));
        let shaders = shaders.collect::<Result<Vec<_>>>()?;
        let textures = assets.textures.iter().map(|texels| create_texture(context, texels));
        let textures = textures.collect::<Result<Vec<_>>>()?;
        let materials = assets.materials.iter().map(|material| {
            let maps = [(ids.color_map, textures[material.texture])];
            let handle = create_material(shaders[material.shader], &material.values, &maps)?;
            call!(scoria_material_set_keyword(handle, ids.keyword, material.has_keyword.into())).map(|()| handle)
        });
        let materials = materials.collect::<Result<Vec<_>>>()?;
        let mut models = assets.meshes.iter().map(|mesh| create_mesh(context, mesh)).collect::<Result<Vec<_>>>()?;
        for meshes in &assets.lod_groups {
            models.push(create_lod_group(context, meshes.map(|mesh| models[mesh]))?);
        }
        let (renderers, desc) = (vec![Default::default(); objects.len()], defaults(scoria_renderer_desc_init));
        let mut loaded = Self { context, ids, textures, materials, models, renderers, desc };
        let descs = Vec::from_iter(objects.iter().map(|object| loaded.describe(object)));
        call!(scoria_renderers_create(context, descs.as_ptr(), descs.len(), 0, loaded.renderers.as_mut_ptr()))?;
        Ok(loaded)
    }

    /// Streams the mesh and the texture, changes the keyword, and replaces the objects.
    pub fn apply(&mut self, events: &Events) -> Result<()> {
        let (&Events { slot, keyword: (material, is_enabled), .. }, context) = (events, self.context);
        let (renderers, count) = (events.first_replaced.., events.spawned.len());
        call!(scoria_renderers_destroy(self.renderers[renderers.clone()].as_ptr(), count, 0))?;
        call!(scoria_mesh_release(mem::replace(&mut self.models[slot], create_mesh(context, events.mesh)?)))?;

        let texture = create_texture(context, events.texture)?;
        call!(scoria_material_set_texture(self.materials[slot], self.ids.color_map, texture, null()))?;
        call!(scoria_texture_release(mem::replace(&mut self.textures[slot], texture)))?;
        call!(scoria_material_set_keyword(self.materials[material], self.ids.keyword, is_enabled.into()))?;

        let descs = events.spawned.each_ref().map(|object| self.describe(object));
        call!(scoria_renderers_create(context, descs.as_ptr(), count, 0, self.renderers[renderers].as_mut_ptr()))
    }

    /// The description points into `self`.
    fn describe(&self, object: &Object) -> ScoriaRendererDesc {
        let (mesh, materials) = (self.models[object.model], &self.materials[object.material]);
        ScoriaRendererDesc { mesh, materials, transform: matrix(&object.transform), ..self.desc }
    }
}

/// Every pass has both variants, as where a shader's description names its keyword for all passes.
fn create_shader(
    context: ScoriaContext,
    ids: Ids,
    blending: Option<Blending>,
    [plain, detailed]: &[Vec<u32>; 2],
) -> Result<ScoriaShader> {
    let (depth_vertex, vertex) = (spirv!("scoria/depth.vert"), spirv!("game/scoria/surface.vert"));
    let with_keyword = |variant| ScoriaVariant { keywords: &ids.keyword, keyword_count: 1, ..variant };
    let depth_variants = [variant(&depth_vertex, None), with_keyword(variant(&depth_vertex, None))];
    let variants = [variant(&vertex, Some(plain)), with_keyword(variant(&vertex, Some(detailed)))];
    let depth =
        ScoriaPassDesc { variants: depth_variants.as_ptr(), variant_count: 2, ..defaults(scoria_pass_desc_init) };
    let shaded = ScoriaPassDesc { variants: variants.as_ptr(), depth_write: 0, ..depth };
    let passes = match blending {
        None => vec![
            ScoriaPassDesc { tag: ids.shadow_caster, ..depth },
            ScoriaPassDesc { tag: ids.depth_only, ..depth },
            ScoriaPassDesc { tag: ids.gbuffer, depth_test: MaybeUninit::new(DepthTest::Equal), ..shaded },
        ],
        Some(blending) => {
            let (src, dst, cull) = match blending {
                Blending::Alpha => (BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha, CullMode::Back),
                Blending::Additive => (BlendFactor::SrcAlpha, BlendFactor::One, CullMode::None),
                Blending::Premultiplied => (BlendFactor::One, BlendFactor::OneMinusSrcAlpha, CullMode::Back),
            };
            let color_blend = MaybeUninit::new(Blend { src, dst, op: BlendOp::Add });
            vec![ScoriaPassDesc { tag: ids.forward, color_blend, cull: MaybeUninit::new(cull), ..shaded }]
        }
    };
    let desc = defaults(scoria_shader_desc_init);
    let queue = blending.map_or(desc.queue, |_| TRANSPARENT_QUEUE);
    let desc = ScoriaShaderDesc { queue, passes: passes.as_ptr(), pass_count: passes.len() as u32, ..desc };
    get!(scoria_shader_create(context, &raw const desc))
}

fn create_mesh(context: ScoriaContext, mesh: &Mesh) -> Result<ScoriaMesh> {
    let describe = |semantic, format, data: *const u8, stride: u32| ScoriaVertexAttribute {
        semantic: MaybeUninit::new(semantic),
        format: MaybeUninit::new(format),
        data: data.cast(),
        stride: stride as usize,
    };
    let mut attributes = Vec::with_capacity(4);
    attributes.push(describe(Semantic::Position, VertexFormat::Float3, mesh.positions.as_ptr().cast(), 0));
    for (attribute, offset) in mesh.layout.attributes() {
        let (semantic, format) = match attribute {
            Attribute::Normal => (Semantic::Normal, VertexFormat::Float3),
            Attribute::PackedNormal => (Semantic::Normal, VertexFormat::Snorm8x4),
            Attribute::Uv => (Semantic::Uv0, VertexFormat::Float2),
            Attribute::PackedUv => (Semantic::Uv0, VertexFormat::Unorm16x2),
            Attribute::Tangent => (Semantic::Tangent, VertexFormat::Snorm8x4),
            Attribute::Color => (Semantic::Color, VertexFormat::Unorm8x4),
            Attribute::Joints | Attribute::Weights => continue,
        };
        attributes.push(describe(semantic, format, mesh.attributes[offset as usize..].as_ptr(), mesh.layout.stride()));
    }
    let mut desc = ScoriaMeshDesc {
        vertex_count: mesh.positions.len() as u32,
        attributes: attributes.as_ptr(),
        attribute_count: attributes.len() as u32,
        indices: mesh.indices.as_ptr().cast(),
        index_count: mesh.indices.len() as u32,
        index_type: MaybeUninit::new(IndexType::U16),
        ..defaults(scoria_mesh_desc_init)
    };
    let joints = Vec::from_iter(mesh.skin(Attribute::Joints));
    let weights = Vec::from_iter(mesh.skin(Attribute::Weights).map(f32::from));
    if mesh.layout == Layout::Skinned {
        (desc.weights_per_vertex, desc.joints, desc.weights) = (2, joints.as_ptr(), weights.as_ptr());
    }
    get!(scoria_mesh_create(context, &raw const desc))
}

fn create_lod_group(context: ScoriaContext, meshes: [ScoriaMesh; SCREEN_SIZES.len()]) -> Result<ScoriaMesh> {
    let level = |(mesh, screen_size)| ScoriaLodLevel { mesh, screen_size, first_material: 0 };
    let levels = Vec::from_iter(meshes.into_iter().zip(SCREEN_SIZES).map(level));
    let desc = defaults(scoria_lod_group_desc_init);
    let desc = ScoriaLodGroupDesc { levels: levels.as_ptr(), level_count: levels.len(), ..desc };
    get!(scoria_lod_group_create(context, &raw const desc))
}
