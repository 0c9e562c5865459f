//! Capturing submits, and asking a capture why.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::sync::Arc;

use super::args::{returning, text, write_sized};
use super::guard::guard;
use super::handles::*;
use super::host::Resource;
use crate::base::{Handle, Id, Result, Status, c_string, fail};
use crate::diagnostics::{BatchBreak, Verdict};
use crate::scene::Renderer;

thread_local! {
    /// What this thread's last explanation points to.
    static EXPLAINED: RefCell<([CString; 4], Vec<ScoriaId>)> = RefCell::default();
}

/// Why a draw did, or did not, draw a submesh of a renderer. Its pointers last until this thread's next explanation.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaRendererExplanation {
    /// The answer.
    pub verdict: Verdict,
    /// The batch that drew it; else `UINT32_MAX`.
    pub batch: u32,
    /// The same in a sentence.
    pub text: *const c_char,
    /// The tags of its shader's passes.
    pub pass_tags: *const ScoriaId,
    /// How many those are.
    pub pass_tag_count: usize,
}

/// Why a batch could not join the one before. Its pointers last until this thread's next explanation.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaBatchExplanation {
    /// The answer.
    pub cause: BatchBreak,
    /// 0.
    pub reserved: u32,
    /// The same in a sentence, which also names a material of each.
    pub text: *const c_char,
    /// What differs, such as a keyword, a part of the state, or a texture's name in the shader.
    pub subject: *const c_char,
    /// What that is in the batch before.
    pub before: *const c_char,
    /// What it is in this one.
    pub after: *const c_char,
}

fn keep(texts: [&str; 4], ids: &[Id]) -> Result<([*const c_char; 4], *const ScoriaId)> {
    let pointers = EXPLAINED.try_with(|kept| {
        let kept = &mut *kept.borrow_mut();
        *kept = (texts.map(c_string), ids.iter().map(|id| id.number()).collect());
        (kept.0.each_ref().map(|text| text.as_ptr()), kept.1.as_ptr())
    });
    pointers.or_else(|_| fail!(InvalidArgument, "this thread is ending, so it cannot keep an explanation"))
}

/// Captures every submit from now until `scoria_capture_end`, those of a ready pipeline too. With `images`, that
/// includes the targets after each event, up to about 1 GiB for a submit; past that, only some events have them. Fails
/// where a capture has begun already.
///
/// A captured submit draws what any other does, but then waits for the GPU. So it must not depend on a semaphore that
/// the host has yet to signal.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_capture_begin(context: ScoriaContext, images: ScoriaBool) -> Status {
    guard(|| context.host()?.context.begin_capture(images != 0))
}

/// Gives what has been captured, which does not change with the scene. End the handle with `scoria_capture_release`.
/// Where a submit ran but could not be read back, as for lack of memory, this ends the capture with that error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_capture_end(context: ScoriaContext, out: *mut ScoriaCapture) -> Status {
    returning(out, || {
        let host = context.host()?;
        host.add(Arc::new(host.context.end_capture()?))
    })
}

/// Writes `frame.json`, the images and `frame.html` to a folder, which is made if need be. `folder` is UTF-8. Fails
/// where a file cannot be written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_capture_save(capture: ScoriaCapture, folder: *const c_char) -> Status {
    guard(|| capture.with(|_, capture| capture.save(text(folder, "the folder")?)))
}

/// Says what one `scoria_draw_renderers` did with a submesh of a renderer. `draw` counts those calls from 0: within the
/// scopes of one name, or in the whole capture where `scope` is 0. A LOD group's submeshes are counted level after
/// level. `size` is `sizeof *out`. Fails where there is no such draw, or the renderer did not exist then.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_capture_explain_renderer(
    capture: ScoriaCapture,
    scope: ScoriaId,
    draw: u32,
    renderer: ScoriaRenderer,
    submesh: u32,
    out: *mut ScoriaRendererExplanation,
    size: usize,
) -> Status {
    guard(|| {
        let (scope, renderer) =
            ((scope != 0).then(|| Id::from_number(scope)).transpose()?, Renderer(Handle(renderer.id)));
        let found = capture.with(|_, capture| capture.explain_renderer(scope, draw, renderer, submesh as usize))?;
        let ([text, ..], pass_tags) = keep([&found.text, "", "", ""], &found.pass_tags)?;
        let (verdict, batch, pass_tag_count) = (found.verdict, found.batch.unwrap_or(u32::MAX), found.pass_tags.len());
        write_sized(out, size, ScoriaRendererExplanation { verdict, batch, text, pass_tags, pass_tag_count })
    })
}

/// Says why a batch could not join the one before. Batches are counted from 0 through the whole capture, as the
/// statistics of its submits count them. `size` is `sizeof *out`. Fails where there is no such batch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_capture_explain_batch(
    capture: ScoriaCapture,
    batch: u32,
    out: *mut ScoriaBatchExplanation,
    size: usize,
) -> Status {
    guard(|| {
        let found = capture.with(|_, capture| capture.explain_batch(batch).cloned())?;
        let ([text, subject, before, after], _) =
            keep([&found.text, &found.subject, &found.before, &found.after], &[])?;
        write_sized(out, size, ScoriaBatchExplanation { cause: found.cause, reserved: 0, text, subject, before, after })
    })
}

/// Ends the handle.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_capture_release(capture: ScoriaCapture) -> Status {
    capture.release()
}
