//! Command buffers. Recording cannot fail and takes no lock; the submit checks what was recorded.

use glam::Mat4;

use super::list::{Command, Global, Groups, List, SingleDraw, Vertices};
use super::{Slice, Target, TemporaryDesc, TemporarySize};
use crate::base::{Format, Id, Rect, View};
use crate::scene::{Buffer, Material, Mesh, Sampler, Topology};
use crate::shader::Value;

/// What to clear the current targets to. Whatever is `None` is left as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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

/// How a mesh or procedural vertices are drawn.
#[derive(Clone, Copy)]
pub struct DrawDesc<'a> {
    /// The material, as it is at the submit.
    pub material: &'a Material,
    /// One of its passes.
    pub pass_tag: Id,
    /// Object space to world space.
    pub transform: Mat4,
    /// Values that replace the material's, for this draw alone.
    pub values: &'a [(Id, Value)],
    /// All have the one transform, and shaders tell them apart by their instance index.
    pub instances: u32,
    /// A buffer and an offset, where the GPU finds the counts instead: a `VkDrawIndirectCommand`, or for a mesh a
    /// `VkDrawIndexedIndirectCommand` that stays within the submesh, and counts from its start.
    pub arguments: Option<(&'a Buffer, u64)>,
}

impl<'a> DrawDesc<'a> {
    /// One instance, with the material's own values.
    pub fn new(material: &'a Material, pass_tag: impl Into<Id>, transform: Mat4) -> Self {
        Self { material, pass_tag: pass_tag.into(), transform, values: &[], instances: 1, arguments: None }
    }
}

/// A list of commands. `Context::execute` copies it, so it can be executed many times, or reset and filled again.
#[derive(Clone, Default)]
pub struct CommandBuffer {
    pub(crate) name: String,
    pub(crate) list: List,
}

impl CommandBuffer {
    /// An empty buffer. Its name is shown in messages.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), list: List::default() }
    }

    /// Removes every command, and keeps the memory.
    pub fn reset(&mut self) -> &mut Self {
        self.list.clear();
        self
    }

    #[inline]
    pub(crate) fn push(&mut self, command: Command) -> &mut Self {
        self.list.commands.push(command);
        self
    }

    /// Takes a target from the pool until it is released or the submit ends. Shaders find it as a global texture of
    /// the same name. Drawing to it starts from zero.
    pub fn get_temporary(&mut self, name: impl Into<Id>, width: u32, height: u32, format: Format) -> Target {
        self.get_temporary_with(name, &TemporaryDesc::new(TemporarySize::Fixed(width, height), format))
    }

    /// The same, for a target that is scaled, multisampled, kept, written by compute passes, or more than one image.
    pub fn get_temporary_with(&mut self, name: impl Into<Id>, desc: &TemporaryDesc) -> Target {
        let name = name.into();
        self.push(Command::GetTemporary(name, *desc));
        Target::Temporary(name)
    }

    /// Gives a temporary target back, so that a later one can use its memory.
    pub fn release_temporary(&mut self, target: &Target) -> &mut Self {
        self.push(Command::ReleaseTemporary(target.clone()))
    }

    /// Sets the size that scaled targets follow, in this submit and after it. Shaders find the width, the height and
    /// their inverses in the global `_CameraSize`.
    pub fn set_camera_size(&mut self, width: u32, height: u32) -> &mut Self {
        self.push(Command::SetCameraSize(width, height))
    }

    /// Sets what later clears and draws of this submit go to, and resets the viewport and the scissor. All targets
    /// have one size and one sample count.
    pub fn set_targets(&mut self, colors: &[Target], depth: Option<&Target>) -> &mut Self {
        let (colors, depth) = (colors.iter().map(Slice::from).collect(), depth.map(Slice::from));
        self.push(Command::SetTargets { colors, depth, read_only: false })
    }

    /// The same, for any mip, layer or cube face. Depth that is `read_only` can be sampled meanwhile, and then neither
    /// it nor its stencil may be written.
    pub fn set_target_slices(&mut self, colors: &[Slice], depth: Option<&Slice>, read_only: bool) -> &mut Self {
        self.push(Command::SetTargets { colors: colors.into(), depth: depth.cloned(), read_only })
    }

    /// Maps clip space to this part of the current targets, or with `None` to all of them.
    pub fn set_viewport(&mut self, viewport: Option<Rect>) -> &mut Self {
        self.push(Command::SetViewport(viewport))
    }

    /// Keeps draws and clears inside this part of the current targets, or with `None` stops doing so.
    pub fn set_scissor(&mut self, scissor: Option<Rect>) -> &mut Self {
        self.push(Command::SetScissor(scissor))
    }

    /// Clears the current targets, within the viewport and the scissor.
    pub fn clear(&mut self, clear: Clear) -> &mut Self {
        self.push(Command::Clear(clear))
    }

    /// Averages a multisampled target into one of its size and format; depth takes the first sample. Right after the
    /// draws to it, that is part of their render pass.
    pub fn resolve(&mut self, source: impl Into<Target>, destination: impl Into<Slice>) -> &mut Self {
        self.push(Command::Resolve(source.into(), destination.into()))
    }

    /// Makes every later draw and dispatch of this submit use this view, or with `None` the culled one again. What is
    /// culled, and its order, stay the same.
    pub fn set_view(&mut self, view: Option<&View>) -> &mut Self {
        self.push(Command::SetView(view.copied()))
    }

    /// As `set_view`, with the clip space, depth direction and winding of the view that is current at this command.
    pub fn set_view_matrices(&mut self, view: Mat4, projection: Mat4) -> &mut Self {
        self.push(Command::SetViewMatrices(view, projection))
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

    /// Draws one submesh, without culling it, with the view that was last culled, drawn or set.
    pub fn draw_mesh(&mut self, mesh: &Mesh, submesh: usize, desc: &DrawDesc) -> &mut Self {
        self.draw(Vertices::Submesh(mesh.clone(), submesh), desc)
    }

    /// Draws vertices that the shader makes from their index.
    pub fn draw_procedural(&mut self, topology: Topology, vertex_count: u32, desc: &DrawDesc) -> &mut Self {
        self.draw(Vertices::Procedural(topology, vertex_count), desc)
    }

    fn draw(&mut self, vertices: Vertices, desc: &DrawDesc) -> &mut Self {
        let (&DrawDesc { pass_tag, transform, instances, .. }, first) = (desc, self.list.values.len());
        self.list.values.extend_from_slice(desc.values);
        let (material, values) = (desc.material.clone(), first..self.list.values.len());
        let arguments = desc.arguments.map(|(buffer, offset)| (buffer.clone(), offset));
        self.push(Command::Draw(SingleDraw { vertices, material, pass_tag, transform, values, instances, arguments }))
    }

    /// Draws one triangle over the viewport, with the view that was last culled, drawn or set. A pass with the default
    /// depth state neither tests nor writes depth here, unless its fragments give their own.
    pub fn draw_fullscreen(&mut self, material: &Material, pass_tag: impl Into<Id>) -> &mut Self {
        self.push(Command::DrawFullscreen { material: material.clone(), pass_tag: pass_tag.into() })
    }

    /// Runs a compute pass, with this many workgroups along each axis.
    pub fn dispatch(&mut self, material: &Material, pass_tag: impl Into<Id>, groups: [u32; 3]) -> &mut Self {
        self.push(Command::Dispatch {
            material: material.clone(),
            pass_tag: pass_tag.into(),
            groups: Groups::Direct(groups),
        })
    }

    /// The same, with the three counts at this offset in a buffer.
    pub fn dispatch_indirect(
        &mut self,
        material: &Material,
        pass_tag: impl Into<Id>,
        arguments: (&Buffer, u64),
    ) -> &mut Self {
        let groups = Groups::Indirect((arguments.0.clone(), arguments.1));
        self.push(Command::Dispatch { material: material.clone(), pass_tag: pass_tag.into(), groups })
    }

    /// Copies a 2D colour texture over a colour target, scaling and converting it. `flip` turns it upside down.
    pub fn blit(&mut self, source: impl Into<Target>, destination: impl Into<Target>, flip: bool) -> &mut Self {
        self.push(Command::Blit { source: source.into(), destination: destination.into(), flip })
    }

    /// Draws a pass over all of `destination`, with `source` as the global `_BlitTexture`. The global `_BlitScale`
    /// holds what to multiply a UV by, and then the greatest UV, which matter for a scaled source.
    pub fn blit_with(
        &mut self,
        source: impl Into<Target>,
        destination: impl Into<Slice>,
        material: &Material,
        pass_tag: impl Into<Id>,
    ) -> &mut Self {
        let (source, destination, material) = (source.into(), destination.into(), material.clone());
        self.push(Command::BlitWith { source, destination, material, pass_tag: pass_tag.into() })
    }

    /// Copies an area, or with `None` all of the source, to a place in another texture of the same format.
    pub fn copy_texture(
        &mut self,
        source: impl Into<Slice>,
        area: Option<Rect>,
        destination: impl Into<Slice>,
        at: (u32, u32),
    ) -> &mut Self {
        self.push(Command::CopyTexture { source: source.into(), area, destination: destination.into(), at })
    }

    /// Filters each mip of every layer from the one before it.
    pub fn generate_mips(&mut self, texture: impl Into<Target>) -> &mut Self {
        self.push(Command::GenerateMips(texture.into()))
    }

    /// Replaces a buffer's bytes from `offset` on, at this point of the submit. They are copied now.
    pub fn update_buffer(&mut self, buffer: &Buffer, offset: u64, data: &[u8]) -> &mut Self {
        let (first, size) = (self.list.bytes.len(), data.len() as u64);
        if size <= buffer.info().size {
            self.list.bytes.extend_from_slice(data);
        }
        self.push(Command::UpdateBuffer {
            destination: (buffer.clone(), offset),
            size,
            data: first..self.list.bytes.len(),
        })
    }

    /// Copies `size` bytes, each side being a buffer and an offset. The two ranges do not overlap.
    pub fn copy_buffer(&mut self, source: (&Buffer, u64), destination: (&Buffer, u64), size: u64) -> &mut Self {
        let [source, destination] = [source, destination].map(|(buffer, offset)| (buffer.clone(), offset));
        self.push(Command::CopyBuffer { source, destination, size })
    }

    /// Names the commands up to the matching `end_scope`, for profilers such as RenderDoc and for error messages.
    /// Scopes nest, may span command buffers, and end within their submit.
    pub fn begin_scope(&mut self, name: impl Into<Id>) -> &mut Self {
        self.push(Command::BeginScope(name.into()))
    }

    /// Ends the innermost scope.
    pub fn end_scope(&mut self) -> &mut Self {
        self.push(Command::EndScope)
    }
}
