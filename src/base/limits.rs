//! The limits that calls are checked against.

use super::{Result, ensure};

/// The bytes of a material page, and of a globals block: the least uniform range that Vulkan guarantees.
pub(crate) const UNIFORM_RANGE: u32 = 16 * 1024;
/// An instance is one word: this many bits of object slot, and the material's slot in its page above them.
pub(crate) const OBJECT_BITS: u32 = 22;
/// A geometry arena stops growing where its buffers reach 1 GiB, the least allocation that Vulkan guarantees.
pub(crate) const ARENA_VERTICES: u32 = 1 << 26;
pub(crate) const ARENA_INDEX_WORDS: u32 = 1 << 28;
pub(crate) const MAX_COLOR_TARGETS: usize = 8;
/// What one shader variant may use on the most generous device.
pub(crate) const MAX_SHADER_TEXTURES: u32 = 32;
pub(crate) const MAX_SHADER_BUFFERS: u32 = 16;
pub(crate) const MAX_SHADER_STORAGE_TEXTURES: u32 = 8;
pub(crate) const MAX_LOD_LEVELS: usize = 8;
/// A place in the heap is 16 bits.
pub(crate) const MAX_BINDLESS_TEXTURES: u32 = 1 << 16;
pub(crate) const MAX_PASS_TAGS: usize = 16;
pub(crate) const MAX_COMMANDS: usize = 1 << 20;
/// The bytes of views, globals, per-draw values and buffer updates in one submit.
pub(crate) const MAX_SUBMIT_BYTES: usize = 1 << 29;

/// What a context can hold. Passing a limit is a `LimitExceeded` error.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::AnyBitPattern)]
#[non_exhaustive]
pub struct Limits {
    /// Renderers alive at once, and renderers in one bulk call.
    pub renderers: u32,
    /// Commands in one submit.
    pub commands: u32,
    /// Colour targets set at once.
    pub color_targets: u32,
    /// The vertices of a mesh.
    pub mesh_vertices: u32,
    /// The indices of a mesh.
    pub mesh_indices: u32,
    /// The width and height of a 2D or array texture.
    pub texture_size: u32,
    /// The side of a cube texture.
    pub cube_size: u32,
    /// The layers of an array texture.
    pub texture_layers: u32,
    /// The bytes of a buffer, and of all per-object records, clips and bone matrices together.
    pub buffer_size: u32,
    /// The textures that one shader variant reads.
    pub shader_textures: u32,
    /// The buffers that one shader variant reads.
    pub shader_buffers: u32,
    /// The textures that one compute variant writes.
    pub shader_storage_textures: u32,
    /// The threads in a workgroup. At most 64 lie along Z.
    pub workgroup_threads: u32,
    /// The workgroups along each axis of a dispatch.
    pub workgroups: u32,
    /// The levels of a LOD group.
    pub lod_levels: u32,
    /// The pairs of a texture and a sampler that can be bindless at once; 0 without descriptor indexing. Passing this
    /// is no error: the others are bound for their draws.
    pub bindless_textures: u32,
}

impl Limits {
    /// For checking a shader without a device. They refuse only what every context would.
    pub(crate) fn of_any_device() -> Self {
        let unlimited = bytemuck::pod_read_unaligned(&[u8::MAX; size_of::<Self>()]);
        Self {
            shader_textures: MAX_SHADER_TEXTURES,
            shader_buffers: MAX_SHADER_BUFFERS,
            shader_storage_textures: MAX_SHADER_STORAGE_TEXTURES,
            ..unlimited
        }
    }

    #[inline]
    pub(crate) fn expect_bulk_count(&self, count: usize) -> Result<()> {
        let limit = self.renderers;
        ensure!(count <= limit as usize, LimitExceeded, "{count} renderers were given; the limit is {limit}");
        Ok(())
    }
}
