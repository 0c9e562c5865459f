//! Records a resolve of occlusion. `occlusion.glsl` has the layout of its buffer.

use bytemuck::{Pod, Zeroable};

use super::Culler;
use crate::base::{Rect, Result};
use crate::plan::{Culling, OcclusionResolve};
use crate::scene::{Filter, Sampler, Store, Wrap};
use crate::vulkan::encoder::Encoder;
use crate::vulkan::pipelines::{Descriptor, EARLIER_USES, NEXT_KERNEL, WORKGROUP};

/// The push constants.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ResolveJob {
    viewport: [i32; 4],
    area: [i32; 4],
    object_count: u32,
    mask_words: u32,
    level: u32,
}

/// The cells of each level of the pyramid. A test reads up to four across, so the last level is the first that small.
fn levels(area: Rect) -> impl Iterator<Item = u32> {
    let first = (!area.is_empty()).then(|| [area.width, area.height].map(|side| side.div_ceil(4)));
    let halve = |size: &[u32; 2]| (size[0].max(size[1]) > 4).then(|| size.map(|side| side.div_ceil(2)));
    std::iter::successors(first, halve).map(|[width, height]| width * height)
}

pub(super) fn results_size(resolve: &OcclusionResolve, culling: &Culling) -> u64 {
    4 * u64::from(3 * culling.visibility_words() + levels(resolve.area).sum::<u32>())
}

impl Culler {
    pub fn record_resolve(&self, Encoder { recorder, resources, frame, .. }: &mut Encoder, index: usize) -> Result<()> {
        let (culling, kernels) = (&frame.script.culling, &self.occlusion);
        let OcclusionResolve { view, history, depth, viewport, area } = culling.resolves[index];
        let [history, results] =
            [Store::Buffer(history), Store::OcclusionResults(index)].map(|store| resources.stores.descriptor(store));
        let sampler = resources.samplers.get(recorder.device, Sampler::new(Filter::Nearest, Wrap::Clamp))?;
        let depth = Descriptor::image(resources.textures.images[depth].shader_view(), sampler);
        let contents = resources.stores.objects().into_iter().chain([frame.view_block(), history, results, depth]);
        kernels.bind_set(recorder, &mut resources.descriptors, contents, &[view])?;

        let [viewport, corner_and_size] =
            [viewport, area].map(|Rect { x, y, width, height }| [x, y, width as i32, height as i32]);
        let (object_count, mask_words) = (culling.slot_count, culling.visibility_words());
        let job = ResolveJob { viewport, area: corner_and_size, object_count, mask_words, level: 0 };
        let reductions = (0..).zip(levels(area)).map(|(level, cells)| (0, ResolveJob { level, ..job }, cells));
        for (kernel, job, threads) in reductions.chain([(1, job, object_count)]) {
            recorder.memory_barrier(EARLIER_USES, NEXT_KERNEL);
            kernels.bind(recorder, kernel)?;
            kernels.dispatch(recorder, &job, threads.div_ceil(WORKGROUP));
        }
        Ok(())
    }
}
