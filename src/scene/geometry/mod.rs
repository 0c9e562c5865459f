//! Meshes and LOD groups: their vertices, their arenas and their bounding boxes.

mod arenas;
mod bounds;
mod lods;
mod meshes;
mod vertex;

pub use bounds::Bounds;
pub(crate) use bounds::{Aabb, BoundsTable};
pub use lods::{LodGroupDesc, LodLevel};
pub(crate) use lods::{LodRecord, Lods};
pub use meshes::{IndexType, Indices, Mesh, MeshDesc, Submesh, Topology};
pub(crate) use meshes::{MeshInfo, Meshes, NewMesh};
pub(crate) use vertex::{JOINTS, LOCATIONS, Streams, VERTEX_DEFAULTS, VertexLayout, WEIGHTS};
pub use vertex::{Semantic, VertexAttribute, VertexFormat};
