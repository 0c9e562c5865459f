//! The commands themselves, and a list of them with the data that they copied.

use std::ops::Range;

use glam::Mat4;
use smallvec::SmallVec;

use super::{Clear, Readback, Slice, Source, Target, TemporaryDesc};
use crate::base::{Id, MAX_COLOR_TARGETS, Rect, View};
use crate::scene::{Buffer, Material, Mesh, Sampler, Texture, Topology};
use crate::shader::Value;

#[derive(Clone)]
pub(crate) enum Global {
    Value(Value),
    Texture(Target, Option<Sampler>),
    Buffer(Buffer),
}

pub(crate) type ColorTargets = SmallVec<[Slice; MAX_COLOR_TARGETS]>;

/// A buffer, and an offset in bytes.
pub(crate) type BufferPlace = (Buffer, u64);

#[derive(Clone)]
pub(crate) enum Vertices {
    Submesh(Mesh, usize),
    Procedural(Topology, u32),
}

/// A draw that is no renderer's.
#[derive(Clone)]
pub(crate) struct SingleDraw {
    pub vertices: Vertices,
    pub material: Material,
    pub pass_tag: Id,
    pub transform: Mat4,
    /// In the list's values.
    pub values: Range<usize>,
    pub instances: u32,
    pub arguments: Option<BufferPlace>,
}

#[derive(Clone)]
pub(crate) enum Groups {
    Direct([u32; 3]),
    Indirect(BufferPlace),
}

#[derive(Clone)]
pub(crate) enum Command {
    GetTemporary(Id, TemporaryDesc),
    ReleaseTemporary(Target),
    SetCameraSize(u32, u32),
    SetTargets {
        colors: ColorTargets,
        depth: Option<Slice>,
        read_only: bool,
    },
    SetViewport(Option<Rect>),
    SetScissor(Option<Rect>),
    Clear(Clear),
    Resolve(Target, Slice),
    SetView(Option<View>),
    /// The view matrix and the projection.
    SetViewMatrices(Mat4, Mat4),
    SetGlobal(Id, Option<Global>),
    SetKeyword(Id, bool),
    Draw(SingleDraw),
    DrawFullscreen {
        material: Material,
        pass_tag: Id,
    },
    Dispatch {
        material: Material,
        pass_tag: Id,
        groups: Groups,
    },
    Blit {
        source: Target,
        destination: Target,
        flip: bool,
    },
    BlitWith {
        source: Target,
        destination: Slice,
        material: Material,
        pass_tag: Id,
    },
    CopyTexture {
        source: Slice,
        area: Option<Rect>,
        destination: Slice,
        at: (u32, u32),
    },
    GenerateMips(Target),
    /// `data` is in the list's bytes, and is empty where `size` of them do not fit the buffer.
    UpdateBuffer {
        destination: BufferPlace,
        size: u64,
        data: Range<usize>,
    },
    CopyBuffer {
        source: BufferPlace,
        destination: BufferPlace,
        size: u64,
    },
    BeginScope(Id),
    EndScope,
    /// Makes the camera at this place in the stream current.
    Cull(usize),
    /// The place of its camera in the stream.
    ResolveOcclusion(usize),
    /// The place of its request in the stream.
    DrawRenderers(usize),
    Readback(Readback, Source),
    /// Copies a back buffer to a swapchain's image.
    Present(Target, Texture),
}

impl Command {
    pub fn verb(&self) -> &'static str {
        match self {
            Self::GetTemporary(..) => "get_temporary",
            Self::ReleaseTemporary(_) => "release_temporary",
            Self::SetCameraSize(..) => "set_camera_size",
            Self::SetTargets { .. } => "set_targets",
            Self::SetViewport(_) => "set_viewport",
            Self::SetScissor(_) => "set_scissor",
            Self::Clear(_) => "clear",
            Self::Resolve(..) => "resolve",
            Self::SetView(_) => "set_view",
            Self::SetViewMatrices(..) => "set_view_matrices",
            Self::SetGlobal(..) => "set_global",
            Self::SetKeyword(..) => "set_global_keyword",
            Self::Draw(SingleDraw { vertices: Vertices::Submesh(..), .. }) => "draw_mesh",
            Self::Draw(_) => "draw_procedural",
            Self::DrawFullscreen { .. } => "draw_fullscreen",
            Self::Dispatch { .. } => "dispatch",
            Self::Blit { .. } => "blit",
            Self::BlitWith { .. } => "blit_with",
            Self::CopyTexture { .. } => "copy_texture",
            Self::GenerateMips(_) => "generate_mips",
            Self::UpdateBuffer { .. } => "update_buffer",
            Self::CopyBuffer { .. } => "copy_buffer",
            Self::BeginScope(_) => "begin_scope",
            Self::EndScope => "end_scope",
            Self::Cull(_) => "cull",
            Self::ResolveOcclusion(_) => "resolve_occlusion",
            Self::DrawRenderers(_) => "draw_renderers",
            Self::Readback(..) => "request_readback",
            Self::Present(..) => "present",
        }
    }
}

/// Data lies beside the commands, so that recording into a list that was used before allocates nothing.
#[derive(Clone, Default)]
pub(crate) struct List {
    pub commands: Vec<Command>,
    pub values: Vec<(Id, Value)>,
    pub bytes: Vec<u8>,
}

impl List {
    /// The bytes of its data.
    pub fn size(&self) -> usize {
        size_of_val(self.values.as_slice()) + self.bytes.len()
    }

    pub fn append(&mut self, other: &Self) {
        let (first, values, bytes) = (self.commands.len(), self.values.len(), self.bytes.len());
        self.commands.extend_from_slice(&other.commands);
        if other.values.is_empty() && other.bytes.is_empty() {
            return;
        }
        self.values.extend_from_slice(&other.values);
        self.bytes.extend_from_slice(&other.bytes);
        for command in &mut self.commands[first..] {
            match command {
                Command::Draw(SingleDraw { values: range, .. }) => *range = range.start + values..range.end + values,
                Command::UpdateBuffer { data: range, .. } => *range = range.start + bytes..range.end + bytes,
                _ => {}
            }
        }
    }

    pub fn clear(&mut self) {
        self.commands.clear();
        self.values.clear();
        self.bytes.clear();
    }
}
