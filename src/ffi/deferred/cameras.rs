//! Rendering cameras.

use std::mem::MaybeUninit;

use smallvec::SmallVec;

use super::ScoriaDeferredPipeline;
use super::callbacks::{Rendering, while_rendering};
use crate::base::{Rect, Result, Status, View, lock};
use crate::command::Target;
use crate::deferred::{Camera, CameraType, DebugView, DeferredPipeline, camera_color};
use crate::ffi::args::{checked, returning_in};
use crate::ffi::descriptor::{descriptor_addresses, descriptor_fields, initialise, with_defaults};
use crate::ffi::frame::{ScoriaView, read_view};
use crate::ffi::guard::guard;
use crate::ffi::handles::{ScoriaBool, ScoriaTexture};
use crate::ffi::host::Host;
use crate::ffi::targets::ScoriaSlice;

/// One picture to render.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaCamera {
    /// Set by the initialiser.
    pub size: u32,
    /// Lower orders render first, and ties keep their place in the list.
    pub order: i32,
    /// Where it is, and its projection.
    pub view: *const ScoriaView,
    /// What it draws to: a texture, a back buffer or a temporary target. An 8-bit one should be sRGB.
    pub target: ScoriaSlice,
    /// The part of the target that it fills. All zeros, the default, is all of it; a temporary target needs a size.
    pub viewport: Rect,
    /// For features to filter on.
    pub camera_type: MaybeUninit<CameraType>,
    /// Bit `n` shows layer `n`, and its shadows. The default is all.
    pub layer_mask: u32,
    /// An overlay has no background, and is blended over what the target holds.
    pub overlay: ScoriaBool,
    /// Whether the background is the sky, where the pipeline has one. The default is yes.
    pub skybox: ScoriaBool,
    /// The background otherwise, with its alpha multiplied in; black by default. It is post-processed with the rest.
    pub background: [f32; 4],
    /// Whether the sun casts shadows in it. The default is yes.
    pub shadows: ScoriaBool,
    /// Whether it has exposure, bloom and tone mapping. The default is yes.
    pub post_processing: ScoriaBool,
    /// What post-processing first multiplies its light by. The default is 1.
    pub exposure: f32,
    /// What it shows in place of the lit image.
    pub debug_view: MaybeUninit<DebugView>,
}

descriptor_fields!(ScoriaCamera:
    order, view, target, viewport, camera_type, layer_mask, overlay, skybox, background, shadows, post_processing,
    exposure, debug_view
);

impl Default for ScoriaCamera {
    fn default() -> Self {
        let camera = Camera::new(View::default(), Target::Temporary(camera_color()));
        Self {
            size: 0,
            order: camera.order,
            view: std::ptr::null(),
            target: ScoriaSlice { texture: ScoriaTexture::default(), mip: 0, layer: 0 },
            viewport: Rect::default(),
            camera_type: MaybeUninit::new(camera.camera_type),
            layer_mask: camera.layer_mask,
            overlay: camera.overlay.into(),
            skybox: camera.skybox.into(),
            background: camera.background,
            shadows: camera.shadows.into(),
            post_processing: camera.post_processing.into(),
            exposure: camera.exposure,
            debug_view: MaybeUninit::new(camera.debug_view),
        }
    }
}

unsafe fn read_camera(host: &Host, raw: &ScoriaCamera) -> Result<Camera> {
    let &ScoriaCamera { order, viewport, layer_mask, background, exposure, .. } = raw;
    Ok(Camera {
        view: read_view(raw.view)?,
        target: host.slice(raw.target)?,
        viewport: (viewport != Rect::default()).then_some(viewport),
        order,
        camera_type: checked(raw.camera_type, "camera_type")?,
        layer_mask,
        overlay: raw.overlay != 0,
        skybox: raw.skybox != 0,
        background,
        shadows: raw.shadows != 0,
        post_processing: raw.post_processing != 0,
        exposure,
        debug_view: checked(raw.debug_view, "debug_view")?,
    })
}

/// The host's list: its first element, its length and its stride.
type List = (*const ScoriaCamera, usize, usize);

type Few<T> = SmallVec<[T; 4]>;

/// Gives the host's own cameras too.
unsafe fn read_cameras(host: &Host, (first, count, stride): List) -> Result<(Few<Camera>, Few<*const ScoriaCamera>)> {
    Camera::expect_count(count)?;
    let given: Few<_> = descriptor_addresses(first, count, stride, "camera")?.collect();
    let read = |(place, raw)| {
        read_camera(host, &with_defaults(raw)).map_err(|error| error.within(format_args!("camera {place}")))
    };
    Ok((given.iter().copied().enumerate().map(read).collect::<Result<_>>()?, given))
}

/// Reads the cameras, and calls `record` with them while features can find the host's own.
unsafe fn with_cameras<T>(
    handle: ScoriaDeferredPipeline,
    list: List,
    record: impl FnOnce(&Host, &mut DeferredPipeline, &[Camera]) -> Result<T>,
) -> Result<T> {
    handle.enter(|host, pipeline| {
        let (cameras, given) = read_cameras(host, list).inspect_err(|_| host.context.discard())?;
        let rendering = Rendering { host, pipeline: handle, cameras: given.as_ptr() };
        while_rendering(rendering, || record(host, pipeline, &cameras))
    })
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_camera_init(out: *mut ScoriaCamera, size: usize) -> Status {
    initialise(out, size)
}

/// Records up to SCORIA_MAX_CAMERAS after the commands given so far, and submits them all. Features are called on this
/// thread. Where a camera, a feature or the submit fails, none of those commands run, and the next
/// render starts afresh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_deferred_render(
    pipeline: ScoriaDeferredPipeline,
    cameras: *const ScoriaCamera,
    count: usize,
    stride: usize,
) -> Status {
    guard(|| {
        with_cameras(pipeline, (cameras, count, stride), |host, pipeline, cameras| {
            pipeline.render(&host.context, cameras).map(|statistics| *lock(&host.statistics) = statistics)
        })
    })
}

/// Compiles what rendering these cameras could need, as `scoria_warm_up` does, and runs nothing. `compiled` gets the
/// number of pipelines.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_deferred_warm_up(
    pipeline: ScoriaDeferredPipeline,
    cameras: *const ScoriaCamera,
    count: usize,
    stride: usize,
    compiled: *mut u32,
) -> Status {
    let warm_up =
        |host: &Host, pipeline: &mut DeferredPipeline, cameras: &[Camera]| pipeline.warm_up(&host.context, cameras);
    returning_in(compiled, "compiled", || with_cameras(pipeline, (cameras, count, stride), warm_up))
}
