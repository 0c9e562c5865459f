//! Turns a glTF file into plain data: images, surfaces, and triangles in their rest pose with the places they stand in.
//!
//! Only what the scene shows is decoded, once however many nodes use it, and on every core. Nothing in the file is
//! trusted: each index and length is checked where it is used.

mod accessor;
mod document;
mod geometry;
mod images;
mod nodes;
mod pose;
mod primitive;
mod surface;
mod tangents;
mod uri;

use std::path::Path;

use anyhow::{Context, Result};
use indexmap::IndexSet;
use rayon::prelude::*;
use scoria::glam::{Mat3, Mat4};

use document::{Document, at, label};
pub use geometry::{Corners, Geometry};
pub use images::Image;
use images::ImageList;
use nodes::Nodes;
use pose::Pose;
pub use surface::{Alpha, Surface};

pub struct Model {
    pub images: Vec<Image>,
    pub surfaces: Vec<Surface>,
    pub parts: Vec<Part>,
}

/// One glTF primitive in one pose.
pub struct Part {
    pub name: String,
    pub geometry: Geometry,
    /// Its place in the model's surfaces.
    pub surface: usize,
    /// Where each copy stands in the world.
    pub transforms: Vec<Mat4>,
}

impl Model {
    pub fn load(path: &Path) -> Result<Self> {
        let document = &Document::open(path)?;
        let nodes = Nodes::new(document)?;
        let placements = nodes.placements(document)?;

        let mut materials = IndexSet::new();
        let mut primitives = Vec::new();
        for (shape, transforms) in &placements {
            let mesh = at(&document.json.meshes, shape.mesh)?;
            for (number, primitive) in mesh.primitives.iter().enumerate() {
                let name = format!("{}, primitive {number}", label(shape.mesh, &mesh.name));
                primitives.push((name, primitive, materials.insert_full(primitive.material).0, shape, transforms));
            }
        }

        let mut images = ImageList::default();
        let surfaces = materials.into_iter().map(|material| Surface::read(document, material, &mut images));
        let surfaces = surfaces.collect::<Result<Vec<_>>>()?;

        let parts = primitives.into_par_iter().map(|(name, primitive, surface, shape, transforms)| {
            let read = |pose| primitive::read(document, primitive, &surfaces[surface], &pose);
            let geometry = Pose::new(document, &nodes, shape).and_then(read).with_context(|| name.clone())?;
            Ok(geometry.map(|geometry| Part { name, geometry, surface, transforms: transforms.clone() }))
        });
        let (parts, images) = rayon::join(|| in_order(parts), || images.decode(document));
        Ok(Self { parts: parts?.into_iter().flatten().collect(), images: images?, surfaces })
    }

    /// A world-space box around everything, unless there is nothing.
    pub fn bounds(&self) -> Option<Corners> {
        let boxes = self.parts.iter().filter_map(|part| Some((part, Corners::around(part.geometry.points())?)));
        Corners::around(boxes.flat_map(|(part, Corners { min, max })| {
            part.transforms.iter().flat_map(move |&transform| {
                let center = transform.transform_point3(min.midpoint(max));
                let extent = Mat3::from_mat4(transform).abs() * (max - min) / 2.0;
                [center - extent, center + extent]
            })
        }))
    }
}

/// Gathers parallel work so that the error reported is the file's first, whichever thread meets one first.
fn in_order<T: Send>(results: impl ParallelIterator<Item = Result<T>>) -> Result<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}
