//! Records a resolve of occlusion. `occlusion.glsl` has the layout of its buffer.

use bytemuck::{Pod, Zeroable};

use super::Gpu;
use super::compute::{GROUP, WRITING};
use super::culls::{CullJob, DRAWING, NEXT_STAGE};
use super::descriptors::Descriptor;
use super::encode::Frame;
use super::recorder::Recorder;
use crate::base::{Rect, Result};
use crate::plan::{OcclusionResolve, Script};
use crate::scene::{Filter, Sampler, Store, Wrap};
use crate::shader::VIEW_BYTES;

/// The push constants.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Job {
    viewport: [i32; 4],
    area: [i32; 4],
    object_count: u32,
    mask_words: u32,
    level: u32,
}

/// The buffer of the resolve at this place.
pub(super) fn results_of(script: &Script, resolve: usize) -> Store {
    Store::CullResults(script.results_of_resolve(resolve))
}

/// The words of a bit for each object slot.
pub(super) fn mask_words(job: &CullJob) -> u32 {
    job.object_count.div_ceil(32)
}

/// The cells of each level of the pyramid. A test reads up to four across, so the last level is the first that small.
fn levels(area: Rect) -> impl Iterator<Item = u32> {
    let first = (!area.is_empty()).then(|| [area.width, area.height].map(|side| side.div_ceil(4)));
    let halve = |size: &[u32; 2]| (size[0].max(size[1]) > 4).then(|| size.map(|side| side.div_ceil(2)));
    std::iter::successors(first, halve).map(|[width, height]| width * height)
}

pub(super) fn results_size(resolve: &OcclusionResolve, job: &CullJob) -> u64 {
    4 * u64::from(3 * mask_words(job) + levels(resolve.area).sum::<u32>())
}

impl Gpu {
    pub(super) fn record_resolve(&mut self, recorder: &mut Recorder, frame: &Frame, place: usize) -> Result<()> {
        let OcclusionResolve { view, history, depth, viewport, area } = frame.script.resolves[place];
        let stores =
            [Store::Transforms, Store::Objects, Store::Bounds, Store::Buffer(history), results_of(frame.script, place)];
        let [transforms, objects, bounds, history, results] =
            stores.map(|store| self.stores.descriptor(store, &self.device));
        let sampler = self.samplers.get(&self.device, Sampler::new(Filter::Nearest, Wrap::Clamp))?;
        let depth = Descriptor::image(self.textures.images[depth].shader_view(), sampler);
        let contents = [
            transforms,
            objects,
            bounds,
            history,
            results,
            depth,
            Descriptor::uniform(frame.uniforms, VIEW_BYTES as u64),
        ];
        let kernels = &self.compute.occlusion;
        kernels.bind_set(recorder, self.descriptors.get(&self.device, &kernels.set, &contents)?, &[view]);

        let [viewport, corner_and_size] =
            [viewport, area].map(|Rect { x, y, width, height }| [x, y, width as i32, height as i32]);
        let (object_count, mask_words) = (frame.key.job.object_count, mask_words(&frame.key.job));
        let job = Job { viewport, area: corner_and_size, object_count, mask_words, level: 0 };
        let reductions = (0..).zip(levels(area)).map(|(level, cells)| (0, Job { level, ..job }, cells));
        for (kernel, job, threads) in reductions.chain([(1, job, object_count)]) {
            // The last submit may have drawn or copied from this buffer, as that of a cull.
            recorder.memory_barrier((WRITING.0 | DRAWING.0, WRITING.1), NEXT_STAGE);
            kernels.bind(recorder, kernel)?;
            kernels.dispatch(recorder, &job, threads.div_ceil(GROUP));
        }
        self.record_culls(recorder, frame, Some(place))
    }
}
