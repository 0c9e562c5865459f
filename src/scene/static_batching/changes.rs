//! What the scene notes for static batching, which works beside it.

use std::collections::BTreeSet;

use super::combine::chunk_layout;
use super::mesh_copies::MeshCopies;
use crate::base::{Result, ensure};
use crate::scene::Scene;
use crate::scene::geometry::{JOINTS, Topology, VertexLayout};
use crate::scene::renderers::Settings;

#[derive(Default)]
pub(crate) struct StaticChanges {
    /// The side of a cell, while static batching is on.
    pub(super) chunk_size: Option<f32>,
    /// The slots that must be placed again.
    pub(super) touched: BTreeSet<u32>,
    /// A material's queue may have changed.
    pub requeued: bool,
    pub mesh_copies: MeshCopies,
}

impl StaticChanges {
    pub fn is_on(&self) -> bool {
        self.chunk_size.is_some()
    }

    /// Notes a change to a slot that has, or had, these settings.
    #[inline]
    pub fn touch(&mut self, slot: u32, settings: &Settings) {
        if self.chunk_size.is_some() && settings.is_static {
            self.touched.insert(slot);
        }
    }

    /// The layout that such meshes would be merged into, while static batching is on.
    pub fn merged_layout(&self, layout: VertexLayout, topology: Topology) -> Option<VertexLayout> {
        (self.chunk_size.is_some() && topology == Topology::Triangles && layout[JOINTS].is_none())
            .then(|| chunk_layout(layout))
    }

    pub fn has_work(&self) -> bool {
        !self.touched.is_empty()
    }
}

impl Scene {
    pub fn set_static_batching(&mut self, chunk_size: Option<f32>) -> Result<()> {
        if let Some(size) = chunk_size {
            ensure!(size > 0.0 && size.is_finite(), InvalidArgument, "the chunk size is {size}, not a positive number");
        }
        if std::mem::replace(&mut self.statics.chunk_size, chunk_size) != chunk_size {
            let statics = (0..).zip(&self.renderers.settings).filter(|(_, settings)| settings.is_static);
            self.statics.touched.extend(statics.map(|(slot, _)| slot));
        }
        Ok(())
    }
}
