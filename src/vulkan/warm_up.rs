//! Finds the pipelines that a script could come to need.

use rustc_hash::FxHashSet;

use super::Gpu;
use super::pipelines::{Fixed, Job, Key, TargetFormats};
use crate::base::Result;
use crate::plan::{Call, Draw, Geometry, Script, Step};
use crate::scene::{MaterialData, Scene, Topology, VertexLayout};
use crate::shader::Patches;

impl Gpu {
    /// The pipelines that the script would compile, whatever the keywords, instance counts and static chunks.
    pub fn missing_pipelines(&mut self, scene: &Scene, script: &Script) -> Result<Vec<Job>> {
        let (mut jobs, mut seen, mut targets) = (Vec::new(), FxHashSet::default(), TargetFormats::default());
        for step in &script.steps {
            let (&Call { material, program, .. }, fixed) = match step {
                Step::Begin(scope) => {
                    targets = self.target_formats(&script.attachments[scope.attachments.range()]);
                    continue;
                }
                Step::Draw(draw) => (&draw.call, Some(Fixed::new(draw, targets, scene))),
                Step::Dispatch(call, _) => (call, None),
                _ => continue,
            };
            let MaterialData { ref shader, heaped, .. } = scene.materials.data[material];
            let programs = &shader.info().programs;
            // A mesh that is drawn once here may be drawn many times over, or as a renderer.
            let is_single =
                matches!(step, Step::Draw(Draw { geometry: Geometry::Single(single), .. }) if !single.is_fullscreen);
            // A material that has no textures yet may well get them all.
            let heaped = if heaped == 0 && scene.materials.heap.is_open() { u8::MAX } else { heaped };
            let (single, patches) = (fixed.filter(|_| is_single), Patches { heaped, fades: false });
            let recounted = single.map(|fixed| Fixed { shares_instance: !fixed.shares_instance, ..fixed });
            let retained = single.map(|fixed| Fixed { shares_instance: false, patches, ..fixed });
            let merged =
                retained.or(fixed).filter(|fixed| fixed.vertices != VertexLayout::default()).and_then(|fixed| {
                    let vertices = scene.statics.merged_layout(fixed.vertices, fixed.topology)?;
                    (!fixed.patches.fades).then_some(Fixed { vertices, ..fixed })
                });
            let others = [recounted, retained, merged].into_iter().filter(Option::is_some);
            let variants = shader.info().passes[programs[program].pass].programs.clone();
            for (variant, fixed) in variants
                .flat_map(|variant| [fixed].into_iter().chain(others.clone()).map(move |fixed| (variant, fixed)))
            {
                let (key, interface) = (Key::new(shader, variant, fixed), &programs[variant].interface);
                let could_run = interface.workgroup.is_none() == fixed.is_some()
                    && fixed.is_none_or(|fixed| fixed.topology != Topology::Points || interface.writes_point_size);
                if could_run && !self.pipelines.has(&key) && seen.insert(key) {
                    jobs.push(self.pipelines.job(shader, key)?);
                }
            }
        }
        Ok(jobs)
    }
}
