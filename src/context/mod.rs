//! The safe Rust API.
//!
//! A context has two locks. One guards the scene and the GPU, and is taken once per call. The other guards the
//! commands of the next submit, so recording never waits for the scene. Neither is held while waiting for the GPU,
//! except by the rare submit that is captured, or that starts a CPU copy of something that the GPU already holds.
//! A call that needs several locks takes them in this order: a window's, the queue's, the scene's, the commands'.

mod animation;
mod capture;
mod copies;
mod frame;
mod interop;
mod materials;
mod objects;
mod occlusion;
mod pipelines;
mod profiling;
mod readback;
mod renderers;
mod resources;
mod window;

pub use capture::FrameCapture;
pub use window::{Window, WindowDesc};

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};

use crate::base::{Format, Kind, Limits, Owner, Result, ensure, fail};
use crate::command::Stream;
use crate::diagnostics::Profiler;
use crate::plan::Planner;
use crate::scene::{BatchingMode, Instancers, Scene, StaticBatcher};
use crate::shader::Shader;
use crate::vulkan::{Compiler, Device, Diagnostics, Gpu};

/// A context to create.
#[derive(Clone, Copy)]
pub struct ContextDesc<'a> {
    /// Part of the device's name, in any case. Where it is empty, the best device that fits is used.
    pub device_name: &'a str,
    /// How many frames the host may be ahead of the GPU, 1 to 8. The default is 2.
    pub frames_in_flight: u32,
    /// Turns on the Vulkan validation layer, whose messages go to the context's diagnostics.
    pub validation: bool,
    /// For tests: uses the strictest alignment and the lowest draw limits, and host memory that is not coherent and
    /// lies apart from the device's.
    pub strict: bool,
}

impl Default for ContextDesc<'_> {
    fn default() -> Self {
        Self { device_name: "", frames_in_flight: 2, validation: false, strict: false }
    }
}

/// A device, a scene, and the commands of the next submit. Every method may be called from any thread.
///
/// A call that fails has changed nothing. Dropping the context waits for the GPU and frees everything in it.
pub struct Context {
    pub(crate) owner: Arc<Owner>,
    pub(crate) device: Arc<Device>,
    compiler: Arc<Compiler>,
    state: Mutex<State>,
    stream: Mutex<Stream>,
}

struct State {
    scene: Scene,
    instancers: Instancers,
    statics: StaticBatcher,
    planner: Planner,
    gpu: Gpu,
    /// It is dropped after `gpu`, which waits for the submits that use its buffers.
    profiler: Profiler,
    /// The commands being submitted. Between submits it is empty, and keeps its memory.
    stream: Stream,
    /// The host's. The scene has that of the last submit which drew renderers.
    batching_mode: BatchingMode,
    standard_shader: Option<Shader>,
    /// The timeline value at the start of each recent frame.
    frame_starts: VecDeque<u64>,
    time: Option<f64>,
    is_profiling: bool,
    capturing: Option<Box<capture::Capturing>>,
}

impl Context {
    /// Creates a context on a device of its own.
    pub fn new(desc: &ContextDesc) -> Result<Self> {
        Self::on(desc, || Device::new(desc.device_name, desc.validation, desc.strict))
    }

    fn on(desc: &ContextDesc, device: impl FnOnce() -> Result<Arc<Device>>) -> Result<Self> {
        let frames = desc.frames_in_flight;
        ensure!((1..=8).contains(&frames), InvalidArgument, "frames_in_flight is {frames}, not 1 to 8");
        let (owner, device) = (Owner::new()?, device()?);
        let compiler = Compiler::new(&device)?;
        let mut scene = Scene::new(owner.clone(), device.adapter.limits);
        scene.materials.heap.forbids_aliasing = device.adapter.is_moltenvk;
        let state = State {
            scene,
            instancers: Instancers::default(),
            statics: StaticBatcher::default(),
            planner: Planner::new(device.adapter.uniform_alignment, device.adapter.counted_limit()),
            gpu: Gpu::new(&compiler, frames)?,
            profiler: Profiler::new(&device),
            stream: Stream::default(),
            batching_mode: BatchingMode::default(),
            standard_shader: None,
            frame_starts: VecDeque::with_capacity(frames as usize),
            time: None,
            is_profiling: false,
            capturing: None,
        };
        Ok(Self { owner, device, compiler, state: Mutex::new(state), stream: Mutex::default() })
    }

    /// The name of the device in use.
    pub fn device_name(&self) -> &str {
        &self.device.adapter.name
    }

    /// What this context can hold.
    pub fn limits(&self) -> Limits {
        self.device.adapter.limits
    }

    /// Whether the device can draw to this format with blending, generate its mips, and sample it with a linear
    /// filter. Vulkan promises that for half floats, but not for 32-bit ones.
    pub fn blends_and_filters(&self, format: Format) -> bool {
        let support = self.device.adapter.support(format);
        support.target && support.blend && support.filter && support.blit_from && support.blit_to
    }

    /// The validation layer's messages.
    pub fn diagnostics(&self) -> Diagnostics {
        self.device.diagnostics()
    }

    fn state(&self) -> Result<MutexGuard<'_, State>> {
        match self.state.lock() {
            Ok(state) => Ok(state),
            Err(_) => fail!(Internal, "an earlier internal fault has left this context unusable; destroy it"),
        }
    }

    /// The state, after freeing what was released, so that its memory can serve the new resource.
    fn state_for_creating(&self) -> Result<MutexGuard<'_, State>> {
        let mut state = self.state()?;
        state.collect()?;
        Ok(state)
    }
}

impl State {
    /// Frees the resources that nothing refers to, and destroys those that the GPU has finished with.
    fn collect(&mut self) -> Result<()> {
        self.free_released();
        self.gpu.collect()?;
        self.scene.materials.heap.collect(self.gpu.queue.submitted, self.gpu.device.completed());
        Ok(())
    }

    fn free_released(&mut self) {
        self.scene.owner.clone().collect(|kind, index| {
            self.scene.free(kind, index);
            self.gpu.free(kind, index);
            match kind {
                Kind::Instancer => self.instancers.free(index, &mut self.scene),
                Kind::Texture => self.planner.passes.hazards.forget(index),
                Kind::BackBuffer => drop(self.planner.passes.temporaries.back_buffers.remove(index)),
                _ => {}
            }
        });
    }
}
