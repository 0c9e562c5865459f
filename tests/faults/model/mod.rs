//! A host that makes calls to the C ABI at random, and keeps a simple model of what they should do.
//!
//! A step makes its choices, then its call, and only then changes the model. So a call that fails must have changed
//! nothing, or a later picture is wrong.

mod commands;
mod frames;
mod pool;
mod renderers;
mod resources;
mod screen;
mod shader;
mod state;
mod watching;

use std::cell::RefCell;
use std::mem::MaybeUninit;
use std::rc::Rc;

use fastrand::Rng;
use scoria::ffi::*;
use scoria::{PropertyType, Result, Statistics, Status};

use crate::c_abi::defaults;
use crate::driver::{Fault, driver};
use crate::support::is_strict;
use pool::{Dice, Pool};
pub use screen::Screen;
use state::{Look, Map, Number, Thing};

pub type Step = fn(&mut Model) -> Result<()>;
/// What a command does to the model.
type Effect = Box<dyn FnOnce(&mut Model)>;

macro_rules! steps {
    ($($weight:literal $step:ident,)*) => { &[$(($weight, stringify!($step), Model::$step)),*] };
}

/// Each with how often it is taken.
pub const STEPS: &[(u32, &str, Step)] = steps! {
    1 load_shader,
    30 create_buffer,
    30 create_texture,
    30 create_mesh,
    10 create_lod_group,
    30 create_material,
    10 create_instancer,
    5 create_history,
    1 create_crowd,
    60 create_renderers,
    60 move_renderers,
    30 bind_renderers,
    40 change_renderers,
    60 change_material,
    20 update_buffer,
    20 update_texture,
    20 update_mesh,
    20 flush_instancer,
    20 change_batching,
    1 reload_shader,
    20 set_level,
    20 clear_texture,
    20 copy_texture,
    20 write_buffer,
    20 dispatch,
    20 read_texture,
    20 read_buffer,
    20 draw_mesh,
    40 draw_renderers,
    30 submit,
    40 read,
    3 profile,
    3 capture,
    3 discard,
    1 warm_up,
    1 reload_pipeline_cache,
    50 destroy_renderers,
    60 release,
    3 wait_idle,
};
const FIRST_STEPS: usize = 8;

pub struct Model {
    context: ScoriaContext,
    dice: Dice,
    layout: ScoriaObjectLayout,
    shaders: Pool<ScoriaShader, Number>,
    buffers: Pool<ScoriaBuffer, Number>,
    textures: Pool<ScoriaTexture, Map>,
    meshes: Pool<ScoriaMesh, Number>,
    lod_groups: Pool<ScoriaMesh, [Number; 2]>,
    materials: Pool<ScoriaMaterial, Rc<RefCell<Look>>>,
    instancers: Pool<ScoriaInstancer, Rc<RefCell<Vec<Thing>>>>,
    histories: Pool<ScoriaOcclusionHistory, ()>,
    renderers: Vec<(ScoriaRenderer, Thing)>,
    destroyed: ScoriaRenderer,
    /// The global `_Level`.
    level: f32,
    /// What the commands of the next submit do, and whether one of them is wrong.
    pending: Vec<Effect>,
    is_doomed: bool,
    readbacks: Vec<frames::Expected>,
    /// The readbacks that were compared, and held more than zeros.
    pub compared: u32,
    /// The steps that were refused, as they should be.
    pub refused: u32,
    /// Those that ran out of memory.
    pub retried: u32,
}

impl Model {
    /// It makes only valid calls until it is told to be reckless.
    pub fn new(seed: u64, validation: bool) -> Result<Self> {
        let (mut rng, mut desc) = (Rng::with_seed(seed), defaults(scoria_context_desc_init));
        (desc.validation, desc.strict, desc.frames_in_flight) = (validation.into(), is_strict().into(), rng.u32(1..4));
        let properties =
            [(c"_Count", PropertyType::Int), (c"_Number", PropertyType::Float)].map(|(name, ty)| ScoriaPropertyDesc {
                name: name.as_ptr(),
                property_type: MaybeUninit::new(ty),
                integer: 0,
                floats: [7.0; 16],
            });
        Ok(Self {
            context: try_get!(scoria_context_create(&desc))?,
            dice: Dice { rng, is_reckless: false, refusal: None },
            layout: get!(scoria_object_layout_declare(c"Numbered".as_ptr(), properties.as_ptr(), 2)),
            shaders: Pool::new(scoria_shader_release),
            buffers: Pool::new(scoria_buffer_release),
            textures: Pool::new(scoria_texture_release),
            meshes: Pool::new(scoria_mesh_release),
            lod_groups: Pool::new(scoria_mesh_release),
            materials: Pool::new(scoria_material_release),
            instancers: Pool::new(scoria_instancer_release),
            histories: Pool::new(scoria_occlusion_history_release),
            renderers: Vec::new(),
            destroyed: ScoriaRenderer::default(),
            level: 0.0,
            pending: Vec::new(),
            is_doomed: false,
            readbacks: Vec::new(),
            compared: 0,
            refused: 0,
            retried: 0,
        })
    }

    /// One that can take any step, and makes mistakes.
    pub fn reckless(seed: u64, validation: bool) -> Self {
        let mut model = Self::new(seed, validation).unwrap();
        model.restart(seed);
        model
    }

    /// Releases everything, and goes on as a reckless model with this seed begins.
    pub fn restart(&mut self, seed: u64) {
        self.discard().unwrap();
        self.release_all();
        self.dice = Dice { rng: Rng::with_seed(seed), is_reckless: false, refusal: None };
        self.furnish().unwrap();
        self.dice.is_reckless = true;
    }

    /// Makes one of everything that the steps choose from.
    pub fn furnish(&mut self) -> Result<()> {
        STEPS[..FIRST_STEPS].iter().try_for_each(|&(_, name, step)| self.take(name, step))?;
        self.take("create_renderers", Self::create_renderers)
    }

    pub fn rng(&mut self) -> &mut Rng {
        &mut self.dice.rng
    }

    pub fn take_any_step(&mut self) -> Result<()> {
        let mut lot = self.dice.rng.u32(..STEPS.iter().map(|(weight, ..)| weight).sum::<u32>());
        let is_drawn = |&&(weight, ..): &&(u32, _, _)| lot.checked_sub(weight).map(|rest| lot = rest).is_none();
        let &(_, name, step) = STEPS.iter().find(is_drawn).unwrap();
        self.take(name, step)
    }

    /// Takes a step, and again where the driver had no memory for it. It fails only where the device is lost.
    pub fn take(&mut self, name: &str, step: Step) -> Result<()> {
        let before = self.dice.clone();
        let (result, refusal) = (step(self), self.dice.refusal.take());
        match result.as_ref().map_err(|error| error.status()) {
            Err(Status::DeviceLost) => return result,
            Err(Status::OutOfMemory) => {
                let Some(Fault(_, rest)) = driver(|driver| driver.relent()) else { return result };
                // After a long spell the host looks at its scene first, and after a short one it does not.
                if rest > 0 {
                    self.take("check", Self::check)?;
                }
                (self.dice, self.retried) = (before, self.retried + 1);
                return self.take(name, step);
            }
            status => assert_eq!(status.err(), refusal, "{name} gave {result:?}"),
        }
        assert!(!driver(|driver| driver.is_lost()), "{name} hid the loss of the device");
        assert_eq!(driver(|driver| driver.unmet_need()), None, "{name} hid that this call ran out of memory");
        self.refused += u32::from(refusal.is_some());
        Ok(())
    }

    pub fn statistics(&self) -> Statistics {
        let mut statistics = Statistics::default();
        call!(scoria_context_statistics(self.context, &mut statistics, size_of::<Statistics>()));
        statistics
    }

    /// Every call that needs the GPU must say that it is lost.
    pub fn assert_lost(&mut self) {
        let steps: [Step; 5] = [Self::begin_frame, Self::submit, Self::warm_up, Self::wait_idle, Self::create_texture];
        for (number, step) in steps.into_iter().enumerate() {
            assert_eq!(step(self).map_err(|error| error.status()), Err(Status::DeviceLost), "call {number}");
        }
        while self.readbacks.last().is_some_and(|readback| !readback.has_run()) {
            self.read().unwrap_err();
        }
        assert!(self.readbacks.is_empty() || self.read().is_err_and(|error| error.status() == Status::DeviceLost));
    }

    /// Ends every handle but the context's.
    pub fn release_all(&mut self) {
        self.renderers.drain(..).for_each(|(renderer, _)| call!(scoria_renderer_destroy(renderer)));
        self.readbacks.drain(..).for_each(|readback| call!(scoria_readback_release(readback.handle)));
        self.shaders.release_all();
        self.buffers.release_all();
        self.textures.release_all();
        self.meshes.release_all();
        self.lod_groups.release_all();
        self.materials.release_all();
        self.instancers.release_all();
        self.histories.release_all();
    }
}

impl Drop for Model {
    /// Destroying fails where the validation layer has said anything, then or before.
    fn drop(&mut self) {
        let destroyed = try_call!(scoria_context_destroy(self.context));
        match std::thread::panicking() {
            true => eprintln!("destroying the context gave {destroyed:?}"),
            false => destroyed.unwrap(),
        }
    }
}
