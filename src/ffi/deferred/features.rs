//! The host's own features, and the passes that they enqueue.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use smallvec::SmallVec;

use super::assets::ids;
use super::callbacks::{HostFeature, open_queue};
use super::{ScoriaCamera, ScoriaDeferredPipeline};
use crate::base::{Id, Result, Status, ensure};
use crate::deferred::{RenderPass, RenderPassEvent, camera_color, camera_depth};
use crate::ffi::args::{checked, returning};
use crate::ffi::descriptor::{descriptor, descriptor_fields, initialise};
use crate::ffi::guard::guard;
use crate::ffi::handles::*;
use crate::ffi::targets::{ScoriaTemporaryDesc, read_clear, read_temporary};

/// What a feature's callback gets. It lasts for the call.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaPassContext {
    /// Its size in this version.
    pub size: u32,
    /// The camera's place in the list that is being rendered.
    pub camera_index: u32,
    /// That element of the list.
    pub camera: *const ScoriaCamera,
    /// The context that is rendering.
    pub context: ScoriaContext,
    /// The pipeline that is rendering.
    pub pipeline: ScoriaDeferredPipeline,
    /// `_CameraColor`: the camera's light, as RGBA half floats. After post-processing it is tone-mapped, and linear.
    pub color: ScoriaTexture,
    /// `_CameraDepth`: the camera's depth and stencil.
    pub depth: ScoriaTexture,
    /// `_GBuffer0`: albedo.
    pub gbuffer0: ScoriaTexture,
    /// `_GBuffer1`: the normal and the shading model.
    pub gbuffer1: ScoriaTexture,
    /// `_GBuffer2`: roughness, metallic and occlusion.
    pub gbuffer2: ScoriaTexture,
    /// `_GBuffer3`: emission. The compact layout has none.
    pub gbuffer3: ScoriaTexture,
    /// What the camera sees. It is null while passes are being added.
    pub results: ScoriaCullingResults,
    /// The width of those targets. It is 0 while passes are being added.
    pub width: u32,
    /// Their height, likewise.
    pub height: u32,
}

/// A feature of the host's. A callback that returns anything but SCORIA_STATUS_OK ends the render with that status,
/// and with the message of its last failed call. None may unwind or jump out.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaRendererFeature {
    /// Set by the initialiser.
    pub size: u32,
    /// Unique in the pipeline.
    pub name: ScoriaId,
    /// Bit `n` selects the cameras whose type is `n`. The default is all.
    pub camera_types: u32,
    /// The default is on.
    pub enabled: ScoriaBool,
    /// Handed to the callbacks.
    pub user: *mut c_void,
    /// Called for each frame and camera, to call `scoria_deferred_enqueue_pass` any number of times.
    pub add_passes:
        Option<unsafe extern "C" fn(user: *mut c_void, frame: *const ScoriaPassContext) -> MaybeUninit<Status>>,
    /// Records the pass with this key, by `scoria_execute` and `scoria_draw_renderers`, and does not submit. The pass's
    /// targets are set, and the camera's view is current.
    pub execute: Option<
        unsafe extern "C" fn(user: *mut c_void, key: usize, frame: *const ScoriaPassContext) -> MaybeUninit<Status>,
    >,
    /// Called once, when the feature is removed or its pipeline or context ends. It may be null.
    pub dispose: Option<unsafe extern "C" fn(user: *mut c_void)>,
    /// In place of `add_passes`, for a host that takes no callbacks: the one pass of every frame. It is copied.
    pub pass: *const ScoriaRenderPass,
    /// In place of `execute`: what that pass executes, as it is at each render. Keep the handle until then.
    pub commands: ScoriaCommandBuffer,
}

descriptor_fields!(ScoriaRendererFeature:
    name, camera_types, enabled, user, add_passes, execute, dispose, pass, commands
);

impl Default for ScoriaRendererFeature {
    fn default() -> Self {
        // SAFETY: zero is a valid value of every field.
        let zeros = unsafe { std::mem::zeroed() };
        Self { camera_types: u32::MAX, enabled: 1, ..zeros }
    }
}

/// A pass for one camera. Its inputs and targets go by the names that shaders know them by: those in
/// `ScoriaPassContext`, `_ShadowMap`, and those from `scoria_deferred_create_temporary`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaRenderPass {
    /// Set by the initialiser.
    pub size: u32,
    /// For messages and profilers. With 0 it is the feature's.
    pub name: ScoriaId,
    /// Handed to `execute`, to tell the feature's passes apart.
    pub key: usize,
    /// When it runs. The default is after the transparent objects.
    pub event: MaybeUninit<RenderPassEvent>,
    /// Orders the passes of one event, lowest first. Ties keep the order in which they were enqueued.
    pub offset: i32,
    /// What it samples, up to the first 0. The camera's colour, if it is a target too, is read from a copy; depth is
    /// then read-only.
    pub inputs: [ScoriaId; 16],
    /// Its colour targets, up to the first 0. The default is `_CameraColor`.
    pub colors: [ScoriaId; 8],
    /// Its depth target, or 0. The default is `_CameraDepth`.
    pub depth: ScoriaId,
    /// SCORIA_CLEAR_ flags, for what is cleared first: depth to the far plane, and stencil to 0.
    pub clear: u32,
    /// What colour targets are cleared to.
    pub clear_color: [f32; 4],
}

descriptor_fields!(ScoriaRenderPass: name, key, event, offset, inputs, colors, depth, clear, clear_color);

impl Default for ScoriaRenderPass {
    fn default() -> Self {
        // SAFETY: zero is a valid value of every field.
        let zeros = unsafe { std::mem::zeroed() };
        let (event, depth) = (MaybeUninit::new(RenderPassEvent::AfterTransparents), camera_depth().number());
        let colors = [camera_color().number(), 0, 0, 0, 0, 0, 0, 0];
        Self { event, colors, depth, ..zeros }
    }
}

pub(super) unsafe fn with_pass(
    raw: &ScoriaRenderPass,
    feature: ScoriaId,
    call: impl FnOnce(&RenderPass) -> Result<()>,
) -> Result<()> {
    let read = |list| ids(list).collect::<Result<SmallVec<[Id; 16]>>>();
    call(&RenderPass {
        name: Id::from_number(if raw.name == 0 { feature } else { raw.name })?,
        event: checked(raw.event, "event")?,
        offset: raw.offset,
        inputs: &read(&raw.inputs)?,
        colors: &read(&raw.colors)?,
        depth: ids(&[raw.depth]).next().transpose()?,
        clear: read_clear(raw.clear, raw.clear_color, 0.0, 0)?,
        key: raw.key,
    })
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderer_feature_init(out: *mut ScoriaRendererFeature, size: usize) -> Status {
    initialise(out, size)
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_render_pass_init(out: *mut ScoriaRenderPass, size: usize) -> Status {
    initialise(out, size)
}

/// Adds a feature of the host's. Where that fails, as for a name that is taken, `dispose` is not called.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_deferred_add_feature(
    pipeline: ScoriaDeferredPipeline,
    feature: *const ScoriaRendererFeature,
) -> Status {
    guard(|| {
        let (raw, is_added) = (descriptor(feature, "feature")?, Arc::<AtomicBool>::default());
        let pass = (!raw.pass.is_null()).then(|| descriptor(raw.pass, "pass")).transpose()?;
        let name = Id::from_number(raw.name).map_err(|error| error.within("the feature's name"))?.name();
        pass.iter().try_for_each(|pass| with_pass(pass, raw.name, |_| Ok(())))?;
        pipeline.enter(|host, pipeline| {
            let has_commands = raw.commands.id != 0;
            if has_commands {
                host.with_commands(raw.commands, |_| Ok(()))?;
            }
            ensure!(
                raw.add_passes.is_some() != pass.is_some() && raw.execute.is_some() != has_commands,
                InvalidArgument,
                "add_passes or execute is null, or is given beside what stands in for it"
            );
            pipeline.add_feature(
                name,
                raw.camera_types,
                Box::new(HostFeature { raw, pass, is_added: is_added.clone() }),
            )?;
            is_added.store(true, Relaxed);
            pipeline.set_feature_enabled(name, raw.enabled != 0)
        })
    })
}

/// Disposes of a feature of the host's. Fails where it has none of that name.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_deferred_remove_feature(pipeline: ScoriaDeferredPipeline, name: ScoriaId) -> Status {
    guard(|| pipeline.enter(|_, pipeline| pipeline.remove_feature(Id::from_number(name)?.name())))
}

/// Switches a feature. One of the asset's stays so until an asset is next set. Fails where none has that name.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_deferred_set_feature_enabled(
    pipeline: ScoriaDeferredPipeline,
    name: ScoriaId,
    enabled: ScoriaBool,
) -> Status {
    guard(|| pipeline.enter(|_, pipeline| pipeline.set_feature_enabled(Id::from_number(name)?.name(), enabled != 0)))
}

/// Adds a pass for the camera, from `add_passes`, up to SCORIA_MAX_PASSES. The render fails where the pass names
/// something before it exists, and says which event to use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_deferred_enqueue_pass(
    pipeline: ScoriaDeferredPipeline,
    pass: *const ScoriaRenderPass,
) -> Status {
    guard(|| {
        let (queue, _, feature) = open_queue(pipeline)?;
        with_pass(&descriptor(pass, "pass")?, feature, |pass| queue.enqueue(pass))
    })
}

/// Declares a target for the camera's passes, of any feature, from `add_passes`. It lasts from the first that names it
/// to the last. The handle stands for the name, as that of any temporary target does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_deferred_create_temporary(
    pipeline: ScoriaDeferredPipeline,
    name: ScoriaId,
    desc: *const ScoriaTemporaryDesc,
    out: *mut ScoriaTexture,
) -> Status {
    returning(out, || {
        let ((queue, host, _), name) = (open_queue(pipeline)?, Id::from_number(name)?);
        let handle = host.temporary(name)?;
        queue.create_temporary(name, &read_temporary(desc)?).map(|()| handle)
    })
}
