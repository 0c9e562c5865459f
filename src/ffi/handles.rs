//! The handle types of the header. Each is its own struct, so that a compiler tells them apart.

/// 0 is false, and anything else is true.
pub type ScoriaBool = u32;

/// The name of a property, pass tag, keyword or temporary target, from `scoria_id`. 0 is no name.
pub type ScoriaId = u32;

/// A device, a scene, and the commands of the next submit.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ScoriaContext {
    /// 0 is null.
    pub id: u64,
}

/// Triangles, lines or points, in one or more submeshes.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ScoriaMesh {
    /// 0 is null.
    pub id: u64,
}

/// A texture or render target. Commands and readbacks also take the handle of a temporary target or back buffer.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ScoriaTexture {
    /// 0 is null.
    pub id: u64,
}

/// Bytes that shaders read, compute passes write, and indirect commands take their arguments from.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ScoriaBuffer {
    /// 0 is null.
    pub id: u64,
}

/// Passes of SPIR-V that share one material layout.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ScoriaShader {
    /// 0 is null.
    pub id: u64,
}

/// A shader, with values, textures and keywords for it.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ScoriaMaterial {
    /// 0 is null.
    pub id: u64,
}

/// One mesh in the scene, with its materials and its transform.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ScoriaRenderer {
    /// 0 is null.
    pub id: u64,
}

/// A reusable list of commands.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ScoriaCommandBuffer {
    /// 0 is null.
    pub id: u64,
}

/// The renderers that one view sees. It lasts until the next submit, and needs no release.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ScoriaCullingResults {
    /// 0 is null.
    pub id: u64,
}

/// Data on its way back from the GPU.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ScoriaReadback {
    /// 0 is null.
    pub id: u64,
}

/// The connection to one of the host's windows.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ScoriaWindow {
    /// 0 is null.
    pub id: u64,
}

/// The properties of a per-object record. It lasts for the process, suits every context, and needs no release.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ScoriaObjectLayout {
    /// 0 is null.
    pub id: u64,
}

/// One property of one layout, already looked up. It lasts as long as the layout.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ScoriaObjectProperty {
    /// 0 is null.
    pub id: u64,
}

/// One renderer's record. It goes stale when the renderer is unbound, bound to another layout, or destroyed.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ScoriaObjectBlock {
    /// 0 is null.
    pub id: u64,
}

/// Draws a list of instances that the host gives afresh, in place of renderers.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ScoriaInstancer {
    /// 0 is null.
    pub id: u64,
}

/// The bone matrices of an animation, frame by frame.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ScoriaAnimationClip {
    /// 0 is null.
    pub id: u64,
}

/// What one view saw when its occlusion was last resolved. If that is out of date it costs time, and never pixels.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ScoriaOcclusionHistory {
    /// 0 is null.
    pub id: u64,
}

/// All that some submits did, and why.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ScoriaCapture {
    /// 0 is null.
    pub id: u64,
}
