//! Finds the pipelines that a script could come to need.

use rustc_hash::FxHashSet;

use super::{CompileJob, PipelineKey, PipelineState, Pipelines, TargetFormats};
use crate::base::Result;
use crate::plan::{Call, Draw, Geometry, Script, Step};
use crate::scene::{MaterialData, Scene, Topology, VertexLayout};
use crate::shader::Patches;
use crate::vulkan::resources::Textures;

impl Pipelines {
    /// The pipelines that the script would compile, whatever the keywords, instance counts and static chunks.
    pub fn missing(&mut self, scene: &Scene, script: &Script, textures: &Textures) -> Result<Vec<CompileJob>> {
        let (mut jobs, mut seen, mut targets) = (Vec::new(), FxHashSet::default(), TargetFormats::default());
        for step in &script.steps {
            let (&Call { material, program, .. }, state) = match step {
                Step::Begin(pass) => {
                    targets = TargetFormats::new(&script.attachments[pass.attachments.range()], textures);
                    continue;
                }
                Step::Draw(draw) => (&draw.call, Some(PipelineState::new(draw, targets, scene))),
                Step::Dispatch(call, _) => (call, None),
                _ => continue,
            };
            let MaterialData { ref shader, bindless, .. } = scene.materials.data[material];
            let programs = &shader.info().programs;
            // A mesh that is drawn once here may be drawn many times over, or as a renderer.
            let is_single =
                matches!(step, Step::Draw(Draw { geometry: Geometry::Single(single), .. }) if !single.is_fullscreen);
            // A material that has no textures yet may well get them all.
            let bindless = if bindless == 0 && scene.materials.heap.is_open() { u8::MAX } else { bindless };
            let (single, patches) = (state.filter(|_| is_single), Patches { bindless, fades: false });
            let recounted = single.map(|state| PipelineState { shares_instance: !state.shares_instance, ..state });
            let retained = single.map(|state| PipelineState { shares_instance: false, patches, ..state });
            let merged =
                retained.or(state).filter(|state| state.vertices != VertexLayout::default()).and_then(|state| {
                    let vertices = scene.statics.merged_layout(state.vertices, state.topology)?;
                    (!state.patches.fades).then_some(PipelineState { vertices, ..state })
                });
            let others = [recounted, retained, merged].into_iter().filter(Option::is_some);
            let variants = shader.info().passes[programs[program].pass].programs.clone();
            for (variant, state) in variants
                .flat_map(|variant| [state].into_iter().chain(others.clone()).map(move |state| (variant, state)))
            {
                let (key, interface) = (PipelineKey::new(shader, variant, state), &programs[variant].interface);
                let could_run = interface.workgroup.is_none() == state.is_some()
                    && state.is_none_or(|state| state.topology != Topology::Points || interface.writes_point_size);
                if could_run && !self.has(&key) && seen.insert(key) {
                    jobs.push(self.job(shader, key)?);
                }
            }
        }
        Ok(jobs)
    }
}
