//! What one submit cost.

/// Counts for one submit. They are known when it returns, without waiting for the GPU.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Vulkan draw calls. A batch takes one, or more where it passes the device's draws per call.
    pub draw_calls: u64,
    /// Runs of meshes and materials drawn with one state, and single draws.
    pub batches: u64,
    /// The indirect commands in those batches: one for each submesh, material and winding in use, and spare ones
    /// where there are 256 or more of those. A draw that is sorted exactly has one for each stretch of equal submeshes.
    /// Those of a sort on the GPU are not known.
    pub indirect_commands: u64,
    /// Changes of graphics pipeline.
    pub set_pass_calls: u64,
    /// Stretches of rendering to one set of targets, after merging.
    pub render_passes: u64,
    /// Pipeline barrier calls.
    pub barriers: u64,
    /// Scene data sent to the GPU: transforms, objects, per-object values, bones, materials, meshes, textures and
    /// buffers. It includes the material that each draw sends in batching mode `None`.
    pub upload_bytes: u64,
    /// Views, globals, per-draw data and buffer updates, and the lists of what is sorted or culled on the CPU, which
    /// every submit sends afresh.
    pub uniform_bytes: u64,
    /// Calls into the Vulkan device, other than those of the memory allocator.
    pub vulkan_calls: u64,
    /// The GPU memory that the context's buffers and images hold after the submit.
    pub memory_bytes: u64,
    /// Compute dispatches that the host recorded.
    pub dispatches: u64,
    /// Pipelines that the submit had to compile, because no warm-up or earlier submit had.
    pub compiled_pipelines: u64,
    /// The combined meshes that static batching holds.
    pub static_chunks: u64,
    /// Their bytes on the GPU, and those of the CPU's copies of the meshes that they are made from.
    pub static_bytes: u64,
    /// The size of the buffer that holds per-object records, clips and bone matrices.
    pub object_data_bytes: u64,
    /// The submit's number, by which its profile is found. Numbers start from 1, and grow.
    pub submit: u64,
}

impl Statistics {
    /// With the counts that encoding makes of another command buffer added.
    pub(super) fn plus(self, other: &Self) -> Self {
        Self {
            draw_calls: self.draw_calls + other.draw_calls,
            batches: self.batches + other.batches,
            indirect_commands: self.indirect_commands + other.indirect_commands,
            set_pass_calls: self.set_pass_calls + other.set_pass_calls,
            render_passes: self.render_passes + other.render_passes,
            barriers: self.barriers + other.barriers,
            upload_bytes: self.upload_bytes + other.upload_bytes,
            dispatches: self.dispatches + other.dispatches,
            ..self
        }
    }
}
