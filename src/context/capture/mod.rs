//! Capturing submits, and asking a capture why.
//!
//! A captured submit is planned as any other. It then waits for the GPU, and is written down while its script and the
//! scene are still as they were, so a capture holds plain data and keeps no resource alive.

mod events;
mod tables;

use std::path::Path;
use std::time::Instant;

use super::{Context, State};
use crate::base::{Id, Result, Statistics, ensure, fail};
use crate::capture::{Capture, Event, EventKind, Table};
use crate::diagnostics::{BatchExplanation, DrawTrace, RendererExplanation, SceneSnapshot};
use crate::plan::Watch;
use crate::scene::Renderer;
use crate::vulkan::QueueGuard;

/// All that some submits did. It does not change with the scene, and outlives its context.
#[derive(Default)]
pub struct FrameCapture {
    contents: Capture,
    batches: Vec<BatchExplanation>,
    /// Each `draw_renderers`, with the indices of its event and of its submit's scene.
    draws: Vec<(DrawTrace, usize, usize)>,
    scenes: Vec<SceneSnapshot>,
}

/// A capture that has begun. Its first failure ends it, and waits for the host.
pub(super) struct Capturing {
    images: bool,
    capture: Result<FrameCapture>,
}

impl Context {
    /// Captures every submit from now until `end_capture`. With `images`, that includes the targets after each event,
    /// up to about 1 GiB for a submit; past that, only some events have them.
    ///
    /// A captured submit draws what any other does, but then waits for the GPU. So it must not depend on a semaphore
    /// that the host has yet to signal.
    pub fn begin_capture(&self, images: bool) -> Result<()> {
        let state = &mut *self.state()?;
        ensure!(state.capturing.is_none(), InvalidArgument, "a capture has begun already; end that first");
        state.profiler.set_on(true, &mut state.gpu, &self.compiler)?;
        let mut capture = FrameCapture::default();
        capture.contents.frame.device = self.device_name().into();
        state.capturing = Some(Box::new(Capturing { images, capture: Ok(capture) }));
        Ok(())
    }

    /// Gives what has been captured. Where a submit ran but could not be read back, as for lack of memory, this ends
    /// the capture with that error.
    pub fn end_capture(&self) -> Result<FrameCapture> {
        let state = &mut *self.state()?;
        let Some(capturing) = state.capturing.take() else { fail!(InvalidArgument, "no capture has begun") };
        state.profiler.set_on(state.is_profiling, &mut state.gpu, &self.compiler)?;
        capturing.capture.map_err(|error| error.within("capturing"))
    }
}

impl State {
    /// As `submit`, while capturing.
    #[cold]
    pub(super) fn submit_captured(&mut self, queue: &QueueGuard) -> Result<Statistics> {
        let (start, mut capturing) = (Instant::now(), self.capturing.take().expect("a capture has begun"));
        self.profiler.end_snapshots(&mut self.gpu);
        self.planner.passes.script.journal.begin(Watch::Steps { images: capturing.images });
        let result = self.send(queue).inspect(|_| self.profiler.set_time(start.elapsed()));
        capturing.capture = capturing.capture.and_then(|mut capture| {
            match &result {
                Ok(statistics) => events::describe(&mut capture, self, queue, statistics)?,
                Err(error) => capture.contents.frame.events.push(Event {
                    kind: EventKind::Submit,
                    name: "Rejected submit".into(),
                    details: Table::default().with("error", error.message()),
                    ..Event::default()
                }),
            }
            Ok(capture)
        });
        self.profiler.end_snapshots(&mut self.gpu);
        self.finish(result.is_ok());
        self.capturing = Some(capturing);
        result
    }
}

impl FrameCapture {
    /// Its events and images.
    pub fn contents(&self) -> &Capture {
        &self.contents
    }

    /// Writes `frame.json`, the images and `frame.html` to a folder, which is made if need be.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<()> {
        self.contents.save(folder.as_ref())
    }

    /// Why a batch could not join the one before. Batches are counted from 0 through the whole capture.
    pub fn explain_batch(&self, batch: u32) -> Result<&BatchExplanation> {
        let Some(explanation) = self.batches.get(batch as usize) else {
            fail!(InvalidArgument, "the capture has {} batches, so none is number {batch}", self.batches.len());
        };
        Ok(explanation)
    }

    /// What one `draw_renderers` did with a submesh of a renderer. `draw` counts those calls from 0: within the scopes
    /// of one name, or with `None` in the whole capture. A LOD group's submeshes are counted level after level.
    pub fn explain_renderer(
        &self,
        scope: Option<Id>,
        draw: u32,
        renderer: Renderer,
        submesh: usize,
    ) -> Result<RendererExplanation> {
        let (events, name) = (&self.contents.frame.events, scope.map(Id::name));
        let groups = |event| std::iter::successors(Some(&events[event]), |event: &&Event| Some(&events[event.parent?]));
        let is_named = |event: &Event| event.kind == EventKind::Scope && Some(event.name.as_str()) == name;
        let draws = self.draws.iter().filter(|&&(_, event, _)| name.is_none() || groups(event).any(is_named));
        let Some((trace, _, scene)) = draws.clone().nth(draw as usize) else {
            let place = name.map_or("the capture".into(), |name| format!("scope {name:?}"));
            fail!(InvalidArgument, "{place} has {} calls of draw_renderers, so none is number {draw}", draws.count());
        };
        trace.explain(&self.scenes[*scene], renderer, submesh)
    }
}
