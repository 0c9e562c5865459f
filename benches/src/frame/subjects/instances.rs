//! The scene as the instanced subjects draw it: all meshes in shared buffers, and one draw per mesh.
//!
//! An instance is one word that names its object, material and mesh; `instanced/resources.glsl` unpacks it. Each mesh
//! owns a range of the instance buffer with room for all its objects, and a frame fills the start of each range.

use std::array;

use bytemuck::{Pod, Zeroable};

use crate::frame::scene::{MATERIALS, MESHES, Scene};

/// The vertex buffers, by slot, which is also the shader location: instances, positions and normals.
pub const STREAMS: [Stream; 3] = [Stream::Instance, Stream::Vector, Stream::Vector];
/// How many of the streams Pre-Z reads.
pub const DEPTH_STREAMS: usize = 2;

#[derive(Clone, Copy)]
pub enum Stream {
    /// One word per instance.
    Instance,
    /// Three floats per vertex.
    Vector,
}

impl Stream {
    pub fn stride(self) -> u32 {
        match self {
            Self::Instance => 4,
            Self::Vector => 12,
        }
    }
}

/// One mesh's draw, laid out as `VkDrawIndexedIndirectCommand`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Draw {
    pub index_count: u32,
    pub instance_count: u32,
    pub first_index: u32,
    pub vertex_offset: i32,
    pub first_instance: u32,
}

/// The contents of the shared vertex and index buffers.
pub struct Geometry {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub indices: Vec<u16>,
}

impl Geometry {
    pub fn new(scene: &Scene) -> Self {
        Self {
            positions: scene.meshes.iter().flat_map(|mesh| mesh.positions).collect(),
            normals: scene.meshes.iter().flat_map(|mesh| mesh.normals).collect(),
            indices: scene.meshes.iter().flat_map(|mesh| mesh.indices).collect(),
        }
    }
}

/// Each mesh's draw from the buffers of [`Geometry`], with no instances yet.
pub fn empty_draws(scene: &Scene) -> [Draw; MESHES] {
    array::from_fn(|index| {
        let mesh = &scene.meshes[index];
        Draw {
            index_count: mesh.indices.len() as u32,
            instance_count: 0,
            first_index: (index * mesh.indices.len()) as u32,
            vertex_offset: (index * mesh.positions.len()) as i32,
            first_instance: scene.objects.iter().filter(|object| object.mesh < index).count() as u32,
        }
    })
}

/// Each object's instance word.
pub fn instances(scene: &Scene) -> Vec<u32> {
    let objects = scene.objects.iter().enumerate();
    objects.map(|(index, object)| ((index * MATERIALS + object.material) * MESHES + object.mesh) as u32).collect()
}

pub fn mesh_of(instance: u32) -> usize {
    instance as usize % MESHES
}
