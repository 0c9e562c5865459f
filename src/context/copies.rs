//! The first step of a submit: the scene's order, and the CPU's copies of it where those are needed.

use super::State;
use crate::base::Result;
use crate::scene::Store;
use crate::vulkan::QueueGuard;

impl State {
    #[inline]
    pub(super) fn update_scene(&mut self, queue: &QueueGuard) -> Result<()> {
        self.scene.update_order();
        self.collect()?;
        // Freeing an instancer removes its renderers.
        self.scene.update_order();
        self.scene.update_rig_bounds();
        if self.scene.transforms.is_kept || self.needs_transforms() { self.update_copies(queue) } else { Ok(()) }
    }

    /// Whether this submit merges renderers, or culls any on the CPU.
    fn needs_transforms(&self) -> bool {
        let (scene, mut parts) = (&self.scene, self.stream.requests.iter().flat_map(|request| request.parts()));
        scene.statics.has_work()
            || parts.any(|(queues, sorting)| sorting.is_culled_on_cpu(scene.batching) && scene.uses_queues(&queues))
    }

    #[inline(never)]
    fn update_copies(&mut self, queue: &QueueGuard) -> Result<()> {
        let Self { scene, gpu, .. } = self;
        if !scene.transforms.is_kept {
            let unlogged = scene.unlogged_transforms(&mut gpu.moves)?;
            scene.keep_transforms(&gpu.fetch(queue, &[(Store::Transforms, unlogged)])?);
        }
        scene.follow_moves(&mut gpu.moves)?;
        scene.regroup_statics(&mut |ranges| gpu.fetch(queue, ranges))?;
        scene.build_chunks(&mut gpu.moves)?;
        scene.update_order();
        scene.update_spheres();
        Ok(())
    }
}
