//! Restates a glTF material, with its extensions, in the terms of the standard shader.

use anyhow::{Context, Result};
use gltf::json::material::AlphaMode;
use gltf::json::{Index, Material, Texture};
use indexmap::IndexSet;
use scoria::Sampler;
use serde::Deserialize;

use super::document::{Document, Extensions, at, extension, known, label};
use super::images::ImageList;

const NORMAL_MAP: &str = "_NormalMap";
/// The UV sets that the standard shader reads.
const UV_SETS: usize = 2;

pub struct Surface {
    pub name: String,
    pub base_color: [f32; 4],
    pub metallic: f32,
    pub roughness: f32,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub emission: [f32; 3],
    pub unlit: bool,
    pub double_sided: bool,
    pub alpha: Alpha,
    pub maps: Vec<Map>,
    /// The `n` of the TEXCOORD_n that goes into each of the shader's UV sets.
    pub tex_coords: IndexSet<u32>,
}

pub enum Alpha {
    Opaque,
    Mask { cutoff: f32 },
    Blend,
}

pub struct Map {
    /// The shader's name for it.
    pub property: &'static str,
    /// Its place in the model's images.
    pub image: usize,
    pub sampler: Sampler,
    pub uv_set: usize,
    pub scale_and_offset: [f32; 4],
    pub rotation: f32,
}

/// What glTF's three kinds of texture reference have in common.
struct Reference<'a> {
    texture: Index<Texture>,
    tex_coord: u32,
    extensions: Option<&'a Extensions>,
}

macro_rules! reference {
    ($info:expr) => {
        $info.as_ref().map(|info| Reference {
            texture: info.index,
            tex_coord: info.tex_coord,
            extensions: info.extensions.as_ref().map(|extensions| &extensions.others),
        })
    };
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TextureTransform {
    offset: [f32; 2],
    rotation: f32,
    scale: Option<[f32; 2]>,
    tex_coord: Option<u32>,
}

impl Surface {
    /// Reads a material, or without one glTF's default material, and adds its images to the list.
    pub fn read(document: &Document, index: Option<Index<Material>>, images: &mut ImageList) -> Result<Self> {
        let Some(index) = index else { return Self::new(document, "default", &Material::default(), images) };
        let material = at(&document.json.materials, index)?;
        let name = label(index, &material.name);
        Self::new(document, &name, material, images).context(name)
    }

    /// The UV set of the normal map, where there is one.
    pub fn normal_uv_set(&self) -> Option<usize> {
        self.maps.iter().find(|map| map.property == NORMAL_MAP).map(|map| map.uv_set)
    }

    fn new(document: &Document, name: &str, material: &Material, images: &mut ImageList) -> Result<Self> {
        let (pbr, extensions) = (&material.pbr_metallic_roughness, material.extensions.clone().unwrap_or_default());
        let unlit = extensions.unlit.is_some();
        let strength = extensions.emissive_strength.map_or(1.0, |extension| extension.emissive_strength.0);
        let mut surface = Self {
            name: name.into(),
            base_color: pbr.base_color_factor.0,
            metallic: pbr.metallic_factor.0,
            roughness: pbr.roughness_factor.0,
            normal_scale: material.normal_texture.as_ref().map_or(1.0, |map| map.scale),
            occlusion_strength: material.occlusion_texture.as_ref().map_or(1.0, |map| map.strength.0),
            emission: if unlit { [0.0; 3] } else { material.emissive_factor.0.map(|channel| channel * strength) },
            unlit,
            double_sided: material.double_sided,
            alpha: match known(material.alpha_mode, "alphaMode")? {
                AlphaMode::Opaque => Alpha::Opaque,
                AlphaMode::Mask => Alpha::Mask { cutoff: material.alpha_cutoff.unwrap_or_default().0 },
                AlphaMode::Blend => Alpha::Blend,
            },
            maps: Vec::new(),
            tex_coords: IndexSet::new(),
        };

        let (mut base, mut metallic_roughness) = (&pbr.base_color_texture, &pbr.metallic_roughness_texture);
        // The GBuffer has no specular colour, so a specular-glossiness surface is shown as a dielectric.
        if let Some(glossy) = &extensions.pbr_specular_glossiness {
            (base, metallic_roughness) = (&glossy.diffuse_texture, &None);
            surface.base_color = glossy.diffuse_factor.0;
            (surface.metallic, surface.roughness) = (0.0, 1.0 - glossy.glossiness_factor.0);
        }

        // In the order of their claim to a UV set. An unlit surface has only the first.
        let maps = [
            ("_BaseMap", true, reference!(base)),
            (NORMAL_MAP, false, reference!(material.normal_texture)),
            ("_MetallicRoughnessMap", false, reference!(metallic_roughness)),
            ("_EmissionMap", true, reference!(material.emissive_texture)),
            ("_OcclusionMap", false, reference!(material.occlusion_texture)),
        ];
        for (property, is_color, reference) in maps.into_iter().take(if unlit { 1 } else { usize::MAX }) {
            let Some(Reference { texture, tex_coord, extensions }) = reference else { continue };
            let transform: TextureTransform = extension(extensions, "KHR_texture_transform")?.unwrap_or_default();
            let tex_coord = transform.tex_coord.unwrap_or(tex_coord);
            if surface.tex_coords.len() == UV_SETS && !surface.tex_coords.contains(&tex_coord) {
                eprintln!(
                    "warning: {name}: {property} is left out, since TEXCOORD_{tex_coord} would be a third UV set"
                );
            } else if let Some((image, sampler)) = images.add(document, texture, is_color)? {
                let ([width, height], [u, v]) = (transform.scale.unwrap_or([1.0; 2]), transform.offset);
                let (uv_set, scale_and_offset) = (surface.tex_coords.insert_full(tex_coord).0, [width, height, u, v]);
                surface.maps.push(Map {
                    property,
                    image,
                    sampler,
                    uv_set,
                    scale_and_offset,
                    rotation: transform.rotation,
                });
            }
        }
        Ok(surface)
    }
}
