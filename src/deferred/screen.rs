//! Full-screen draws with the pipeline's own shader, and the targets that they go to.

use crate::glam::Mat4;
use crate::{
    CommandBuffer, Context, DrawDesc, Format, Id, Material, Result, Shader, Target, TemporaryDesc, TemporarySize,
    Topology, Value,
};

const BUNDLE: &[u8] = include_bytes!("../../shaders/spirv/deferred.bundle");

/// A material of `shaders/deferred/`. Each draw brings its own values.
pub(super) struct Screen(pub Material);

impl Screen {
    pub fn shader(context: &Context) -> Result<Shader> {
        context.load_shader(BUNDLE)
    }

    pub fn new(context: &Context, shader: &Shader) -> Result<Self> {
        context.create_material(shader, "deferred pipeline").map(Self)
    }

    pub fn draw(&self, cmd: &mut CommandBuffer, tag: Id, values: &[(Id, Value)]) {
        cmd.draw_procedural(
            Topology::Triangles,
            3,
            &DrawDesc { values, ..DrawDesc::new(&self.0, tag, Mat4::IDENTITY) },
        );
    }

    /// Draws a pass over all of `destination`, from `source`.
    pub fn blit(&self, cmd: &mut CommandBuffer, [source, destination]: [&Target; 2], tag: Id, values: &[(Id, Value)]) {
        cmd.set_global_texture(id!("_DeferredSource"), source, None)
            .set_targets(std::slice::from_ref(destination), None);
        self.draw(cmd, tag, values);
    }
}

pub(super) fn set_second_source(cmd: &mut CommandBuffer, source: &Target) {
    cmd.set_global_texture(id!("_DeferredSecondSource"), source, None);
}

/// A temporary target that is this multiple of the camera's size.
pub(super) fn get_scaled(cmd: &mut CommandBuffer, name: Id, scale: f32, format: Format) -> Target {
    cmd.get_temporary_with(name, &TemporaryDesc::new(TemporarySize::Scaled(scale), format))
}
