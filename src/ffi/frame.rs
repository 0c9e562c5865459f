//! The frame.

use std::mem::MaybeUninit;

use glam::Mat4;

use super::args::{checked, descriptor, initialise, list, reserved, returning, write_sized};
use super::guard::guard;
use super::handles::*;
use crate::base::{ClipSpace, Handle, Id, Result, Status, View, Winding, lock};
use crate::command::{CullingResults, DrawingSettings, FilteringSettings, PassTags};
use crate::shader::{DepthState, DepthTest};
use crate::vulkan::Statistics;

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
}

/// How renderers are drawn.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaDrawingSettings {
    /// Set by the initialiser.
    pub size: u32,
    /// 1 to 16.
    pub pass_tag_count: u32,
    /// LightMode tags, in order. Each shader draws with the first that it has; with none, its objects are skipped.
    pub pass_tags: *const ScoriaId,
    /// Whether the next two fields replace the depth state of every pass.
    pub override_depth: ScoriaBool,
    /// The default is nearer or equal.
    pub depth_test: MaybeUninit<DepthTest>,
    /// The default is yes.
    pub depth_write: ScoriaBool,
    /// Must stay 0.
    pub reserved: u32,
}

/// Which of the visible renderers are drawn. The default is all of them.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaFilteringSettings {
    /// Set by the initialiser.
    pub size: u32,
    /// The lowest render queue that is drawn.
    pub min_queue: i32,
    /// The highest render queue that is drawn. By Unity's convention, opaque queues end at 2500.
    pub max_queue: i32,
    /// Bit `n` selects layer `n`.
    pub layer_mask: u32,
}

pub(super) unsafe fn read_view(view: *const ScoriaView) -> Result<View> {
    let view = descriptor(view, "view")?;
    Ok(View {
        view: Mat4::from_cols_array(&view.view),
        projection: Mat4::from_cols_array(&view.projection),
        clip_space: checked(view.clip_space, "clip_space")?,
        reversed_z: view.reversed_z != 0,
        front_face: checked(view.front_face, "front_face")?,
    })
}

/// Fills in the defaults, with identity matrices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_view_init(out: *mut ScoriaView, size: usize) -> Status {
    let View { view, projection, clip_space, reversed_z, front_face } = View::default();
    let defaults = ScoriaView {
        size: 0,
        view: view.to_cols_array(),
        projection: projection.to_cols_array(),
        clip_space: MaybeUninit::new(clip_space),
        reversed_z: reversed_z.into(),
        front_face: MaybeUninit::new(front_face),
    };
    initialise(out, size, defaults)
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_drawing_settings_init(out: *mut ScoriaDrawingSettings, size: usize) -> Status {
    let defaults = ScoriaDrawingSettings {
        size: 0,
        pass_tag_count: 0,
        pass_tags: std::ptr::null(),
        override_depth: 0,
        depth_test: MaybeUninit::new(DepthState::OPAQUE.test),
        depth_write: DepthState::OPAQUE.write.into(),
        reserved: 0,
    };
    initialise(out, size, defaults)
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_filtering_settings_init(out: *mut ScoriaFilteringSettings, size: usize) -> Status {
    let FilteringSettings { queues, layer_mask } = FilteringSettings::default();
    initialise(
        out,
        size,
        ScoriaFilteringSettings { size: 0, min_queue: *queues.start(), max_queue: *queues.end(), layer_mask },
    )
}

/// Starts a frame: sets the time that shaders see, in seconds, and ages the pools. It waits while the host is
/// `frames_in_flight` frames ahead of the GPU. A frame may hold many submits.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_begin_frame(context: ScoriaContext, time: f64) -> Status {
    guard(|| context.host()?.context.begin_frame(time))
}

/// Asks for the renderers that `view` sees, and makes it the view of later full-screen draws. The GPU does the work,
/// during the submit. Fails where a matrix is not finite or has no inverse.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cull(
    context: ScoriaContext,
    view: *const ScoriaView,
    out: *mut ScoriaCullingResults,
) -> Status {
    returning(out, || Ok(ScoriaCullingResults { id: context.host()?.context.cull(&read_view(view)?)?.0.0 }))
}

/// Copies a buffer's commands to the next submit. The buffer is unchanged, and may be executed again.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_execute(context: ScoriaContext, cmd: ScoriaCommandBuffer) -> Status {
    guard(|| {
        let host = context.host()?;
        host.with_commands(cmd, |commands| host.context.execute(commands))
    })
}

/// Draws the visible renderers that pass the filter to the current targets, by queue and then by state, and makes the
/// results' view current. `filtering` may be null. Fails where the results are those of an earlier submit.
///
/// A pass with an Equal depth test relies on Pre-Z. Where this submit has not drawn a shader's objects with these
/// results and a pass that writes only depth, the Equal pass tests and writes depth itself. An opaque pass then gives
/// the same image.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_draw_renderers(
    context: ScoriaContext,
    results: ScoriaCullingResults,
    drawing: *const ScoriaDrawingSettings,
    filtering: *const ScoriaFilteringSettings,
) -> Status {
    guard(|| {
        let (host, drawing) = (context.host()?, descriptor(drawing, "drawing")?);
        reserved(drawing.reserved)?;
        let mut tags = PassTags::new();
        for &tag in list(drawing.pass_tags, drawing.pass_tag_count as usize, "pass_tags")? {
            tags.push(Id::from_number(tag)?);
        }
        let depth = DepthState { test: checked(drawing.depth_test, "depth_test")?, write: drawing.depth_write != 0 };
        let drawing = DrawingSettings { pass_tags: &tags, depth: (drawing.override_depth != 0).then_some(depth) };
        let mut filter = FilteringSettings::default();
        if !filtering.is_null() {
            let ScoriaFilteringSettings { min_queue, max_queue, layer_mask, .. } = descriptor(filtering, "filtering")?;
            filter = FilteringSettings { queues: min_queue..=max_queue, layer_mask };
        }
        host.context.draw_renderers(CullingResults(Handle(results.id)), &drawing, &filter)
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

/// The counts of the last submit that succeeded. `size` is `sizeof *out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_context_statistics(
    context: ScoriaContext,
    out: *mut Statistics,
    size: usize,
) -> Status {
    guard(|| write_sized(out, size, *lock(&context.host()?.statistics)))
}
