//! Command buffers. Recording cannot fail and takes no lock; the submit checks what was recorded.

use smallvec::SmallVec;

use super::{DrawRequest, Readback, Source, Target};
use crate::base::{Format, Id, MAX_COLOR_TARGETS};
use crate::scene::{Buffer, Material, Sampler, Texture};
use crate::shader::Value;

/// What to clear the current targets to. Whatever is `None` is left as it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clear {
    /// For every colour target; linear.
    pub color: Option<[f32; 4]>,
    /// From 1, the near plane, to 0, the far plane.
    pub depth: Option<f32>,
    /// For a depth target that has stencil.
    pub stencil: Option<u8>,
}

impl Clear {
    /// Depth to the far plane, and stencil to 0.
    pub const DEPTH: Self = Self { color: None, depth: Some(0.0), stencil: Some(0) };

    /// Colour alone.
    pub fn color(color: [f32; 4]) -> Self {
        Self { color: Some(color), ..Self::default() }
    }

    /// Colour, depth and stencil.
    pub fn all(color: [f32; 4]) -> Self {
        Self { color: Some(color), ..Self::DEPTH }
    }
}

#[derive(Clone)]
pub(crate) enum Global {
    Value(Value),
    Texture(Target, Option<Sampler>),
    Buffer(Buffer),
}

pub(crate) type ColorTargets = SmallVec<[Target; MAX_COLOR_TARGETS]>;

#[derive(Clone)]
pub(crate) enum Command {
    GetTemporary {
        name: Id,
        width: u32,
        height: u32,
        format: Format,
    },
    ReleaseTemporary(Target),
    SetTargets {
        colors: ColorTargets,
        depth: Option<Target>,
    },
    Clear(Clear),
    SetGlobal(Id, Option<Global>),
    SetKeyword(Id, bool),
    DrawFullscreen {
        material: Material,
        pass_tag: Id,
    },
    Blit {
        source: Target,
        destination: Target,
        flip: bool,
    },
    /// Makes the camera at this place in the stream current.
    Cull(usize),
    DrawRenderers(DrawRequest),
    Readback(Readback, Source),
    /// Copies a back buffer to a swapchain's image.
    Present(Target, Texture),
}

impl Command {
    pub fn verb(&self) -> &'static str {
        match self {
            Self::GetTemporary { .. } => "get_temporary",
            Self::ReleaseTemporary(_) => "release_temporary",
            Self::SetTargets { .. } => "set_targets",
            Self::Clear(_) => "clear",
            Self::SetGlobal(..) => "set_global",
            Self::SetKeyword(..) => "set_global_keyword",
            Self::DrawFullscreen { .. } => "draw_fullscreen",
            Self::Blit { .. } => "blit",
            Self::Cull(_) => "cull",
            Self::DrawRenderers(_) => "draw_renderers",
            Self::Readback(..) => "request_readback",
            Self::Present(..) => "present",
        }
    }
}

/// A list of commands. `Context::execute` copies it, so it can be executed many times, or reset and filled again.
#[derive(Clone, Default)]
pub struct CommandBuffer {
    pub(crate) name: String,
    pub(crate) commands: Vec<Command>,
}

impl CommandBuffer {
    /// An empty buffer. Its name is shown in messages.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), commands: Vec::new() }
    }

    /// Removes every command, and keeps the memory.
    pub fn reset(&mut self) -> &mut Self {
        self.commands.clear();
        self
    }

    #[inline]
    pub(crate) fn push(&mut self, command: Command) -> &mut Self {
        self.commands.push(command);
        self
    }

    /// Takes a target from the pool until it is released or the submit ends. Shaders find it as a global texture of
    /// the same name. Drawing to it starts from zero.
    pub fn get_temporary(&mut self, name: impl Into<Id>, width: u32, height: u32, format: Format) -> Target {
        let name = name.into();
        self.push(Command::GetTemporary { name, width, height, format });
        Target::Temporary(name)
    }

    /// Gives a temporary target back, so that a later one can use its memory.
    pub fn release_temporary(&mut self, target: &Target) -> &mut Self {
        self.push(Command::ReleaseTemporary(target.clone()))
    }

    /// Sets what later clears and draws of this submit go to. All targets have one size.
    pub fn set_targets(&mut self, colors: &[Target], depth: Option<&Target>) -> &mut Self {
        self.push(Command::SetTargets { colors: colors.into(), depth: depth.cloned() })
    }

    /// Clears the current targets.
    pub fn clear(&mut self, clear: Clear) -> &mut Self {
        self.push(Command::Clear(clear))
    }

    /// Sets a value for the globals block of every later draw, in this submit and after it.
    pub fn set_global(&mut self, name: impl Into<Id>, value: impl Into<Value>) -> &mut Self {
        self.push(Command::SetGlobal(name.into(), Some(Global::Value(value.into()))))
    }

    /// Sets a texture for shaders that have no default of this name, where the material has set none either.
    pub fn set_global_texture(
        &mut self,
        name: impl Into<Id>,
        texture: impl Into<Target>,
        sampler: Option<Sampler>,
    ) -> &mut Self {
        self.push(Command::SetGlobal(name.into(), Some(Global::Texture(texture.into(), sampler))))
    }

    /// Sets a buffer for shaders whose material has none of this name.
    pub fn set_global_buffer(&mut self, name: impl Into<Id>, buffer: &Buffer) -> &mut Self {
        self.push(Command::SetGlobal(name.into(), Some(Global::Buffer(buffer.clone()))))
    }

    /// Forgets a global, and lets go of its texture or buffer.
    pub fn unset_global(&mut self, name: impl Into<Id>) -> &mut Self {
        self.push(Command::SetGlobal(name.into(), None))
    }

    /// Enables a keyword for every material, in this submit and after it, or stops doing so.
    pub fn set_global_keyword(&mut self, keyword: impl Into<Id>, enabled: bool) -> &mut Self {
        self.push(Command::SetKeyword(keyword.into(), enabled))
    }

    /// Draws one triangle over the current targets, with the view that was last culled or drawn.
    pub fn draw_fullscreen(&mut self, material: &Material, pass_tag: impl Into<Id>) -> &mut Self {
        self.push(Command::DrawFullscreen { material: material.clone(), pass_tag: pass_tag.into() })
    }

    /// Copies a 2D colour texture over a colour target, scaling and converting it. `flip` turns it upside down.
    pub fn blit(&mut self, source: impl Into<Target>, destination: impl Into<Target>, flip: bool) -> &mut Self {
        self.push(Command::Blit { source: source.into(), destination: destination.into(), flip })
    }
}
