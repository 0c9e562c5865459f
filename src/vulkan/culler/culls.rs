//! Records a batch of culls. Each kernel runs once for all of them. See `shaders/internal/cull.glsl`.

use ash::vk::{self, AccessFlags2 as A, PipelineStageFlags2 as S};

use super::Culler;
use crate::base::Result;
use crate::plan::{CullBatch, CullJob, Fill};
use crate::scene::{GROUP_SIZE, NODE_SIZE, Store};
use crate::shader::built_in;
use crate::vulkan::encoder::{Encoder, Recorder};
use crate::vulkan::pipelines::{DRAWING, Descriptor, EARLIER_USES, Kernels, NEXT_KERNEL, WORKGROUP, WRITING};
use crate::vulkan::resources::Stores;

#[derive(Clone, Copy)]
enum Kernel {
    Groups,
    Objects,
    Parts,
    Rank,
    Instances,
    Runs,
    Commands,
}

pub(super) const KERNELS: [&[u8]; 7] = [
    built_in!("cull_groups.comp"),
    built_in!("cull_objects.comp"),
    built_in!("cull_parts.comp"),
    built_in!("cull_rank.comp"),
    built_in!("cull_instances.comp"),
    built_in!("cull_runs.comp"),
    built_in!("cull_commands.comp"),
];

/// Every device has this many workgroups along an axis. The kernels that may need more loop.
const MOST_WORKGROUPS: u32 = 65_535;

/// The workgroups in each row of each kernel, and the rows. A row is a cull or a draw list.
fn dispatches(job: &CullJob) -> [(Kernel, u32, u32); 7] {
    let (culls, lists, spanning) = (job.cull_count, job.list_count, |count: u32| count.div_ceil(WORKGROUP));
    [
        // There may be as many loose entries as there are in groups.
        (Kernel::Groups, spanning(2 * job.capacity / NODE_SIZE), culls),
        (Kernel::Objects, (job.slot_count.div_ceil(GROUP_SIZE) * culls).min(MOST_WORKGROUPS), 1),
        (Kernel::Parts, spanning(job.part_count).min(MOST_WORKGROUPS), culls),
        (Kernel::Rank, 1, culls),
        (Kernel::Instances, spanning(job.member_words), culls),
        (Kernel::Runs, spanning(job.most_ranges), lists),
        (Kernel::Commands, spanning(job.mask_words - job.member_words), lists),
    ]
}

impl Culler {
    pub fn record_culls(
        &self,
        Encoder { recorder, resources, frame, .. }: &mut Encoder,
        batch: &CullBatch,
    ) -> Result<()> {
        if batch.is_empty() {
            return Ok(());
        }
        let (culling, job, kernels) = (&frame.script.culling, &batch.job, &self.cull);
        let results = resources.stores.raw(Store::CullResults(batch.buffer));
        recorder.memory_barrier(EARLIER_USES, (S::ALL_TRANSFER, A::TRANSFER_READ | A::TRANSFER_WRITE));
        culling.fills[batch.fills.clone()]
            .iter()
            .for_each(|fill| record_fill(recorder, &resources.stores, results, fill));

        let table = Descriptor::uniform(frame.uniforms, culling.table.len() as u64);
        let others = [
            Store::Levels,
            Store::Lods,
            Store::Members,
            Store::Buckets,
            Store::CullResults(batch.buffer),
            Store::Memberships,
            Store::Parts,
            Store::CommandPositions,
            Store::Groups,
        ];
        let others = others.map(|store| resources.stores.descriptor(store));
        let contents = resources.stores.objects().into_iter().chain([table]).chain(others);
        kernels.bind_set(recorder, &mut resources.descriptors, contents, &[culling.table.start])?;
        kernels.push_job(recorder, job);

        let mut earlier = (EARLIER_USES.0 | S::ALL_TRANSFER, EARLIER_USES.1 | A::TRANSFER_WRITE);
        for (kernel, workgroups, rows) in dispatches(job).into_iter().filter(|&(_, x, y)| x > 0 && y > 0) {
            recorder.memory_barrier(std::mem::replace(&mut earlier, (NEXT_KERNEL.0, WRITING.1)), NEXT_KERNEL);
            kernels.bind(recorder, kernel as usize)?;
            match kernel {
                Kernel::Objects if job.capacity > 0 => {
                    Kernels::dispatch_indirect(recorder, results, 4 * u64::from(job.header_at))
                }
                _ => Kernels::dispatch_rows(recorder, workgroups, rows),
            }
        }
        recorder.memory_barrier(WRITING, DRAWING);
        Ok(())
    }
}

fn record_fill(recorder: &Recorder, stores: &Stores, results: vk::Buffer, Fill { words, source }: &Fill) {
    let (dst_offset, size) = (4 * u64::from(words.start), 4 * words.len() as u64);
    let region = |first| vk::BufferCopy { src_offset: 4 * u64::from(first), dst_offset, size };
    // SAFETY: the planner made room for these words, of which there is at least one, and a source has as many.
    unsafe {
        match *source {
            Some((store, first)) => recorder.copy_buffer(stores.raw(store), results, &[region(first)]),
            None => recorder.api().cmd_fill_buffer(recorder.commands, results, dst_offset, size, 0),
        }
    }
}
