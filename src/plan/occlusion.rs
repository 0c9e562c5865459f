//! Resolving occlusion, and where a cull finds the objects of its subset.

use super::{Inputs, OcclusionResolve, Planner, Sieve, Step, Usage};
use crate::base::{Result, ensure, fail};
use crate::command::{Stream, Subset};

impl Planner {
    pub(super) fn resolve_occlusion(&mut self, camera: usize, inputs: &Inputs) -> Result<()> {
        let Some(history) = inputs.stream.history_of(camera) else { return Ok(()) };
        let view = self.views.cameras[camera].offset;
        ensure!(self.resolve_of(view).is_none(), InvalidCommand, "these results have been resolved already");
        ensure!(!self.views.is_replaced(), InvalidCommand, "set_view has replaced the view that was culled");
        let Some(target) = self.targets.depth() else { fail!(InvalidCommand, "no depth target is set") };
        let (texture, info) = (target.texture.clone(), target.texture.info());
        let is_plain = info.is_one_image() && info.samples == 1;
        ensure!(
            is_plain,
            InvalidCommand,
            "{texture:?} must be 2D, with one mip and one sample; copy or resolve it to one"
        );
        let (viewport, history) = (self.targets.area().viewport, history.seen.index());
        let area = viewport.within(self.targets.whole());

        // A target that nothing has drawn to yet gets its zeros here.
        self.begin_drawing()?;
        self.begin_outside_scope();
        self.hazards.prepare(&texture, Usage::Sampled, &mut self.script)?;
        self.pre_z.resolved.push(texture.index());
        // An empty scene has no arrays on the GPU, and no culls.
        if inputs.scene.order.bucket_count() > 0 {
            self.script.steps.push(Step::ResolveOcclusion(self.script.culling.resolves.len()));
            self.culls.open_batch(inputs.scene, &mut self.script)?;
        }
        self.script.culling.resolves.push(OcclusionResolve { view, history, depth: texture.index(), viewport, area });
        Ok(())
    }

    fn resolve_of(&self, view: u32) -> Option<usize> {
        self.script.culling.resolves.iter().position(|resolve| resolve.view == view)
    }

    /// Gives nothing where the subset is empty.
    pub(super) fn sieve(&self, camera: usize, subset: Subset, stream: &Stream) -> Result<Option<Sieve>> {
        let Some(history) = stream.history_of(camera) else {
            return Ok((subset != Subset::Late).then_some(Sieve::None));
        };
        Ok(Some(match (subset, self.resolve_of(self.views.cameras[camera].offset)) {
            (Subset::Frustum, _) => Sieve::None,
            (Subset::Early, _) => Sieve::Early(history.seen.index()),
            (Subset::Late, Some(resolve)) => Sieve::Late(resolve),
            (Subset::Unoccluded, Some(resolve)) => Sieve::Unoccluded(resolve),
            (_, None) => fail!(InvalidCommand, "the subset {subset:?} does not exist until resolve_occlusion"),
        }))
    }
}
