//! Turns a glTF file into plain data: images, surfaces, triangles, lamps, and the nodes and joints that place them.
//!
//! Only what the scene shows is decoded, once however many nodes use it, and on every core. Nothing in the file is
//! trusted: each index and length is checked where it is used.

mod accessor;
mod bounds;
mod clip;
mod curve;
mod document;
mod geometry;
mod images;
mod lamps;
mod morph;
mod nodes;
mod primitive;
mod scatter;
mod skin;
mod surface;
mod tangents;
mod uri;

use std::path::Path;

use anyhow::{Context, Result};
use gltf::json::mesh::Primitive;
use indexmap::IndexSet;
use rayon::prelude::*;

pub use bounds::Corners;
pub use clip::Choice;
use clip::Clip;
use document::{Document, at, label};
pub use geometry::Geometry;
pub use images::Image;
use images::ImageList;
pub use lamps::Lamp;
use morph::Morph;
pub use nodes::Nodes;
use nodes::{Placement, Shape};
use primitive::Deformers;
use skin::{Joints, Winding, is_skinned};
pub use surface::{Alpha, Surface};

pub struct Model {
    pub images: Vec<Image>,
    pub surfaces: Vec<Surface>,
    pub parts: Vec<Part>,
    pub lamps: Vec<Lamp>,
    pub nodes: Nodes,
}

/// One glTF primitive, with one skin and one set of morph weights.
pub struct Part {
    pub name: String,
    pub geometry: Geometry,
    /// Its place in the model's surfaces.
    pub surface: usize,
    pub rig: Rig,
}

/// What poses a part.
pub struct Rig {
    /// One for each copy.
    pub placements: Vec<Placement>,
    pub skin: Option<(Joints, Winding)>,
    pub morph: Option<Morph>,
}

impl Model {
    pub fn load(path: &Path, clip: Choice) -> Result<Self> {
        let document = &Document::open(path)?;
        let nodes = Nodes::new(document, Clip::read(document, clip)?)?;
        let shapes = nodes.placements(document)?;
        let lamps = Lamp::read_all(document, &nodes)?;

        let mut materials = IndexSet::new();
        let mut primitives = Vec::new();
        for (shape, placements) in &shapes {
            let mesh = at(&document.json.meshes, shape.mesh)?;
            for (number, primitive) in mesh.primitives.iter().enumerate() {
                let name = format!("{}, primitive {number}", label(shape.mesh, &mesh.name));
                let surface = materials.insert_full(primitive.material).0;
                primitives.push((name, primitive, surface, shape, placements));
            }
        }

        let mut images = ImageList::default();
        let read = |material| Surface::read(document, material, &mut images);
        let surfaces = materials.into_iter().map(read).collect::<Result<Vec<_>>>()?;

        let parts = primitives.into_par_iter().map(|(name, primitive, surface, shape, placements)| {
            let part = read_part(document, &nodes, &name, primitive, &surfaces[surface], shape, placements);
            Ok(part.with_context(|| name.clone())?.map(|(geometry, rig)| Part { name, geometry, surface, rig }))
        });
        let (parts, images) = rayon::join(|| in_order(parts), || images.decode(document));
        Ok(Self { parts: parts?.into_iter().flatten().collect(), images: images?, surfaces, lamps, nodes })
    }
}

fn read_part(
    document: &Document,
    nodes: &Nodes,
    name: &str,
    primitive: &Primitive,
    surface: &Surface,
    shape: &Shape,
    placements: &[Placement],
) -> Result<Option<(Geometry, Rig)>> {
    let joints = shape.skin.filter(|_| is_skinned(primitive)).map(|skin| Joints::read(document, skin)).transpose()?;
    let deformers = Deformers {
        weights: bytemuck::cast_slice(&shape.weights),
        animated_weights: shape.morphed_by.and_then(|node| nodes.animated_weights(node)),
        joint_count: joints.as_ref().map(Joints::count),
    };
    Ok(primitive::read(document, name, primitive, surface, deformers)?.map(|(geometry, morph)| {
        let skin = joints.map(|joints| (joints, Winding::new(&geometry)));
        (geometry, Rig { placements: placements.to_vec(), skin, morph })
    }))
}

/// Gathers parallel work so that the error reported is the file's first, whichever thread meets one first.
fn in_order<T: Send>(results: impl ParallelIterator<Item = Result<T>>) -> Result<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}
