//! What a submit, or a named scope in it, cost.

use bytemuck::{Pod, Zeroable};

use super::Id;

/// Counts for one submit. They are known when it returns, without waiting for the GPU.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Vulkan draw calls. A batch takes one, or more where it passes the device's draws per call.
    pub draw_calls: u64,
    /// Runs of meshes and materials drawn with one state, and single draws.
    pub batches: u64,
    /// The indirect commands that those batches have room for: one for each submesh, material and winding in use, and
    /// spare ones where there are 256 or more of those. The GPU runs only the commands with something in view. A draw
    /// that the CPU sorts has one for each run of equal submeshes, and those of a sort on the GPU are not known.
    pub indirect_commands: u64,
    /// Changes of graphics pipeline.
    pub set_pass_calls: u64,
    /// Render passes, after neighbouring uses of the same targets have been merged.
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
    pub(crate) fn plus(self, other: &Self) -> Self {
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

/// What was sent to the GPU of one kind of data.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct UploadStatistics {
    /// In all.
    pub bytes: u64,
    /// The separate places that they went to.
    pub ranges: u64,
}

/// The figures of a whole submit, or of one scope with those inside it.
///
/// An object is one submesh of one renderer or static chunk. It counts once in each `draw_renderers` whose filter and
/// pass tags select it. A LOD group counts with the levels that are chosen for it, or else with its first. A draw of
/// the early subset counts only what it draws, and leaves the rest to the late one.
///
/// The scene is uploaded before the first scope, so a scope's only uploads are the materials of batching mode `None`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[non_exhaustive]
pub struct ScopeStatistics {
    /// The number of its submit.
    pub submit: u64,
    /// The id of the scope's name; 0 for the whole submit.
    pub name: u32,
    /// 0 for the whole submit, 1 for a scope in no other, and so on.
    pub depth: u32,
    /// The sum of the next four.
    pub objects: u64,
    /// The objects outside the frustum.
    pub frustum_culled: u64,
    /// Those inside it that the resolve of occlusion found hidden.
    pub occluded: u64,
    /// Those in sight that are smaller than their last level of detail.
    pub lod_culled: u64,
    /// Those that were drawn.
    pub drawn: u64,
    /// Their triangles, and those of the single draws that take no arguments from a buffer.
    pub triangles: u64,
    /// Runs of meshes and materials drawn with one state, and single draws.
    pub batches: u64,
    /// Vulkan draw calls.
    pub draw_calls: u64,
    /// Changes of graphics pipeline.
    pub set_pass_calls: u64,
    /// Pipeline barrier calls.
    pub barriers: u64,
    /// Views, globals, per-draw data, buffer updates and lists.
    pub uniform_bytes: u64,
    /// The time that the submit spent on it. For a scope that is checking, CPU culling and any encoding.
    pub cpu_nanoseconds: u64,
    /// From timestamps; 0 on a queue that has none. Culling counts for the submit alone, and staged copies not at all.
    pub gpu_nanoseconds: u64,
    /// The GPU memory of all the context's render targets after the submit, temporary ones included.
    pub target_bytes: u64,
    /// That of all its buffers and images.
    pub memory_bytes: u64,
    /// The moves of renderers, each a range.
    pub transforms: UploadStatistics,
    /// Their settings and bounds, and the draw order.
    pub renderers: UploadStatistics,
    /// Per-object values, poses, bones and clips.
    pub object_data: UploadStatistics,
    /// Material values.
    pub materials: UploadStatistics,
    /// Vertices and indices.
    pub meshes: UploadStatistics,
    /// Texels. Each texture is a range.
    pub textures: UploadStatistics,
    /// The host's buffers.
    pub buffers: UploadStatistics,
}

impl UploadStatistics {
    pub(crate) fn add(&mut self, bytes: u64, ranges: u64) {
        (self.bytes, self.ranges) = (self.bytes + bytes, self.ranges + ranges);
    }
}

impl ScopeStatistics {
    /// The scope's name. The whole submit has none.
    pub fn name(&self) -> Option<Id> {
        Id::from_number(self.name).ok()
    }

    /// Adds all figures of `other`, which are what follows its depth.
    pub(crate) fn add(&mut self, other: &Self) {
        const FIRST: usize = std::mem::offset_of!(ScopeStatistics, objects) / size_of::<u64>();
        let sums: &mut [u64] = bytemuck::cast_slice_mut(std::slice::from_mut(self));
        let terms: &[u64] = bytemuck::cast_slice(std::slice::from_ref(other));
        sums.iter_mut().zip(terms).skip(FIRST).for_each(|(sum, term)| *sum = sum.wrapping_add(*term));
        self.objects = self.frustum_culled + self.occluded + self.lod_culled + self.drawn;
    }
}
