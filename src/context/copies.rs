//! The first step of a submit: the scene's order, and the CPU's copies of it where those are needed.

use super::State;
use crate::base::Result;
use crate::scene::{Scene, Store};
use crate::vulkan::QueueGuard;

impl State {
    #[inline]
    pub(super) fn update_scene(&mut self, queue: &QueueGuard) -> Result<()> {
        // A change of mode may sort the whole order again, so a present between two frames makes none.
        if self.planner.is_warming_up || !self.stream.requests.is_empty() {
            self.scene.set_batching_mode(self.stream.batching_mode.unwrap_or(self.batching_mode));
        }
        self.scene.update_order();
        self.collect()?;
        // Freeing an instancer removes its renderers.
        self.scene.update_order();
        self.scene.update_bounds();
        if self.scene.transforms.is_kept || self.needs_transforms() {
            self.update_copies(queue)?;
        }
        let Scene { groups, renderers, bounds, .. } = &mut self.scene;
        groups.prepare(renderers.identities.slot_count(), renderers.log.length + bounds.resized.len());
        Ok(())
    }

    /// Whether this submit merges renderers, or culls any on the CPU.
    fn needs_transforms(&self) -> bool {
        let (scene, mut parts) = (&self.scene, self.stream.requests.iter().flat_map(|request| request.parts()));
        scene.statics.has_work()
            || parts.any(|(queues, sorting)| sorting.is_culled_on_cpu(scene.batching) && scene.uses_queues(&queues))
    }

    #[inline(never)]
    fn update_copies(&mut self, queue: &QueueGuard) -> Result<()> {
        let Self { scene, statics, gpu, .. } = self;
        if !scene.transforms.is_kept {
            let unlogged = scene.unlogged_transforms(&mut gpu.uploader.moves)?;
            scene.keep_transforms(&gpu.fetch(queue, &[(Store::Transforms, unlogged)])?);
        }
        scene.follow_moves(&mut gpu.uploader.moves)?;
        statics.regroup(scene, &mut |ranges| gpu.fetch(queue, ranges))?;
        statics.build_chunks(scene, &mut gpu.uploader.moves)?;
        scene.update_order();
        Ok(())
    }
}
