//! Resolving occlusion, and where a cull finds the objects of its subset.

use super::culls::{Culls, VisibilityMask};
use crate::base::{Result, ensure, fail};
use crate::command::Subset;
use crate::plan::draws::Draws;
use crate::plan::passes::Usage;
use crate::plan::script::{OcclusionResolve, Step};

impl Draws<'_> {
    pub fn resolve_occlusion(&mut self, camera: usize, culls: &mut Culls) -> Result<()> {
        let Some(history) = self.stream.history_of(camera) else { return Ok(()) };
        let view = self.views.cameras[camera].offset;
        ensure!(self.resolve_of(view).is_none(), InvalidCommand, "these results have been resolved already");
        ensure!(!self.views.is_replaced(), InvalidCommand, "set_view has replaced the view that was culled");
        let Some(target) = self.passes.targets.depth() else { fail!(InvalidCommand, "no depth target is set") };
        let (texture, info) = (target.texture.clone(), target.texture.info());
        let is_plain = info.is_one_image() && info.samples == 1;
        ensure!(
            is_plain,
            InvalidCommand,
            "{texture:?} must be 2D, with one mip and one sample; copy or resolve it to one"
        );
        let (viewport, history) = (self.passes.targets.area().viewport, history.seen.index());
        let area = viewport.within(self.passes.targets.whole());

        // A target that nothing has drawn to yet gets its zeros here.
        self.passes.begin_drawing()?;
        self.passes.begin_transfer();
        self.passes.hazards.prepare(&texture, Usage::Sampled, &mut self.passes.script)?;
        self.passes.pre_z.resolved.push(texture.index());
        // An empty scene has no arrays on the GPU, and no culls.
        if self.scene.order.bucket_count() > 0 {
            self.passes.script.steps.push(Step::ResolveOcclusion(self.passes.script.culling.resolves.len()));
            culls.open_batch(self.scene, &mut self.passes.script)?;
        }
        self.passes.script.culling.resolves.push(OcclusionResolve {
            view,
            history,
            depth: texture.index(),
            viewport,
            area,
        });
        Ok(())
    }

    fn resolve_of(&self, view: u32) -> Option<usize> {
        self.passes.script.culling.resolves.iter().position(|resolve| resolve.view == view)
    }

    /// Gives nothing where the subset is empty.
    pub(super) fn visibility(&self, camera: usize, subset: Subset) -> Result<Option<VisibilityMask>> {
        let Some(history) = self.stream.history_of(camera) else {
            return Ok((subset != Subset::Late).then_some(VisibilityMask::None));
        };
        Ok(Some(match (subset, self.resolve_of(self.views.cameras[camera].offset)) {
            (Subset::Frustum, _) => VisibilityMask::None,
            (Subset::Early, _) => VisibilityMask::Early(history.seen.index()),
            (Subset::Late, Some(resolve)) => VisibilityMask::Late(resolve),
            (Subset::Unoccluded, Some(resolve)) => VisibilityMask::Unoccluded(resolve),
            (_, None) => fail!(InvalidCommand, "the subset {subset:?} does not exist until resolve_occlusion"),
        }))
    }
}
