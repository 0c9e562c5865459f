//! Records the upkeep of the spatial groups. The GPU decides when to regroup, so these commands are the same in every
//! submit that moves anything. See `shaders/internal/regroup.glsl`.

use ash::vk::PipelineStageFlags2 as S;

use super::Culler;
use crate::base::Result;
use crate::scene::{Grouping, MoveBlock, Store};
use crate::shader::built_in;
use crate::vulkan::encoder::{Encoder, Recorder};
use crate::vulkan::pipelines::{Kernels, NEXT_KERNEL, WRITING};

enum Kernel {
    Settle,
    Decide,
    Count,
    Scan,
    Place,
    Fit,
}

pub(super) const KERNELS: [&[u8]; 6] = [
    built_in!("group_settle.comp"),
    built_in!("group_decide.comp"),
    built_in!("group_count.comp"),
    built_in!("group_scan.comp"),
    built_in!("group_place.comp"),
    built_in!("group_fit.comp"),
];

/// Where the buffer has the arguments of each dispatch.
const SLOT_WORKGROUPS: u64 = 0;
const SCAN_WORKGROUPS: u64 = 16;
const FIT_WORKGROUPS: u64 = 32;

impl Culler {
    /// It follows the logs, whose objects it looks at as they now are.
    pub fn record_groups(&self, Encoder { recorder, resources, frame, .. }: &mut Encoder) -> Result<()> {
        let (logs, slot_count) = (&frame.buffers.logs, frame.script.culling.slot_count);
        let Grouping { capacity, must_regroup } = logs.grouping;
        if capacity == 0 || !(must_regroup || logs.moves.is_some() || logs.resizes.is_some()) {
            return Ok(());
        }
        let (kernels, groups) = (&self.groups, resources.stores.descriptor(Store::Groups));
        let mut bind = |recorder: &Recorder, log, block_words: usize| {
            kernels
                .push_job(recorder, &[capacity, slot_count, logs.cull_count, must_regroup.into(), block_words as u32]);
            let contents = resources.stores.objects().into_iter().chain([groups, log]);
            kernels.bind_set(recorder, &mut resources.descriptors, contents, &[])
        };
        let begin = |recorder: &mut Recorder, kernel: Kernel| {
            recorder.memory_barrier((WRITING.0 | S::DRAW_INDIRECT, WRITING.1), NEXT_KERNEL);
            kernels.bind(recorder, kernel as usize)
        };
        for (log, block_words) in [(logs.moves, size_of::<MoveBlock>() / 4), (logs.resizes, 4)] {
            if let Some(log) = log.filter(|_| !must_regroup) {
                begin(recorder, Kernel::Settle).and_then(|()| bind(recorder, log, block_words))?;
                Kernels::dispatch_indirect(recorder, log.buffer(), 0);
            }
        }
        // The rest read no log, so any buffer will do in its place.
        begin(recorder, Kernel::Decide).and_then(|()| bind(recorder, resources.stores.objects()[0], 0))?;
        Kernels::dispatch_rows(recorder, 1, 1);
        for (kernel, arguments) in [
            (Kernel::Count, SLOT_WORKGROUPS),
            (Kernel::Scan, SCAN_WORKGROUPS),
            (Kernel::Place, SLOT_WORKGROUPS),
            (Kernel::Fit, FIT_WORKGROUPS),
        ] {
            begin(recorder, kernel)?;
            Kernels::dispatch_indirect(recorder, groups.buffer(), arguments);
        }
        Ok(())
    }
}
