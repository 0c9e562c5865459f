//! Shaders and materials.

use super::resources::create_texture;
use super::{Context, State};
use crate::base::{Id, Kind, Result};
use crate::scene::{Binding, Buffer, Material, Sampler, Scene, Texture};
use crate::shader::{CullMode, Shader, ShaderDesc, ShaderInfo, Value, load_bundle, load_standard};

impl Context {
    /// Reflects a shader's SPIR-V and checks it against the contract.
    pub fn create_shader(&self, desc: &ShaderDesc) -> Result<Shader> {
        self.add_shader(ShaderInfo::load(desc, &self.device.adapter.shader_support())?)
    }

    /// Creates a shader from a bundle that `scoria shader build` wrote. One that is damaged, or of a newer format than
    /// this version reads, is refused.
    pub fn load_shader(&self, bundle: &[u8]) -> Result<Shader> {
        self.add_shader(load_bundle(bundle, &self.device.adapter.shader_support())?)
    }

    /// Replaces a shader's passes and defaults with those of a bundle, from the next submit on. Where that fails, the
    /// shader stays as it was.
    ///
    /// Its materials keep what was set on them, by name, and take the rest from the new defaults. A value, texture,
    /// buffer or keyword that the new code has no use for is kept for a later reload.
    pub fn reload_shader(&self, shader: &Shader, bundle: &[u8]) -> Result<()> {
        shader.expect_owner(&self.owner)?;
        let info = load_bundle(bundle, &self.device.adapter.shader_support());
        let info = info.map_err(|error| error.within(format_args!("reloading {shader:?}")))?;
        let mut state = self.state_for_creating()?;
        state.provide_defaults(&info)?;
        state.scene.reload_shader(shader, Shader::new(&self.owner, info))?;
        // The host's handle keeps the first version alive, but nothing draws with it again.
        state.gpu.free(Kind::Shader, shader.index());
        Ok(())
    }

    fn add_shader(&self, info: ShaderInfo) -> Result<Shader> {
        let _state = self.state_for_creating()?;
        Ok(Shader::new(&self.owner, info))
    }

    /// The built-in metallic-roughness shader, with the passes `DepthOnly`, `GBuffer` and `ShadowCaster`.
    pub fn standard_shader(&self) -> Result<Shader> {
        match &mut self.state()?.standard_shader {
            Some(shader) => Ok(shader.clone()),
            empty => Ok(empty
                .insert(Shader::new(&self.owner, load_standard(&self.device.adapter.shader_support())?))
                .clone()),
        }
    }

    /// Creates a material with its shader's defaults.
    pub fn create_material(&self, shader: &Shader, name: &str) -> Result<Material> {
        let mut state = self.state_for_creating()?;
        state.provide_defaults(shader.info())?;
        state.scene.materials.create(shader, name)
    }

    /// A member of the material struct.
    pub fn material_value(&self, material: &Material, name: impl Into<Id>) -> Result<Value> {
        self.state()?.scene.materials.value(material, name.into())
    }

    /// Sets a member of the material struct. The value must have the member's type.
    pub fn set_value(&self, material: &Material, name: impl Into<Id>, value: impl Into<Value>) -> Result<()> {
        self.state()?.scene.materials.set_value(material, name.into(), &value.into())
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
        self.state()?.scene.materials.set_binding(material, name.into(), Some(binding))
    }

    /// Sets a buffer.
    pub fn set_buffer(&self, material: &Material, name: impl Into<Id>, buffer: &Buffer) -> Result<()> {
        self.state()?.scene.materials.set_binding(material, name.into(), Some(Binding::Buffer(buffer.clone())))
    }

    /// Removes a texture or buffer, so that the shader's default, or else the global, is used.
    pub fn unset_material_property(&self, material: &Material, name: impl Into<Id>) -> Result<()> {
        self.state()?.scene.materials.set_binding(material, name.into(), None)
    }

    /// Enables or disables one of the shader's keywords.
    pub fn set_keyword(&self, material: &Material, keyword: impl Into<Id>, enabled: bool) -> Result<()> {
        self.state()?.scene.materials.set_keyword(material, keyword.into(), enabled)
    }

    /// Sets the render queue. Lower queues draw first.
    pub fn set_material_queue(&self, material: &Material, queue: i32) -> Result<()> {
        self.state()?.scene.materials.set_queue(material, queue)
    }

    /// Replaces the cull mode of every pass, or with `None` stops doing so.
    pub fn set_cull_mode(&self, material: &Material, mode: Option<CullMode>) -> Result<()> {
        self.state()?.scene.materials.set_cull(material, mode)
    }
}

impl State {
    /// Makes the default textures that a shader's materials will need.
    fn provide_defaults(&mut self, shader: &ShaderInfo) -> Result<()> {
        let Self { scene: Scene { materials, owner, .. }, gpu, .. } = self;
        materials
            .default_textures
            .provide(shader, |desc| create_texture(&mut gpu.resources.textures, &gpu.device, owner, desc))
    }
}
