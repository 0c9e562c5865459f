//! The limits that calls are checked against.

use super::{Result, ensure};

/// The bytes of a material page, and of a globals block: the least uniform range that Vulkan guarantees.
pub(crate) const UNIFORM_RANGE: u32 = 16 * 1024;
/// A geometry arena stops growing where its buffers reach 1 GiB, the least allocation that Vulkan guarantees.
pub(crate) const ARENA_VERTICES: u32 = 1 << 26;
pub(crate) const ARENA_INDEX_WORDS: u32 = 1 << 28;
pub(crate) const MAX_COLOR_TARGETS: usize = 8;
/// What one shader variant may use on the most generous device.
pub(crate) const MAX_SHADER_TEXTURES: u32 = 32;
pub(crate) const MAX_SHADER_BUFFERS: u32 = 16;
pub(crate) const MAX_SHADER_STORAGE_TEXTURES: u32 = 8;
pub(crate) const MAX_OBJECT_PROPERTIES: usize = 256;
/// As many as 16-bit joints can name.
pub(crate) const MAX_BONES: usize = 1 << 16;
pub(crate) const MAX_SUBMESHES: usize = 1 << 20;
pub(crate) const MAX_LOD_LEVELS: usize = 8;
/// A place in the heap is 16 bits.
pub(crate) const MAX_BINDLESS_TEXTURES: u32 = 1 << 16;
pub(crate) const MAX_PASS_TAGS: usize = 16;
pub(crate) const MAX_COMMANDS: usize = 1 << 20;
/// It keeps the rows of a batch's dispatches, and the table of a submit's culls, within what every device allows.
pub(crate) const MAX_CULLS: usize = 4096;
pub(crate) const MAX_SEMAPHORES: usize = 1024;
/// The bytes of views, globals, per-draw values and buffer updates in one submit.
pub(crate) const MAX_SUBMIT_BYTES: usize = 1 << 29;

/// What a context can hold. Passing a limit is a `LimitExceeded` error. docs/limits.md gives their values.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::AnyBitPattern)]
#[non_exhaustive]
pub struct Limits {
    /// Renderers alive at once, those in one bulk call, and the instances of one draw.
    pub renderers: u32,
    /// Commands in one submit.
    pub commands: u32,
    /// Colour targets set at once.
    pub color_targets: u32,
    /// The vertices of a mesh.
    pub mesh_vertices: u32,
    /// The indices of a mesh, and the vertices of a procedural draw.
    pub mesh_indices: u32,
    /// The width and height of a 2D or array texture.
    pub texture_size: u32,
    /// The side of a cube texture.
    pub cube_size: u32,
    /// The layers of an array texture.
    pub texture_layers: u32,
    /// The bytes of a buffer.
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
    /// Materials alive at once.
    pub materials: u32,
    /// The 16 KiB pages that hold the materials. No two shaders share one.
    pub material_pages: u32,
    /// The bytes of all per-object records, clips and bone matrices together.
    pub object_bytes: u32,
    /// The properties of a per-object layout.
    pub object_properties: u32,
    /// The bones of a pose or clip.
    pub bones: u32,
    /// The submeshes of a mesh.
    pub submeshes: u32,
    /// The bytes of a texture, with all its mips, layers and samples.
    pub texture_bytes: u32,
    /// The different sampler values that draws use.
    pub samplers: u32,
    /// The bytes of views, globals, per-draw values and buffer updates in one submit.
    pub submit_bytes: u32,
    /// The pairs of a view and a filter that the GPU culls for in one submit.
    pub culls: u32,
    /// The semaphores that one submit waits for, and those that it signals.
    pub semaphores: u32,
    /// The pass tags of one draw of renderers.
    pub pass_tags: u32,
    /// The keywords of a shader.
    pub shader_keywords: u32,
    /// The variants of all a shader's passes.
    pub shader_variants: u32,
    /// The locations from a variant's vertex stage to its fragment stage.
    pub shader_varyings: u32,
}

impl Limits {
    /// Those of the most generous device: they refuse only what every context would.
    pub(crate) fn of_any_device() -> Self {
        let unlimited = bytemuck::pod_read_unaligned(&[u8::MAX; size_of::<Self>()]);
        Self {
            shader_textures: MAX_SHADER_TEXTURES,
            shader_buffers: MAX_SHADER_BUFFERS,
            shader_storage_textures: MAX_SHADER_STORAGE_TEXTURES,
            // Each is a bit of a mask.
            shader_keywords: u64::BITS,
            shader_variants: 1024,
            materials: 1 << 20,
            // They fill the least allocation that Vulkan guarantees.
            material_pages: (1 << 30) / UNIFORM_RANGE,
            object_properties: MAX_OBJECT_PROPERTIES as u32,
            bones: MAX_BONES as u32,
            mesh_indices: ARENA_INDEX_WORDS,
            submeshes: MAX_SUBMESHES as u32,
            lod_levels: MAX_LOD_LEVELS as u32,
            commands: MAX_COMMANDS as u32,
            submit_bytes: MAX_SUBMIT_BYTES as u32,
            culls: MAX_CULLS as u32,
            semaphores: MAX_SEMAPHORES as u32,
            pass_tags: MAX_PASS_TAGS as u32,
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
