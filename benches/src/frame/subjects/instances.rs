//! The scene as the instanced subjects draw it: all meshes in shared buffers, and one draw per mesh.
//!
//! An instance is one word that names its object and material, and its mesh too unless the scene has too many for that;
//! `instanced/resources.glsl` unpacks it. Each mesh owns a range of the instance buffer with room for all its objects.

use bytemuck::{Pod, Zeroable};

use crate::frame::scene::{MESHES, Object, Scene};

/// Those below an instance's object.
const LOW_BITS: u32 = 12;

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
#[derive(Clone, Copy, Default, Pod, Zeroable)]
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
            positions: scene.meshes.iter().flat_map(|mesh| &mesh.positions).copied().collect(),
            normals: scene.meshes.iter().flat_map(|mesh| &mesh.normals).copied().collect(),
            indices: scene.meshes.iter().flat_map(|mesh| &mesh.indices).copied().collect(),
        }
    }
}

/// Each mesh's draw of all its objects, from the buffers of [`Geometry`].
pub fn full_draws(scene: &Scene) -> Vec<Draw> {
    let (mut draws, mut next) = (vec![Draw::default(); scene.meshes.len()], Draw::default());
    scene.objects.iter().for_each(|object| draws[object.mesh].instance_count += 1);
    for (draw, mesh) in draws.iter_mut().zip(&scene.meshes) {
        *draw = Draw { index_count: mesh.indices.len() as u32, instance_count: draw.instance_count, ..next };
        next.first_index += draw.index_count;
        next.vertex_offset += mesh.positions.len() as i32;
        next.first_instance += draw.instance_count;
    }
    draws
}

/// The same with no instances yet.
pub fn empty_draws(scene: &Scene) -> Vec<Draw> {
    full_draws(scene).into_iter().map(|draw| Draw { instance_count: 0, ..draw }).collect()
}

/// What `cull.comp` reads of each object: its instance word and its mesh.
pub fn culled_objects(scene: &Scene) -> Vec<[u32; 2]> {
    instances(scene).into_iter().zip(&scene.objects).map(|(word, object)| [word, object.mesh as u32]).collect()
}

/// Each object's instance word.
pub fn instances(scene: &Scene) -> Vec<u32> {
    let word = if scene.textures.is_empty() { instance } else { textured_instance };
    (0..).zip(&scene.objects).map(|(number, &object)| word(number, object)).collect()
}

pub fn instance(number: u32, Object { mesh, material }: Object) -> u32 {
    number << LOW_BITS | (material * MESHES + mesh) as u32
}

fn textured_instance(number: u32, object: Object) -> u32 {
    number << LOW_BITS | object.material as u32
}

pub fn mesh_of(instance: u32) -> usize {
    instance as usize % MESHES
}
