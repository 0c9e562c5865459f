//! Compiling pipelines before a frame needs them, and keeping the driver's work from one run to the next.

use std::path::Path;

use super::Context;
use crate::base::{Result, read_file, replace_file};
use crate::command::CommandBuffer;
use crate::vulkan::Resources;

impl Context {
    /// Compiles every pipeline that some commands could need, for all variants of the passes that they use, and runs
    /// none of them. Returns how many it compiled, not counting Scoria's own, which cull and sort. Other threads can
    /// draw meanwhile.
    ///
    /// With `None` it takes the commands given since the last submit, so record a frame as usual and call this in
    /// place of `submit`: that covers all renderers that pass its filters, seen or not. A command buffer is for what
    /// is not in the scene yet: set temporary targets of any size, and draw each mesh layout with each shader.
    pub fn warm_up(&self, commands: Option<&CommandBuffer>) -> Result<u32> {
        let jobs = {
            let entered = self.enter_submit();
            if entered.is_err() && commands.is_none() {
                self.discard();
            }
            let (queue, mut state) = entered?;
            let state = &mut *state;
            match commands {
                Some(commands) => state.stream.execute(commands)?,
                None => self.take_commands(state),
            }
            state.planner.is_warming_up = true;
            let jobs = state.plan(&queue).and_then(|()| {
                let Resources { pipelines, textures, .. } = &mut state.gpu.resources;
                pipelines.missing(&state.scene, &state.planner.passes.script, textures)
            });
            state.planner.is_warming_up = false;
            state.finish(false);
            jobs?
        };
        for job in &jobs {
            let pipeline = job.run(&self.compiler)?;
            self.state()?.gpu.resources.pipelines.insert(job, pipeline);
        }
        let (kernels, tally) = self.state().map(|state| (state.gpu.kernels(), state.profiler.tally.clone()))?;
        kernels.iter().chain(&tally).try_for_each(|kernels| kernels.warm_up())?;
        Ok(jobs.len() as u32)
    }

    /// Reads what `save_pipeline_cache` wrote, which makes compiling faster. Says whether it could be used: a file
    /// that is missing, damaged or from another driver is ignored.
    pub fn load_pipeline_cache(&self, path: impl AsRef<Path>) -> Result<bool> {
        read_file(path.as_ref(), "the pipeline cache")?.map_or(Ok(false), |bytes| self.compiler.load(&bytes))
    }

    /// Writes what the driver has compiled or loaded so far. The file is replaced whole, or not at all.
    pub fn save_pipeline_cache(&self, path: impl AsRef<Path>) -> Result<()> {
        replace_file(path.as_ref(), "the pipeline cache", &self.compiler.save()?)
    }
}
