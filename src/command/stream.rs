//! The commands of the next submit, in the order in which the host gave them.

use std::ops::Range;

use super::list::List;
use super::{Command, CommandBuffer, DrawRequest, DrawingSettings, FilteringSettings, OcclusionHistory};
use crate::base::{Camera, Handle, Kind, MAX_COMMANDS, MAX_SEMAPHORES, MAX_SUBMIT_BYTES, Result, View, ensure};
use crate::scene::{BatchingMode, Selection};

/// The renderers that one view sees. They are found during the submit, and they last until it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CullingResults(pub(crate) Handle);

/// Vulkan semaphores, each with its value where it is a timeline.
#[derive(Default)]
pub(crate) struct Semaphores(pub Vec<(u64, u64)>);

impl Semaphores {
    pub fn add(&mut self, semaphore: u64, value: u64) -> Result<()> {
        ensure!(semaphore != 0, InvalidArgument, "the semaphore is null");
        ensure!(self.0.len() < MAX_SEMAPHORES, LimitExceeded, "a submit takes at most {MAX_SEMAPHORES} semaphores");
        let is_new = !self.0.contains(&(semaphore, value));
        ensure!(is_new, InvalidArgument, "semaphore {semaphore:#x} was already given for this submit");
        self.0.push((semaphore, value));
        Ok(())
    }
}

#[derive(Default)]
pub(crate) struct Stream {
    /// The number of submits before this one.
    pub number: u64,
    pub list: List,
    pub cameras: Vec<Camera>,
    /// The layers that each camera's results are narrowed to.
    culling_masks: Vec<u32>,
    /// Each with the place of its camera.
    histories: Vec<(usize, OcclusionHistory)>,
    pub requests: Vec<DrawRequest>,
    /// Then no draw uses static chunks, whose rounding differs, so that all passes agree in depth.
    pub sorts_opaque_queues: bool,
    /// It replaces the context's for this submit.
    pub batching_mode: Option<BatchingMode>,
    pub waits: Semaphores,
    pub signals: Semaphores,
    /// For each executed buffer: its commands, and its name's place in `names`.
    buffers: Vec<(Range<usize>, Range<usize>)>,
    names: String,
}

impl Stream {
    fn expect_room(&self, more: usize) -> Result<()> {
        let fits = self.list.commands.len() + more <= MAX_COMMANDS;
        ensure!(fits, LimitExceeded, "a submit holds at most {MAX_COMMANDS} commands; submit these first");
        Ok(())
    }

    pub fn push(&mut self, command: Command) -> Result<()> {
        self.expect_room(1)?;
        self.list.commands.push(command);
        Ok(())
    }

    pub fn execute(&mut self, buffer: &CommandBuffer) -> Result<()> {
        self.expect_room(buffer.list.commands.len())?;
        let bytes = self.list.size() + buffer.list.size();
        ensure!(bytes <= MAX_SUBMIT_BYTES, LimitExceeded, "a submit holds at most {MAX_SUBMIT_BYTES} bytes of data");
        if !buffer.list.commands.is_empty() {
            let (first, name) = (self.list.commands.len(), self.names.len());
            self.list.append(&buffer.list);
            self.names.push_str(&buffer.name);
            self.buffers.push((first..self.list.commands.len(), name..self.names.len()));
        }
        Ok(())
    }

    pub fn cull(&mut self, owner: u32, view: &View) -> Result<CullingResults> {
        let (camera, place) = (Camera::new(view)?, self.cameras.len());
        self.push(Command::Cull(place))?;
        self.cameras.push(camera);
        self.culling_masks.push(u32::MAX);
        Ok(CullingResults(Handle::new(Kind::CullingResults, owner, self.generation(), place as u32)))
    }

    pub fn cull_shadows(&mut self, owner: u32, view: &View, camera: CullingResults) -> Result<CullingResults> {
        let (camera, results) = (self.camera_of(owner, camera)?, self.cull(owner, view)?);
        self.cameras[results.0.index()].lod_eye = self.cameras[camera].lod_eye;
        self.culling_masks[results.0.index()] = self.culling_masks[camera];
        Ok(results)
    }

    pub fn cull_with_history(&mut self, owner: u32, view: &View, history: &OcclusionHistory) -> Result<CullingResults> {
        // Every early cull runs before the first resolve, so a second would not know what the first had drawn.
        let is_new = self.histories.iter().all(|(_, other)| other != history);
        ensure!(
            is_new,
            InvalidArgument,
            "the occlusion history already serves a cull of this submit; each view needs its own"
        );
        let results = self.cull(owner, view)?;
        self.histories.push((results.0.index(), history.clone()));
        Ok(results)
    }

    pub fn set_culling_mask(&mut self, owner: u32, results: CullingResults, layer_mask: u32) -> Result<()> {
        self.camera_of(owner, results).map(|camera| self.culling_masks[camera] = layer_mask)
    }

    /// The filter, without the layers that a camera's results leave out.
    pub fn narrowed(&self, camera: usize, filter: &FilteringSettings) -> FilteringSettings {
        FilteringSettings { layer_mask: filter.layer_mask & self.culling_masks[camera], ..filter.clone() }
    }

    pub fn history_of(&self, camera: usize) -> Option<&OcclusionHistory> {
        self.histories.iter().find(|(place, _)| *place == camera).map(|(_, history)| history)
    }

    pub fn resolve_occlusion(&mut self, owner: u32, results: CullingResults) -> Result<()> {
        self.push(Command::ResolveOcclusion(self.camera_of(owner, results)?))
    }

    pub fn draw_renderers(
        &mut self,
        owner: u32,
        results: CullingResults,
        drawing: &DrawingSettings,
        filtering: &FilteringSettings,
    ) -> Result<()> {
        let camera = self.camera_of(owner, results)?;
        let request = DrawRequest::new(camera, drawing, &self.narrowed(camera, filtering))?;
        self.push(Command::DrawRenderers(self.requests.len()))?;
        self.sorts_opaque_queues |= request.sorts_opaque_queues();
        self.requests.push(request);
        Ok(())
    }

    /// It holds once the stream is whole, since any request can rule out static chunks.
    pub fn selection_of(&self, request: &DrawRequest) -> Selection {
        request.filter.selection(!self.sorts_opaque_queues)
    }

    pub fn camera_of(&self, owner: u32, CullingResults(results): CullingResults) -> Result<usize> {
        results.expect(Kind::CullingResults, owner)?;
        let current = results.generation(owner) == self.generation() && results.index() < self.cameras.len();
        ensure!(current, InvalidHandle, "the culling results are stale: they last for one submit, so cull again");
        Ok(results.index())
    }

    fn generation(&self) -> u32 {
        (self.number % u64::from(Handle::GENERATIONS)) as u32
    }

    /// Names a command for a message, by its place in its command buffer or else in the submit.
    pub fn describe(&self, index: usize) -> String {
        let verb = self.list.commands[index].verb();
        let later = self.buffers.partition_point(|(commands, _)| commands.end <= index);
        match self.buffers.get(later).filter(|(commands, _)| commands.contains(&index)) {
            Some((commands, name)) => {
                format!("command {} ({verb}) of command buffer {:?}", index - commands.start, &self.names[name.clone()])
            }
            None => format!("command {index} ({verb}) of the submit"),
        }
    }

    /// Drops the commands, and keeps the memory.
    pub fn clear(&mut self) {
        self.list.clear();
        self.cameras.clear();
        self.culling_masks.clear();
        self.histories.clear();
        self.requests.clear();
        (self.sorts_opaque_queues, self.batching_mode) = (false, None);
        self.waits.0.clear();
        self.signals.0.clear();
        self.buffers.clear();
        self.names.clear();
    }
}
