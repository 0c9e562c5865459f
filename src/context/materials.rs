//! Shaders and materials.

use super::Context;
use crate::base::{Id, Result};
use crate::scene::{Binding, Buffer, Material, Sampler, Texture};
use crate::shader::{CullMode, Shader, ShaderDesc, ShaderInfo, Value, load_standard};

impl Context {
    /// Reflects a shader's SPIR-V and checks it against the contract.
    pub fn create_shader(&self, desc: &ShaderDesc) -> Result<Shader> {
        let info = ShaderInfo::load(desc, &self.limits())?;
        let _state = self.state_for_creating()?;
        Ok(Shader::new(&self.owner, info))
    }

    /// The built-in metallic-roughness shader, with the passes `DepthOnly` and `GBuffer`.
    pub fn standard_shader(&self) -> Result<Shader> {
        match &mut self.state()?.standard_shader {
            Some(shader) => Ok(shader.clone()),
            empty => Ok(empty.insert(Shader::new(&self.owner, load_standard(&self.limits())?)).clone()),
        }
    }

    /// Creates a material with its shader's defaults.
    pub fn create_material(&self, shader: &Shader, name: &str) -> Result<Material> {
        self.state_for_creating()?.scene.create_material(shader, name)
    }

    /// A member of the material struct.
    pub fn value(&self, material: &Material, name: impl Into<Id>) -> Result<Value> {
        self.state()?.scene.material_value(material, name.into())
    }

    /// Sets a member of the material struct. The value must have the member's type.
    pub fn set_value(&self, material: &Material, name: impl Into<Id>, value: impl Into<Value>) -> Result<()> {
        self.state()?.scene.set_material_value(material, name.into(), &value.into())
    }

    /// Sets a texture. Without a sampler it is filtered, and repeats unless it is a target.
    pub fn set_texture(
        &self,
        material: &Material,
        name: impl Into<Id>,
        texture: &Texture,
        sampler: Option<Sampler>,
    ) -> Result<()> {
        let binding = Binding::texture(texture, sampler)?;
        self.state()?.scene.set_material_binding(material, name.into(), Some(binding))
    }

    /// Sets a buffer.
    pub fn set_buffer(&self, material: &Material, name: impl Into<Id>, buffer: &Buffer) -> Result<()> {
        self.state()?.scene.set_material_binding(material, name.into(), Some(Binding::Buffer(buffer.clone())))
    }

    /// Removes a texture or buffer, so that the shader's default, or else the global, is used.
    pub fn unset(&self, material: &Material, name: impl Into<Id>) -> Result<()> {
        self.state()?.scene.set_material_binding(material, name.into(), None)
    }

    /// Enables or disables one of the shader's keywords.
    pub fn set_keyword(&self, material: &Material, keyword: impl Into<Id>, enabled: bool) -> Result<()> {
        self.state()?.scene.set_material_keyword(material, keyword.into(), enabled)
    }

    /// Sets the render queue. Lower queues draw first.
    pub fn set_queue(&self, material: &Material, queue: i32) -> Result<()> {
        self.state()?.scene.set_material_queue(material, queue)
    }

    /// Replaces the cull mode of every pass, or with `None` stops doing so.
    pub fn set_cull_mode(&self, material: &Material, mode: Option<CullMode>) -> Result<()> {
        self.state()?.scene.set_material_cull(material, mode)
    }
}
