//! The frame.

use std::mem::MaybeUninit;

use glam::Mat4;

use super::args::{checked, returning, write_sized};
use super::descriptor::{descriptor, descriptor_fields, initialise, write_descriptor};
use super::guard::guard;
use super::handles::*;
use crate::base::{ClipSpace, Handle, Result, Statistics, Status, View, Winding, lock};
use crate::command::CullingResults;

/// A camera, or a light that casts shadows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaView {
    /// Set by the initialiser.
    pub size: u32,
    /// World space to view space.
    pub view: [f32; 16],
    /// View space to clip space. It may be perspective, orthographic, off-centre or infinite.
    pub projection: [f32; 16],
    /// The convention of `projection`. The default is Direct3D's.
    pub clip_space: MaybeUninit<ClipSpace>,
    /// Whether `projection` puts the near plane at the greater depth. The default is no.
    pub reversed_z: ScoriaBool,
    /// The winding of front faces; anticlockwise by default. Mirrored renderers need no help.
    pub front_face: MaybeUninit<Winding>,
    /// Multiplies the screen size of LOD groups, so above 1 their finer levels last longer. The default is 1.
    pub lod_bias: f32,
}

descriptor_fields!(ScoriaView: view, projection, clip_space, reversed_z, front_face, lod_bias);

impl Default for ScoriaView {
    fn default() -> Self {
        View::default().into()
    }
}

pub(super) unsafe fn read_view(view: *const ScoriaView) -> Result<View> {
    let view = descriptor(view, "view")?;
    Ok(View {
        view: Mat4::from_cols_array(&view.view),
        projection: Mat4::from_cols_array(&view.projection),
        clip_space: checked(view.clip_space, "clip_space")?,
        reversed_z: view.reversed_z != 0,
        front_face: checked(view.front_face, "front_face")?,
        lod_bias: view.lod_bias,
    })
}

impl From<View> for ScoriaView {
    fn from(View { view, projection, clip_space, reversed_z, front_face, lod_bias }: View) -> Self {
        Self {
            size: size_of::<Self>() as u32,
            view: view.to_cols_array(),
            projection: projection.to_cols_array(),
            clip_space: MaybeUninit::new(clip_space),
            reversed_z: reversed_z.into(),
            front_face: MaybeUninit::new(front_face),
            lod_bias,
        }
    }
}

/// Fills in the defaults, with identity matrices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_view_init(out: *mut ScoriaView, size: usize) -> Status {
    initialise(out, size)
}

/// Writes the same view as shaders get it: in Vulkan's clip space, with reversed depth. `size` is `sizeof *out`.
/// Fails where a matrix is not finite or has no inverse.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_view_normalize(view: *const ScoriaView, out: *mut ScoriaView, size: usize) -> Status {
    guard(|| write_descriptor(out, size, read_view(view)?.normalized()?.into()))
}

/// Starts a frame: sets the time that shaders see, in seconds, and ages the pools. It waits while the host is
/// `frames_in_flight` frames ahead of the GPU. A frame may hold many submits. Fails where `time` is not finite.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_begin_frame(context: ScoriaContext, time: f64) -> Status {
    guard(|| context.host()?.context.begin_frame(time))
}

/// Asks for the renderers that `view` sees, and makes it the view of later full-screen draws. The work is done
/// during the submit. Fails where a matrix is not finite or has no inverse.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cull(
    context: ScoriaContext,
    view: *const ScoriaView,
    out: *mut ScoriaCullingResults,
) -> Status {
    returning(out, || Ok(ScoriaCullingResults { id: context.host()?.context.cull(&read_view(view)?)?.0.0 }))
}

/// As `scoria_cull`, for a light's view. The levels of detail and the culling mask are those that the `camera`'s
/// results have, so that each object casts the shadow of the shape that is seen.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cull_shadows(
    context: ScoriaContext,
    view: *const ScoriaView,
    camera: ScoriaCullingResults,
    out: *mut ScoriaCullingResults,
) -> Status {
    returning(out, || {
        let results = context.host()?.context.cull_shadows(&read_view(view)?, CullingResults(Handle(camera.id)))?;
        Ok(ScoriaCullingResults { id: results.0.0 })
    })
}

/// Leaves all other layers out of the later draws and visible lists of these results, whatever their filters say.
/// Results start with all layers. Fails where they are stale.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_set_culling_mask(
    context: ScoriaContext,
    results: ScoriaCullingResults,
    layer_mask: u32,
) -> Status {
    guard(|| context.host()?.context.set_culling_mask(CullingResults(Handle(results.id)), layer_mask))
}

/// Copies a buffer's commands to the next submit. The buffer is unchanged, and may be executed again.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_execute(context: ScoriaContext, cmd: ScoriaCommandBuffer) -> Status {
    guard(|| {
        let host = context.host()?;
        host.with_commands(cmd, |commands| host.context.execute(commands))
    })
}

/// Checks the commands given since the last submit, and sends them to the GPU with the scene as it is now. It does
/// not wait for them. A rejected submit runs nothing, drops its commands, keeps the scene's changes, and names the
/// command at fault.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_submit(context: ScoriaContext) -> Status {
    guard(|| {
        let host = context.host()?;
        host.context.submit().map(|statistics| *lock(&host.statistics) = statistics)
    })
}

/// Drops the commands given since the last submit, as a rejected submit does. The scene's changes stay.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_discard(context: ScoriaContext) -> Status {
    guard(|| context.host().map(|host| host.context.discard()))
}

/// The counts of the last submit that succeeded. `size` is `sizeof *out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_context_statistics(
    context: ScoriaContext,
    out: *mut Statistics,
    size: usize,
) -> Status {
    guard(|| write_sized(out, size, *lock(&context.host()?.statistics)))
}
