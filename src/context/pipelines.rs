//! Compiling pipelines before a frame needs them, and keeping the driver's work from one run to the next.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Mutex;
use std::{fs, process};

use super::Context;
use crate::base::{Error, Result, Status, lock};
use crate::command::CommandBuffer;

impl Context {
    /// Compiles every pipeline that some commands could need, for all variants of the passes that they use, and runs
    /// none of them. Returns how many it compiled. Other threads can draw meanwhile.
    ///
    /// With `None` it takes the commands given since the last submit, so record a frame as usual and call this in
    /// place of `submit`: that covers all renderers that pass its filters, seen or not. A command buffer is for what
    /// is not in the scene yet: set temporary targets of any size, and draw each mesh layout with each shader.
    pub fn warm_up(&self, commands: Option<&CommandBuffer>) -> Result<u32> {
        let jobs = {
            let (queue, mut state) = self.enter_submit()?;
            let state = &mut *state;
            match commands {
                Some(commands) => state.stream.execute(commands)?,
                None => self.take_commands(state),
            }
            state.planner.is_warming_up = true;
            let jobs =
                state.plan(&queue).and_then(|()| state.gpu.missing_pipelines(&state.scene, &state.planner.script));
            state.planner.is_warming_up = false;
            state.finish(false);
            jobs?
        };
        for job in &jobs {
            let pipeline = job.run(&self.compiler)?;
            self.state()?.gpu.pipelines.insert(job, pipeline);
        }
        Ok(jobs.len() as u32)
    }

    /// Reads what `save_pipeline_cache` wrote, which makes compiling faster. Says whether it could be used: a file
    /// that is missing, damaged or from another driver is ignored.
    pub fn load_pipeline_cache(&self, path: impl AsRef<Path>) -> Result<bool> {
        match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            bytes => self.compiler.load(&bytes.map_err(|error| file_error("read", path.as_ref(), &error))?),
        }
    }

    /// Writes what the driver has compiled or loaded so far. The file is replaced whole, or not at all.
    pub fn save_pipeline_cache(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, bytes) = (path.as_ref(), self.compiler.save()?);
        replace_file(path, &bytes).map_err(|error| file_error("write", path, &error))
    }
}

fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let (_turn, draft) = (lock(&ONE_AT_A_TIME), path.with_added_extension(format!("{}.tmp", process::id())));
    let written = fs::File::create(&draft).and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()));
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| _ = fs::remove_file(&draft))
}

fn file_error(verb: &str, path: &Path, error: &io::Error) -> Error {
    Error::new(Status::Io, format_args!("cannot {verb} the pipeline cache {path:?}: {error}"))
}
