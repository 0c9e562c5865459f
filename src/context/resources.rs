//! Meshes, textures and buffers. Their data is copied during the call, and reaches the GPU with the next submit.

use std::sync::Arc;

use super::Context;
use crate::base::{Result, ensure};
use crate::command::Target;
use crate::scene::{
    Buffer, Indices, LodGroupDesc, Mesh, MeshDesc, Scene, Texture, TextureDesc, TextureInfo, VertexAttribute,
};
use crate::vulkan::{Device, Textures};

impl Context {
    /// Creates a mesh. Its bounds are computed from its positions.
    pub fn create_mesh(&self, desc: &MeshDesc) -> Result<Mesh> {
        self.state_for_creating()?.scene.create_mesh(desc)
    }

    /// Creates a LOD group, which stands wherever a renderer or an instancer takes a mesh. It keeps its levels alive.
    pub fn create_lod_group(&self, desc: &LodGroupDesc) -> Result<Mesh> {
        self.state_for_creating()?.scene.create_lod_group(desc)
    }

    /// Replaces some attributes of `count` vertices, in the formats that the mesh has. The bounds follow.
    pub fn update_vertices(&self, mesh: &Mesh, first: u32, count: u32, attributes: &[VertexAttribute]) -> Result<()> {
        self.state()?.scene.update_vertices(mesh, first, count, attributes)
    }

    /// Replaces indices from `first` on, in the width that the mesh has.
    pub fn update_indices(&self, mesh: &Mesh, first: u32, indices: Indices) -> Result<()> {
        self.state()?.scene.update_indices(mesh, first, indices)
    }

    /// Creates a texture or a render target.
    pub fn create_texture(&self, desc: &TextureDesc) -> Result<Texture> {
        let state = &mut *self.state_for_creating()?;
        let texture = create_texture(&mut state.gpu.textures, &state.gpu.device, &state.scene, desc);
        texture.map_err(|error| error.within(format_args!("texture {:?}", desc.name)))
    }

    /// Replaces all of a texture, with data laid out as at its creation. Generated mips are generated again.
    pub fn update_texture(&self, texture: &Texture, data: &[u8]) -> Result<()> {
        texture.expect_owner(&self.owner)?;
        texture.info().check_data(data).map_err(|error| error.within(format_args!("{texture:?}")))?;
        let mut state = self.state()?;
        state.gpu.textures.replace(&self.device, texture, Some(data))?;
        state.planner.hazards.restart(texture.index());
        Ok(())
    }

    /// The width and height of a texture, or of a back buffer as it was last given. A temporary target has no size
    /// before the submit.
    pub fn texture_size(&self, target: &Target) -> Result<(u32, u32)> {
        let is_lasting = !matches!(target, Target::Temporary(_));
        ensure!(is_lasting, InvalidArgument, "{target:?} has no size before the submit");
        Ok(self.state()?.planner.temporaries.resolve(target, &self.owner)?.info().mip_size(0))
    }

    /// Creates a buffer of `size` bytes that starts with `data`, and is zero after it.
    pub fn create_buffer(&self, name: &str, size: u64, data: &[u8]) -> Result<Buffer> {
        let mut state = self.state_for_creating()?;
        let buffer = state.scene.create_buffer(name, size, data)?;
        state.gpu.create_buffer(&buffer).map(|()| buffer)
    }

    /// Replaces a buffer's bytes from `offset` on.
    pub fn update_buffer(&self, buffer: &Buffer, offset: u64, data: &[u8]) -> Result<()> {
        self.state()?.scene.update_buffer(buffer, offset, data)
    }
}

pub(super) fn create_texture(
    textures: &mut Textures,
    device: &Arc<Device>,
    scene: &Scene,
    desc: &TextureDesc,
) -> Result<Texture> {
    let info = TextureInfo::new(desc, &scene.limits, device.adapter.support(desc.format))?;
    let texture = Texture::new(&scene.owner, info);
    textures.create(device, &texture, desc.data).map(|()| texture)
}
