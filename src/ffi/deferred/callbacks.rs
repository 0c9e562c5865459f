//! Calling the host's features.
//!
//! A callback runs with its pipeline locked and its context held. So what would wait for either is refused meanwhile,
//! and what a callback may do to the frame goes through this thread's own state.

use std::cell::Cell;
use std::mem::MaybeUninit;
use std::ptr::null_mut;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::features::with_pass;
use super::{ScoriaCamera, ScoriaDeferredPipeline, ScoriaPassContext, ScoriaRenderPass, ScoriaRendererFeature};
use crate::base::{Error, Result, Status, ensure, fail};
use crate::deferred::{Camera, PassContext, PassQueue, RendererFeature, camera_color, camera_depth, gbuffer};
use crate::ffi::args::checked;
use crate::ffi::frame::scoria_execute;
use crate::ffi::guard::{FAILURES, LAST_ERROR};
use crate::ffi::handles::{ScoriaCullingResults, ScoriaId};
use crate::ffi::host::{Host, Resource};

/// The render that this thread is in.
#[derive(Clone, Copy)]
pub(super) struct Rendering {
    pub host: *const Host,
    pub pipeline: ScoriaDeferredPipeline,
    /// A pointer to each of the host's cameras.
    pub cameras: *const *const ScoriaCamera,
}

thread_local! {
    static RENDERING: Cell<Option<Rendering>> = const { Cell::new(None) };
    static IS_IN_CALLBACK: Cell<bool> = const { Cell::new(false) };
    /// While a feature adds its passes: the queue, and the feature's name.
    static QUEUE: Cell<(*mut PassQueue, ScoriaId)> = const { Cell::new((null_mut(), 0)) };
}

/// Only `record` calls features, so a value that a panic leaves behind is never read.
pub(super) fn while_rendering<T>(rendering: Rendering, record: impl FnOnce() -> T) -> T {
    RENDERING.set(Some(rendering));
    record()
}

pub(in crate::ffi) fn expect_outside_callbacks() -> Result<()> {
    ensure!(!IS_IN_CALLBACK.get(), InvalidArgument, "this cannot be called from a renderer feature's callback");
    Ok(())
}

fn call_host<T>(call: impl FnOnce() -> T) -> T {
    let outer = IS_IN_CALLBACK.replace(true);
    let result = call();
    IS_IN_CALLBACK.set(outer);
    result
}

/// Turns a callback's status into an error, with the message of the last call that failed in it.
fn call_fallible(call: impl FnOnce() -> MaybeUninit<Status>) -> Result<()> {
    let earlier = FAILURES.get();
    // SAFETY: the host returned some integer, which is checked.
    match unsafe { checked(call_host(call), "the status that it returned") }? {
        Status::Ok => Ok(()),
        status if FAILURES.get() == earlier => Err(Error::new(status, format_args!("its callback failed"))),
        status => Err(LAST_ERROR.with_borrow(|text| Error::new(status, format_args!("{}", text.to_string_lossy())))),
    }
}

pub(super) struct HostFeature {
    pub raw: ScoriaRendererFeature,
    /// The copy of `raw.pass`.
    pub pass: Option<ScoriaRenderPass>,
    /// One that could not be added is not disposed of.
    pub is_added: Arc<AtomicBool>,
}

// SAFETY: the header says on which threads the callbacks run.
unsafe impl Send for HostFeature {}

impl Drop for HostFeature {
    fn drop(&mut self) {
        if let Some(dispose) = self.raw.dispose.filter(|_| self.is_added.load(Relaxed)) {
            // SAFETY: the host gave the two together.
            call_host(|| unsafe { dispose(self.raw.user) });
        }
    }
}

fn describe(camera_index: usize) -> Result<ScoriaPassContext> {
    let Rendering { host, pipeline, cameras } = RENDERING.get().expect("features are called while rendering");
    // SAFETY: the render that set this holds the host, and was given that many cameras.
    let (host, camera) = unsafe { (&*host, *cameras.add(camera_index)) };
    let [gbuffer0, gbuffer1, gbuffer2, gbuffer3] = gbuffer().map(|name| host.temporary(name));
    Ok(ScoriaPassContext {
        size: size_of::<ScoriaPassContext>() as u32,
        camera_index: camera_index as u32,
        camera,
        context: host.handle(),
        pipeline,
        color: host.temporary(camera_color())?,
        depth: host.temporary(camera_depth())?,
        gbuffer0: gbuffer0?,
        gbuffer1: gbuffer1?,
        gbuffer2: gbuffer2?,
        gbuffer3: gbuffer3?,
        results: ScoriaCullingResults::default(),
        width: 0,
        height: 0,
    })
}

impl RendererFeature for HostFeature {
    fn add_passes(&mut self, _: &Camera, camera_index: usize, queue: &mut PassQueue) -> Result<()> {
        if let Some(pass) = &self.pass {
            // SAFETY: it holds no pointers.
            return unsafe { with_pass(pass, self.raw.name, |pass| queue.enqueue(pass)) };
        }
        let (frame, add_passes) = (describe(camera_index)?, self.raw.add_passes.expect("it was checked"));
        QUEUE.set((queue, self.raw.name));
        // SAFETY: the host gave the two together.
        let result = call_fallible(|| unsafe { add_passes(self.raw.user, &frame) });
        QUEUE.set((null_mut(), 0));
        result
    }

    fn execute(&mut self, key: usize, pass: &PassContext) -> Result<()> {
        let ((width, height), results) = (pass.size, ScoriaCullingResults { id: pass.results.0.0 });
        let frame = ScoriaPassContext { results, width, height, ..describe(pass.camera_index)? };
        call_fallible(|| match self.raw.execute {
            // SAFETY: the host gave the two together.
            Some(execute) => unsafe { execute(self.raw.user, key, &frame) },
            None => MaybeUninit::new(scoria_execute(frame.context, self.raw.commands)),
        })
    }
}

/// The queue that this pipeline is filling on this thread, its host, and the name of the feature that is being asked.
pub(super) unsafe fn open_queue<'a>(
    pipeline: ScoriaDeferredPipeline,
) -> Result<(&'a mut PassQueue, &'a Host, ScoriaId)> {
    let (queue, feature) = QUEUE.get();
    match (queue.as_mut(), RENDERING.get()) {
        (Some(queue), Some(rendering)) if rendering.pipeline.id == pipeline.id => {
            Ok((queue, &*rendering.host, feature))
        }
        _ => pipeline.with(|_, _| {
            fail!(InvalidArgument, "this can be called only from the pipeline's add_passes callback, on its thread")
        }),
    }
}
