//! The frame: beginning it, adding to the next submit, and submitting.

use std::sync::MutexGuard;

use super::resources::create_texture;
use super::{Context, State};
use crate::base::{Result, Statistics, View, ensure, lock};
use crate::command::{Command, CommandBuffer, CullingResults, DrawingSettings, FilteringSettings};
use crate::scene::TextureDesc;
use crate::vulkan::{MAX_SUBMITS_IN_FLIGHT, QueueGuard};

impl Context {
    /// Starts a frame: sets the time that shaders see, in seconds, and ages the pools. It waits while the host is
    /// `frames_in_flight` frames ahead of the GPU. A frame may hold many submits.
    pub fn begin_frame(&self, time: f64) -> Result<()> {
        ensure!((time as f32).is_finite(), InvalidArgument, "the time is {time}, which is not a finite float");
        let awaited = self.state()?.awaited_submit();
        self.device.wait(awaited)?;
        self.state().map(|mut state| state.begin_frame(time))
    }

    /// Asks for the renderers that `view` sees, and makes it the view of later full-screen draws.
    pub fn cull(&self, view: &View) -> Result<CullingResults> {
        lock(&self.stream).cull(self.owner.number, view)
    }

    /// As `cull`, for a light's view. The levels of detail and the culling mask are those that the `camera`'s results
    /// have, so that each object casts the shadow of the shape that is seen.
    pub fn cull_shadows(&self, view: &View, camera: CullingResults) -> Result<CullingResults> {
        lock(&self.stream).cull_shadows(self.owner.number, view, camera)
    }

    /// Makes these results' view that of later full-screen draws again, as drawing them does.
    pub fn use_view_of(&self, results: CullingResults) -> Result<()> {
        let mut stream = lock(&self.stream);
        stream.camera_of(self.owner.number, results).and_then(|camera| stream.push(Command::Cull(camera)))
    }

    /// Leaves all other layers out of the later draws and visible lists of these results, whatever their filters say.
    pub fn set_culling_mask(&self, results: CullingResults, layer_mask: u32) -> Result<()> {
        lock(&self.stream).set_culling_mask(self.owner.number, results, layer_mask)
    }

    /// Copies a buffer's commands to the next submit.
    pub fn execute(&self, commands: &CommandBuffer) -> Result<()> {
        lock(&self.stream).execute(commands)
    }

    /// Draws the visible renderers that pass the filter to the current targets, and makes the results' view current.
    pub fn draw_renderers(
        &self,
        results: CullingResults,
        drawing: &DrawingSettings,
        filtering: &FilteringSettings,
    ) -> Result<()> {
        lock(&self.stream).draw_renderers(self.owner.number, results, drawing, filtering)
    }

    /// Checks the commands given since the last submit, and sends them to the GPU with the scene as it is now.
    ///
    /// A rejected submit runs nothing, drops its commands, keeps the scene's changes, and names the command at fault.
    pub fn submit(&self) -> Result<Statistics> {
        let (queue, mut state) = self.enter_submit().inspect_err(|_| self.discard())?;
        self.take_commands(&mut state);
        let calls = self.device.call_count();
        let statistics = match (state.capturing.is_some(), state.is_profiling) {
            (false, false) => state.submit(&queue),
            (false, true) => state.submit_profiled(&queue),
            (true, _) => state.submit_captured(&queue),
        }?;
        Ok(Statistics { vulkan_calls: self.device.call_count() - calls, ..statistics })
    }

    /// The number that the next submit will have. Every submit, warm-up of the given commands and discard raises it.
    pub fn next_submit(&self) -> u64 {
        lock(&self.stream).number + 1
    }

    /// Drops the commands given since the last submit, as a rejected submit does. The scene's changes stay.
    pub fn discard(&self) {
        let mut stream = lock(&self.stream);
        stream.clear();
        stream.number += 1;
    }

    /// Moves the commands given since the last submit to the state's stream.
    pub(super) fn take_commands(&self, state: &mut State) {
        let mut next = lock(&self.stream);
        state.stream.number = next.number + 1;
        std::mem::swap(&mut *next, &mut state.stream);
    }

    /// The queue and the state, once there is room for another submit.
    pub(super) fn enter_submit(&self) -> Result<(QueueGuard<'_>, MutexGuard<'_, State>)> {
        loop {
            let (queue, state) = (self.device.queue.lock(), self.state()?);
            let needed = (state.gpu.queue.submitted + 1).saturating_sub(MAX_SUBMITS_IN_FLIGHT);
            if needed <= self.device.completed() {
                return Ok((queue, state));
            }
            drop((state, queue));
            self.device.wait(needed)?;
        }
    }

    /// Waits for everything submitted so far, and frees the memory of what has been released.
    pub fn wait_idle(&self) -> Result<()> {
        let submitted = self.state()?.gpu.queue.submitted;
        self.device.wait(submitted)?;
        let mut state = self.state()?;
        state.free_released();
        state.scene.update_order();
        state.free_released();
        if state.gpu.resources.has_retired() { state.gpu.collect() } else { Ok(()) }
    }
}

impl State {
    /// The timeline value that the next frame waits for. It is 0 until there have been enough frames.
    fn awaited_submit(&self) -> u64 {
        let queue = &self.gpu.queue;
        let is_ahead = self.frame_starts.len() as u64 + 1 == queue.frames_in_flight;
        if is_ahead { self.frame_starts.front().copied().unwrap_or(queue.submitted) } else { 0 }
    }

    fn begin_frame(&mut self, time: f64) {
        self.planner.begin_frame(time, time - self.time.replace(time).unwrap_or(time));
        self.gpu.recycle_logs();
        self.frame_starts.push_back(self.gpu.queue.submitted);
        let is_ahead = self.frame_starts.len() as u64 == self.gpu.queue.frames_in_flight;
        self.frame_starts.pop_front_if(|_| is_ahead);
    }

    /// Submits `stream`, and empties it.
    pub(super) fn submit(&mut self, queue: &QueueGuard) -> Result<Statistics> {
        let result = self.send(queue);
        self.finish(result.is_ok());
        result
    }

    /// Whether or not this succeeds, `finish` must follow.
    pub(super) fn send(&mut self, queue: &QueueGuard) -> Result<Statistics> {
        self.plan(queue)?;
        let Self { scene, statics, planner, gpu, profiler, stream, .. } = self;
        let statistics = gpu.submit(queue, (scene, &planner.passes.script, stream), profiler)?;
        Ok(Statistics { static_chunks: statics.chunk_count, static_bytes: statics.bytes(scene), ..statistics })
    }

    /// Whether or not this succeeds, `finish` must follow.
    pub(super) fn plan(&mut self, queue: &QueueGuard) -> Result<()> {
        self.update_scene(queue)?;
        let Self { scene, planner, gpu, stream, .. } = self;
        let mut create =
            |desc: &TextureDesc| create_texture(&mut gpu.resources.textures, &gpu.device, &scene.owner, desc);
        planner.plan(scene, stream, &mut create, &mut gpu.resources.lists)
    }

    pub(super) fn finish(&mut self, ran: bool) {
        self.planner.finish(ran);
        self.stream.clear();
    }
}
