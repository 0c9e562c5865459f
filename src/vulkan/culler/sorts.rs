//! Records the sorts of a submit. Each has a buffer of results, which one draw takes its commands from.

use bytemuck::{Pod, Zeroable};

use super::Culler;
use crate::base::Result;
use crate::command::DepthOrder;
use crate::plan::ListedCommand;
use crate::scene::Store;
use crate::shader::built_in;
use crate::vulkan::encoder::Encoder;
use crate::vulkan::pipelines::{DRAWING, EARLIER_USES, NEXT_KERNEL, WORKGROUP, WRITING};

#[derive(Clone, Copy, PartialEq)]
enum Kernel {
    Test,
    Scan,
    Gather,
    Merge,
    Divide,
    Draw,
}

pub(super) const KERNELS: [&[u8]; 6] = [
    built_in!("sort_test.comp"),
    built_in!("sort_scan.comp"),
    built_in!("sort_gather.comp"),
    built_in!("sort_merge.comp"),
    built_in!("sort_divide.comp"),
    built_in!("sort_draw.comp"),
];

/// The keys that one invocation merges.
const MERGED_KEYS: u32 = 16;

/// The push constants of `sort.glsl`. Those that end in `_at` are words.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct SortJob {
    instance_bits: [u32; 2],
    list_at: u32,
    item_count: u32,
    workgroup_count: u32,
    pub instances_at: u32,
    masks_at: u32,
    counts_at: u32,
    /// The first of these is the number of commands.
    pub totals_at: u32,
    width: u32,
    depth_sign: f32,
}

impl SortJob {
    /// With the layout of the results for this many items.
    pub fn laid_out(item_count: u32) -> Self {
        let workgroup_count = item_count / WORKGROUP + 1;
        let instances_at = item_count * (size_of::<ListedCommand>() / 4) as u32;
        let masks_at = instances_at + item_count;
        let (counts_at, totals_at) = (masks_at + 4 * workgroup_count, masks_at + 5 * workgroup_count);
        Self { item_count, workgroup_count, instances_at, masks_at, counts_at, totals_at, ..Self::zeroed() }
    }

    /// In bytes.
    pub fn size(&self) -> u64 {
        4 * u64::from(self.totals_at + 2 + 4 * self.item_count)
    }
}

impl Culler {
    pub fn record_sorts(&self, Encoder { recorder, resources, frame, .. }: &mut Encoder) -> Result<()> {
        let kernels = &self.sort;
        for (number, sort) in frame.script.culling.sorts.iter().enumerate() {
            let own =
                [frame.view_block(), frame.buffers.lists, resources.stores.descriptor(Store::SortResults(number))];
            let contents = resources.stores.objects().into_iter().chain(own);
            kernels.bind_set(recorder, &mut resources.descriptors, contents, &[sort.view])?;
            let depth_sign = if sort.order == DepthOrder::BackToFront { -1.0 } else { 1.0 };
            let (instance_bits, list_at) = (sort.instance_bits, sort.first_word);
            let job = SortJob { instance_bits, list_at, depth_sign, ..SortJob::laid_out(sort.count) };

            let passes = sort.count.next_power_of_two().ilog2();
            let before = [Kernel::Test, Kernel::Scan, Kernel::Gather].map(|kernel| (kernel, 1));
            let merges = (0..passes).map(|pass| (Kernel::Merge, 1 << pass));
            let after = [Kernel::Divide, Kernel::Scan, Kernel::Draw].map(|kernel| (kernel, 1 << passes));
            for (kernel, width) in before.into_iter().chain(merges).chain(after) {
                recorder.memory_barrier(if kernel == Kernel::Test { EARLIER_USES } else { WRITING }, NEXT_KERNEL);
                kernels.bind(recorder, kernel as usize)?;
                let workgroups = match kernel {
                    Kernel::Scan => 1,
                    Kernel::Merge => job.workgroup_count.div_ceil(MERGED_KEYS.min(2 * width)),
                    _ => job.workgroup_count,
                };
                kernels.dispatch(recorder, &SortJob { width, ..job }, workgroups);
            }
            recorder.memory_barrier(WRITING, DRAWING);
        }
        Ok(())
    }
}
