//! Opens a .gltf or .glb file: its JSON, its buffers, and whether its required extensions can be honoured.
//!
//! The `gltf` crate supplies the container and the schema types. Its own root type and readers are not used, because
//! they refuse or panic on valid files: empty scenes, quantised attributes, accessors without a buffer view.

use std::any::type_name;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Value, animation, buffer, texture};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::uri;

/// The starts of the names of extensions that are honoured, or that a picture can do without.
const ACCEPTED_EXTENSIONS: &[&str] = &[
    "EXT_lights_",
    "EXT_materials_",
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_lights_",
    "KHR_materials_",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
    "KHR_xmp",
];

/// The parts of the JSON that the viewer reads.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a glTF object")]
pub struct Json {
    asset: Option<json::Asset>,
    extensions_required: Vec<String>,
    buffers: Vec<json::Buffer>,
    pub accessors: Vec<json::Accessor>,
    pub animations: Vec<Animation>,
    pub buffer_views: Vec<buffer::View>,
    pub extensions: Extensions,
    pub images: Vec<json::Image>,
    pub materials: Vec<json::Material>,
    pub meshes: Vec<json::Mesh>,
    pub nodes: Vec<json::Node>,
    pub samplers: Vec<texture::Sampler>,
    pub scene: Option<Index<Scene>>,
    pub scenes: Vec<Scene>,
    pub skins: Vec<json::Skin>,
    pub textures: Vec<json::Texture>,
}

#[derive(Deserialize)]
pub struct Scene {
    #[serde(default)]
    pub nodes: Vec<Index<json::Node>>,
}

/// Unlike the `gltf` crate's, it takes channels that name no node, as those of KHR_animation_pointer do.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Animation {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
    pub samplers: Vec<animation::Sampler>,
}

#[derive(Deserialize)]
pub struct Channel {
    pub sampler: Index<animation::Sampler>,
    pub target: ChannelTarget,
}

#[derive(Deserialize)]
pub struct ChannelTarget {
    pub node: Option<Index<json::Node>>,
    pub path: Checked<animation::Property>,
}

pub struct Document {
    pub json: Json,
    /// What relative URIs start from.
    pub folder: PathBuf,
    buffers: Vec<Vec<u8>>,
}

impl Document {
    pub fn open(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).context("cannot read it")?;
        let (json, mut chunk) = if bytes.starts_with(b"glTF") { parse_glb(bytes)? } else { (parse(&bytes)?, None) };
        check_support(&json)?;

        let folder = path.parent().unwrap_or(path).to_owned();
        let buffers = json.buffers.iter().enumerate().map(|(number, buffer)| {
            let bytes = match &buffer.uri {
                Some(uri) => uri::read(&folder, uri).with_context(|| format!("buffer {number}"))?,
                None => chunk.take().with_context(|| format!("buffer {number} has no URI and no GLB chunk"))?,
            };
            let (found, stated) = (bytes.len() as u64, buffer.byte_length.0);
            ensure!(found >= stated, "buffer {number} is cut short: it has {found} of its {stated} bytes");
            Ok(bytes)
        });
        Ok(Self { buffers: buffers.collect::<Result<_>>()?, json, folder })
    }

    /// The bytes of a buffer view.
    pub fn view(&self, index: Index<buffer::View>) -> Result<&[u8]> {
        let view = at(&self.json.buffer_views, index)?;
        at(&self.json.buffers, view.buffer)?;
        let (start, length) = (view.byte_offset.unwrap_or_default().0 as usize, view.byte_length.0 as usize);
        let bytes = self.buffers[view.buffer.value()].get(start..start.saturating_add(length));
        bytes.with_context(|| format!("buffer view {index} runs past the end of buffer {}", view.buffer))
    }
}

/// The JSON and the binary chunk, which keeps the file's memory because it is most of the file.
fn parse_glb(mut bytes: Vec<u8>) -> Result<(Json, Option<Vec<u8>>)> {
    // The file's header, and that of each chunk.
    const HEADERS: usize = 12 + 8 + 8;
    let glb = split_glb(&bytes).context("damaged GLB file")?;
    let (json, start) = (parse(&glb.json)?, HEADERS + glb.json.len());
    let Some(length) = glb.bin.map(|chunk| chunk.len()) else { return Ok((json, None)) };
    bytes.drain(..start);
    bytes.truncate(length);
    Ok((json, Some(bytes)))
}

fn split_glb(bytes: &[u8]) -> Result<gltf::Glb<'_>> {
    let stated = bytes.as_chunks().0.get(2).map(|&word| u32::from_le_bytes(word) as usize);
    let (stated, found) = (stated.context("its header is cut short")?, bytes.len());
    ensure!((12..=found).contains(&stated), "its header gives a length of {stated} bytes, but it has {found}");
    gltf::Glb::from_slice(&bytes[..stated]).map_err(|error| anyhow!("{error}"))
}

fn parse(text: &[u8]) -> Result<Json> {
    let is_utf16 = matches!(text, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    ensure!(!is_utf16, "it is saved as UTF-16, but glTF must be UTF-8");
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    // The slower second reading takes what the first does not, and names the property at fault.
    serde_json::from_slice(text).or_else(|_| {
        let mut value = serde_json::from_slice(text).context("it is neither a GLB file nor valid JSON")?;
        make_integers(&mut value);
        check_version(value["asset"]["version"].as_str())?;
        serde_path_to_error::deserialize(value).context("invalid glTF")
    })
}

/// glTF lets an integer be written as `3.0` or `3e0`.
fn make_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_integers),
        Value::Object(members) => members.values_mut().for_each(make_integers),
        _ => {
            if let Some(number) = value.as_f64().filter(|&number| number == f64::from(number as u32)) {
                *value = (number as u32).into();
            }
        }
    }
}

fn check_version(version: Option<&str>) -> Result<()> {
    let version = version.context("it is not glTF: it has no asset.version")?;
    ensure!(version.split('.').next() == Some("2"), "it is glTF {version}, and only glTF 2 is supported");
    Ok(())
}

fn check_support(json: &Json) -> Result<()> {
    check_version(json.asset.as_ref().map(|asset| asset.version.as_str()))?;
    let names = json.extensions_required.iter().map(String::as_str);
    let refused: Vec<_> =
        names.filter(|name| !ACCEPTED_EXTENSIONS.iter().any(|start| name.starts_with(start))).collect();
    ensure!(refused.is_empty(), "it requires {}, which the viewer does not support", refused.join(" and "));
    Ok(())
}

/// The item that an index names.
pub fn at<T>(items: &[T], index: Index<T>) -> Result<&T> {
    let missing = || format!("{} does not exist: the file has {}", label(index, &None), items.len());
    items.get(index.value()).with_context(missing)
}

/// How messages name an item: `mesh 3 (Wheel)`.
pub fn label<T>(index: Index<T>, name: &Option<String>) -> String {
    let kind = type_name::<T>().rsplit("::").next().unwrap_or_default().to_lowercase().replace("view", "buffer view");
    name.as_ref().map_or_else(|| format!("{kind} {index}"), |name| format!("{kind} {index} ({name})"))
}

/// The value of an enumerated property.
pub fn known<T>(value: Checked<T>, property: &str) -> Result<T> {
    let Checked::Valid(value) = value else { bail!("its {property} is not one that glTF defines") };
    Ok(value)
}

/// The extensions of an object that the `gltf` crate leaves as JSON.
pub type Extensions = serde_json::Map<String, Value>;

/// One of an object's extensions, where it has it.
pub fn extension<T: DeserializeOwned>(extensions: Option<&Extensions>, name: &str) -> Result<Option<T>> {
    let Some(mut value) = extensions.and_then(|extensions| extensions.get(name)).cloned() else { return Ok(None) };
    make_integers(&mut value);
    serde_path_to_error::deserialize(value).with_context(|| format!("invalid {name}"))
}
