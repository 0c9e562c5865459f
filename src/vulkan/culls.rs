//! Records the culls and sorts of a submit. Each has a buffer of results, which draws take their commands from.

use ash::vk::{self, AccessFlags2 as A, PipelineStageFlags2 as S};
use bytemuck::{Pod, Zeroable};
use smallvec::{SmallVec, smallvec};

use super::Gpu;
use super::compute::{GROUP, WRITING};
use super::convert::Access;
use super::descriptors::Descriptor;
use super::encode::{Frame, changes};
use super::occlusion::{mask_words, results_of};
use super::recorder::Recorder;
use crate::base::{Limits, Result, ensure};
use crate::command::DepthOrder;
use crate::plan::{Cull, Pack, Script, Sieve, Sort};
use crate::scene::{Scene, Selection, Store};
use crate::shader::VIEW_BYTES;

const COMMAND_WORDS: u32 = (size_of::<vk::DrawIndexedIndirectCommand>() / 4) as u32;
/// What reads a cull's results.
pub(super) const DRAWING: Access = (
    S::from_raw(S::DRAW_INDIRECT.as_raw() | S::VERTEX_INPUT.as_raw() | S::COPY.as_raw()),
    A::from_raw(A::INDIRECT_COMMAND_READ.as_raw() | A::VERTEX_ATTRIBUTE_READ.as_raw() | A::TRANSFER_READ.as_raw()),
);
const NO_SIEVE: u32 = u32::MAX;
pub(super) const NEXT_STAGE: Access =
    (S::COMPUTE_SHADER, A::from_raw(A::SHADER_READ.as_raw() | A::SHADER_WRITE.as_raw()));

#[derive(Clone, Copy)]
enum Kernel {
    Test,
    Count,
    Scan,
    Scatter,
    Mark,
    Pack,
    SortTest,
    Gather,
    Merge,
    Divide,
    Draw,
}

/// The push constants of `cull.glsl`. Places are in words.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(super) struct CullJob {
    selection: Selection,
    instance_bits: [u32; 2],
    pub object_count: u32,
    member_count: u32,
    bucket_count: u32,
    group_count: u32,
    instances_at: u32,
    fades_at: u32,
    masks_at: u32,
    counts_at: u32,
    visibility_at: u32,
    sieve_at: u32,
    list_at: u32,
    width: u32,
    packed_at: u32,
    depth_sign: f32,
}

impl CullJob {
    /// Lays out the results of culling this scene.
    pub fn new(scene: &Scene) -> Result<Self> {
        let objects = scene.renderers.identities.slot_count() as u32;
        let job = Self::laid_out(scene.order.bucket_count(), scene.buckets.member_count(), objects, scene.order.fades);
        expect_fit(job.results_size(), &scene.limits).map(|()| job)
    }

    /// Lays out those of a sort. In place of the objects' words, it has two counts and two arrays of keys and items.
    pub fn sorting(&Sort { instance_bits, first_word, count, order, .. }: &Sort) -> Self {
        let depth_sign = if order == DepthOrder::BackToFront { -1.0 } else { 1.0 };
        Self { instance_bits, list_at: first_word, depth_sign, ..Self::laid_out(count, count, 2 + 4 * count, false) }
    }

    fn laid_out(bucket_count: u32, member_count: u32, object_count: u32, fades: bool) -> Self {
        let (group_count, instances_at) = (member_count / GROUP + 1, bucket_count.saturating_mul(COMMAND_WORDS));
        let fades_at = if fades { instances_at.saturating_add(member_count) } else { 0 };
        let masks_at = instances_at.max(fades_at).saturating_add(member_count);
        let counts_at = masks_at.saturating_add(group_count * 4);
        let visibility_at = counts_at.saturating_add(group_count);
        Self {
            object_count,
            member_count,
            bucket_count,
            group_count,
            instances_at,
            fades_at,
            masks_at,
            counts_at,
            visibility_at,
            ..Self::zeroed()
        }
    }

    pub fn results_size(&self) -> u64 {
        4 * (u64::from(self.visibility_at) + u64::from(self.object_count))
    }

    /// The job that marks and ranks the commands in place of the members. Its words follow the others.
    fn packing(&self) -> Self {
        let (group_count, masks_at) = (self.bucket_count / GROUP + 1, self.visibility_at + self.object_count);
        let counts_at = masks_at + 4 * group_count;
        Self { group_count, masks_at, counts_at, packed_at: counts_at + group_count, ..*self }
    }

    /// That of the pack with this first word.
    pub fn pack_offset(&self, first_word: u32) -> u64 {
        4 * (u64::from(self.packing().packed_at) + u64::from(first_word))
    }

    /// The bytes of each of a script's culls.
    pub fn sizes_with_packs(&self, script: &Script, limits: &Limits) -> Result<SmallVec<[u64; 16]>> {
        let mut sizes: SmallVec<_> = smallvec![self.results_size(); script.culls.len()];
        script.packs.iter().for_each(|pack| sizes[pack.cull] = self.pack_offset(pack.words.end));
        sizes.iter().try_for_each(|&size| expect_fit(size, limits)).map(|()| sizes)
    }

    pub fn fades_offset(&self) -> u64 {
        4 * u64::from(self.fades_at)
    }

    /// For a sort, that of its number of commands.
    pub fn visibility_offset(&self) -> u64 {
        4 * u64::from(self.visibility_at)
    }

    pub fn instances_offset(&self) -> u64 {
        4 * u64::from(self.instances_at)
    }
}

fn expect_fit(size: u64, &Limits { buffer_size: limit, .. }: &Limits) -> Result<()> {
    ensure!(
        size <= limit.into(),
        LimitExceeded,
        "culling this many submeshes takes {size} bytes; the limit is {limit}"
    );
    Ok(())
}

impl Gpu {
    /// Records the culls that wait for a resolve; or with none, all the others and the sorts.
    pub(super) fn record_culls(
        &mut self,
        recorder: &mut Recorder,
        frame: &Frame,
        resolve: Option<usize>,
    ) -> Result<()> {
        let culls = frame.script.culls.iter().enumerate().filter(|(_, cull)| cull.sieve.resolve() == resolve);
        let sorts = if resolve.is_none() { &frame.script.sorts[..] } else { &[] };
        if culls.clone().next().is_none() && sorts.is_empty() {
            return Ok(());
        }
        // Every submit writes the same results, so the last one must have drawn them.
        let mut earlier = (DRAWING.0 | WRITING.0, WRITING.1);
        let mut begin = |gpu: &Self, recorder: &mut Recorder, kernel: Kernel| {
            recorder.memory_barrier(std::mem::replace(&mut earlier, WRITING), NEXT_STAGE);
            gpu.compute.cull.bind(recorder, kernel as usize)
        };

        // Each stage runs for all culls at once, so that the barriers do not grow with the cameras.
        for kernel in [Kernel::Test, Kernel::Count, Kernel::Scan, Kernel::Scatter]
            .into_iter()
            .filter(|_| culls.clone().next().is_some())
        {
            begin(self, recorder, kernel)?;
            for (number, &Cull { view, selection, instance_bits, sieve }) in culls.clone() {
                let (store, sieve_at) = match sieve {
                    Sieve::None => (Store::Objects, NO_SIEVE),
                    Sieve::Early(history) => (Store::Buffer(history), 0),
                    Sieve::Late(resolve) => (results_of(frame.script, resolve), 0),
                    Sieve::Unoccluded(resolve) => (results_of(frame.script, resolve), mask_words(&frame.key.job)),
                };
                let members = self.stores.descriptor(Store::Members, &self.device);
                self.bind_cull(recorder, frame, (members, number), view, store)?;
                self.dispatch(recorder, kernel, CullJob { selection, instance_bits, sieve_at, ..frame.key.job });
            }
        }
        let (script, packing) = (frame.script, frame.key.job.packing());
        let packs = script.packs.iter().filter(|pack| script.culls[pack.cull].sieve.resolve() == resolve);
        for kernel in [Kernel::Mark, Kernel::Scan, Kernel::Pack].into_iter().filter(|_| packs.clone().next().is_some())
        {
            begin(self, recorder, kernel)?;
            // The first two run once for each cull that has packs.
            let mut bound = None;
            for &Pack { cull, ref buckets, ref words } in packs.clone() {
                if words.start == 0 || matches!(kernel, Kernel::Pack) {
                    if changes(&mut bound, cull) {
                        let members = self.stores.descriptor(Store::Members, &self.device);
                        self.bind_cull(recorder, frame, (members, cull), script.culls[cull].view, Store::Objects)?;
                    }
                    let (list_at, width, packed_at) =
                        (buckets.start, buckets.len() as u32, packing.packed_at + words.start);
                    self.dispatch(recorder, kernel, CullJob { list_at, width, packed_at, ..packing });
                }
            }
        }
        for (number, sort) in (frame.script.results_of_sort(0)..).zip(sorts) {
            self.bind_cull(recorder, frame, (frame.key.lists, number), sort.view, Store::Objects)?;
            let passes = sort.count.next_power_of_two().ilog2();
            let before = [Kernel::SortTest, Kernel::Scan, Kernel::Gather].map(|kernel| (kernel, 1));
            let after = [Kernel::Divide, Kernel::Scan, Kernel::Draw].map(|kernel| (kernel, 1 << passes));
            for (kernel, width) in
                before.into_iter().chain((0..passes).map(|pass| (Kernel::Merge, 1 << pass))).chain(after)
            {
                begin(self, recorder, kernel)?;
                self.dispatch(recorder, kernel, CullJob { width, ..CullJob::sorting(sort) });
            }
        }
        recorder.memory_barrier(WRITING, DRAWING);
        Ok(())
    }

    fn bind_cull(
        &mut self,
        recorder: &Recorder,
        frame: &Frame,
        cull: (Descriptor, usize),
        view: u32,
        sieve: Store,
    ) -> Result<()> {
        let (kernels, contents) = (&self.compute.cull, self.cull_contents(frame, cull, sieve));
        kernels.bind_set(recorder, self.descriptors.get(&self.device, &kernels.set, &contents)?, &[view]);
        Ok(())
    }

    /// The bindings of `cull.glsl`.
    pub(super) fn cull_contents(
        &self,
        frame: &Frame,
        (members, number): (Descriptor, usize),
        sieve: Store,
    ) -> [Descriptor; 10] {
        let store = |store| self.stores.descriptor(store, &self.device);
        let [a, b, c] = [Store::Transforms, Store::Objects, Store::Bounds].map(store);
        let [buckets, results, sieve, levels, lods] =
            [Store::Buckets, Store::CullResults(number), sieve, Store::Levels, Store::Lods].map(store);
        let view_block = Descriptor::uniform(frame.uniforms, VIEW_BYTES as u64);
        [a, b, c, members, buckets, results, view_block, sieve, levels, lods]
    }

    fn dispatch(&self, recorder: &Recorder, kernel: Kernel, job: CullJob) {
        let groups = match kernel {
            Kernel::Test => job.object_count.div_ceil(GROUP),
            Kernel::Scan => 1,
            Kernel::Scatter => job.group_count.max(job.bucket_count.div_ceil(GROUP)),
            Kernel::Pack => job.width.div_ceil(GROUP),
            _ => job.group_count,
        };
        self.compute.cull.dispatch(recorder, &job, groups);
    }
}
