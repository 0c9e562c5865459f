//! Resolves glTF textures to samplers and images, and decodes the images that are in use.

use std::borrow::Cow;

use anyhow::{Context, Result, anyhow, bail, ensure};
use gltf::json::texture::{self, MagFilter, MinFilter, WrappingMode};
use gltf::json::{self, Index};
use image::RgbaImage;
use indexmap::IndexMap;
use rayon::prelude::*;
use scoria::{Filter, Sampler, Wrap};
use serde::Deserialize;

use super::document::{Document, at, extension, known, label};
use super::{in_order, uri};

pub struct Image {
    pub name: String,
    pub pixels: RgbaImage,
    /// Whether it holds sRGB colours, rather than linear data.
    pub is_color: bool,
    pub needs_mips: bool,
}

/// Each image in use, once as colour and once as data where it is both, and whether any sampler reads its mips.
#[derive(Default)]
pub struct ImageList(IndexMap<(Index<json::Image>, bool), bool>);

#[derive(Deserialize)]
struct WebP {
    source: Index<json::Image>,
}

impl ImageList {
    /// Adds a texture's image, and returns its place in the list and its sampler. A texture need not have an image.
    pub fn add(
        &mut self,
        document: &Document,
        index: Index<json::Texture>,
        is_color: bool,
    ) -> Result<Option<(usize, Sampler)>> {
        let texture = at(&document.json.textures, index)?;
        let webp = extension::<WebP>(texture.extensions.as_ref().map(|all| &all.others), "EXT_texture_webp")?;
        // The `gltf` crate reads an absent source as the greatest index.
        let plain = Some(texture.source).filter(|&source| source != Index::new(u32::MAX));
        let Some(source) = webp.map(|webp| webp.source).or(plain) else { return Ok(None) };

        let sampler = match texture.sampler {
            Some(index) => sampler(at(&document.json.samplers, index)?).with_context(|| label(index, &None))?,
            None => Sampler::default(),
        };
        let entry = self.0.entry((source, is_color));
        let place = entry.index();
        *entry.or_default() |= sampler.mip_filter.is_some();
        Ok(Some((place, sampler)))
    }

    pub fn decode(self, document: &Document) -> Result<Vec<Image>> {
        in_order(Vec::from_iter(self.0).into_par_iter().map(|((index, is_color), needs_mips)| {
            let image = at(&document.json.images, index)?;
            let file = image.uri.as_ref().filter(|uri| !uri.starts_with("data:"));
            let name = label(index, &file.or(image.name.as_ref()).cloned());
            Ok(Image { pixels: decode(document, image).with_context(|| name.clone())?, name, is_color, needs_mips })
        }))
    }
}

/// The bytes decide the format, since stated types are often wrong. As glTF requires, colour profiles are ignored.
fn decode(document: &Document, image: &json::Image) -> Result<RgbaImage> {
    let bytes: Cow<[u8]> = match (image.buffer_view, &image.uri) {
        (Some(view), _) => document.view(view)?.into(),
        (None, Some(uri)) => uri::read(&document.folder, uri)?.into(),
        (None, None) => bail!("it has no URI and no buffer view"),
    };
    ensure!(!is_cut_jpeg(&bytes), "its JPEG data is cut short");
    let decoded = image::load_from_memory(&bytes);
    Ok(decoded.map_err(|error| anyhow!("cannot decode it as PNG, JPEG or WebP: {error}"))?.into_rgba8())
}

/// Whether a JPEG's last scan has no end marker. The decoder would fill in the rest without a word.
fn is_cut_jpeg(bytes: &[u8]) -> bool {
    const START: [u8; 2] = [0xFF, 0xD8];
    const SCAN: [u8; 2] = [0xFF, 0xDA];
    const END: [u8; 2] = [0xFF, 0xD9];
    bytes.starts_with(&START) && bytes.array_windows().rfind(|pair| [SCAN, END].contains(pair)) == Some(&SCAN)
}

fn sampler(sampler: &texture::Sampler) -> Result<Sampler> {
    use Filter::{Linear, Nearest};
    let (min_filter, mip_filter) = match sampler.min_filter.map(|filter| known(filter, "minFilter")).transpose()? {
        Some(MinFilter::Nearest) => (Nearest, None),
        Some(MinFilter::Linear) => (Linear, None),
        Some(MinFilter::NearestMipmapNearest) => (Nearest, Some(Nearest)),
        Some(MinFilter::LinearMipmapNearest) => (Linear, Some(Nearest)),
        Some(MinFilter::NearestMipmapLinear) => (Nearest, Some(Linear)),
        Some(MinFilter::LinearMipmapLinear) | None => (Linear, Some(Linear)),
    };
    let mag_filter = match sampler.mag_filter.map(|filter| known(filter, "magFilter")).transpose()? {
        Some(MagFilter::Nearest) => Nearest,
        Some(MagFilter::Linear) | None => Linear,
    };
    let wrap = |mode| match mode {
        WrappingMode::ClampToEdge => Wrap::Clamp,
        WrappingMode::MirroredRepeat => Wrap::Mirror,
        WrappingMode::Repeat => Wrap::Repeat,
    };
    let (wrap_u, wrap_v) = (wrap(known(sampler.wrap_s, "wrapS")?), wrap(known(sampler.wrap_t, "wrapT")?));
    Ok(Sampler { min_filter, mag_filter, mip_filter, wrap_u, wrap_v, ..Sampler::default() })
}
