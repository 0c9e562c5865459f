//! CPU copies of the meshes that static batching merges. No other mesh has one.
//!
//! A copy starts from the writes that wait for the submit, and from the GPU where those do not cover it. After that
//! it follows each submit's writes.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::Result;
use crate::scene::geometry::{Mesh, Meshes};
use crate::scene::store::{Store, Writes};

/// Gives these bytes of the GPU's stores, one range after another, as the last submit left them.
pub(crate) type Fetch<'a> = &'a mut dyn FnMut(&[(Store, Range<u64>)]) -> Result<Vec<u8>>;

/// One mesh's part of one store.
struct StoreCopy {
    store: Store,
    offset: u64,
    bytes: Vec<u8>,
}

/// A mesh's indices, and then each of its attributes in the order of their locations.
pub(crate) struct MeshCopy(Vec<StoreCopy>);

impl MeshCopy {
    fn new(mesh: &Mesh, meshes: &Meshes) -> Self {
        let part = |(store, range): (Store, Range<u64>)| StoreCopy {
            store,
            offset: range.start,
            bytes: vec![0; range.count()],
        };
        let mut parts = Vec::from_iter(meshes.arenas.bytes_of(&meshes.data[mesh.index()].allocation).map(part));
        // Half of the last word may never be written.
        parts[0].bytes.truncate((mesh.info().index_count * mesh.info().index_type.size()) as usize);
        Self(parts)
    }

    pub fn indices(&self) -> &[u8] {
        &self.0[0].bytes
    }

    pub fn attributes(&self) -> impl Iterator<Item = &[u8]> {
        self.0[1..].iter().map(|part| &part.bytes[..])
    }

    fn size(&self) -> u64 {
        self.0.iter().map(|part| part.bytes.len() as u64).sum()
    }

    /// Applies the writes that wait, and returns how many of its bytes they cover.
    fn follow_writes(&mut self, writes: &Writes) -> u64 {
        self.0.iter_mut().map(|part| writes.overlay(part.store, part.offset, &mut part.bytes) as u64).sum()
    }
}

#[derive(Default)]
pub(crate) struct MeshCopies {
    by_mesh: FxHashMap<u32, MeshCopy>,
    pub bytes: u64,
    /// Those of the meshes that have changed.
    touched: FxHashSet<u32>,
}

impl MeshCopies {
    pub fn get(&self, mesh: &Mesh) -> &MeshCopy {
        &self.by_mesh[&mesh.index()]
    }

    pub fn touch(&mut self, mesh: &Mesh) {
        self.touched.extend(self.by_mesh.contains_key(&mesh.index()).then_some(mesh.index()));
    }

    pub fn remove(&mut self, mesh: u32) {
        self.touched.remove(&mesh);
        self.bytes -= self.by_mesh.remove(&mesh).map_or(0, |source| source.size());
    }

    /// Returns the meshes that changed.
    pub fn follow_writes(&mut self, writes: &Writes) -> FxHashSet<u32> {
        for mesh in &self.touched {
            self.by_mesh.get_mut(mesh).expect("only copies are touched").follow_writes(writes);
        }
        std::mem::take(&mut self.touched)
    }

    /// Copies those of these meshes that have no copy yet, with at most one fetch.
    pub fn add<'a>(
        &mut self,
        wanted: impl Iterator<Item = &'a Mesh>,
        (meshes, writes): (&Meshes, &Writes),
        fetch: Fetch,
    ) -> Result<()> {
        let mut uploaded = FxHashMap::default();
        for mesh in wanted {
            if !self.by_mesh.contains_key(&mesh.index()) && !uploaded.contains_key(&mesh.index()) {
                let mut source = MeshCopy::new(mesh, meshes);
                match source.follow_writes(writes) == source.size() {
                    true => self.insert(mesh.index(), source),
                    false => drop(uploaded.insert(mesh.index(), source)),
                }
            }
        }
        let uploaded = Vec::from_iter(uploaded);
        let range = |part: &StoreCopy| (part.store, part.offset..part.offset + part.bytes.len() as u64);
        let fetched = fetch(&Vec::from_iter(uploaded.iter().flat_map(|(_, source)| &source.0).map(range)))?;
        let mut rest = &fetched[..];
        for (mesh, mut source) in uploaded {
            for StoreCopy { bytes, .. } in &mut source.0 {
                let own = rest.split_off(..bytes.len()).expect("every part was fetched");
                bytes.copy_from_slice(own);
            }
            source.follow_writes(writes);
            self.insert(mesh, source);
        }
        Ok(())
    }

    fn insert(&mut self, mesh: u32, source: MeshCopy) {
        self.bytes += source.size();
        self.by_mesh.insert(mesh, source);
    }
}
