//! Meshes, textures and buffers. Their data is copied during the call, and reaches the GPU with the next submit.
//!
//! A new mesh or texture is checked and copied under no lock, so a thread that loads them holds up no frame.

use std::sync::Arc;

use super::Context;
use crate::base::{Format, Owner, Result, ensure};
use crate::command::Target;
use crate::scene::{
    Buffer, Indices, LodGroupDesc, Mesh, MeshDesc, NewMesh, Texture, TextureDesc, TextureInfo, VertexAttribute,
};
use crate::vulkan::{Device, NewImage, TextureData, Textures, stage_early};

impl Context {
    /// Creates a mesh. Its bounds are computed from its positions.
    pub fn create_mesh(&self, desc: &MeshDesc) -> Result<Mesh> {
        drop(self.state_for_creating()?);
        let mesh = NewMesh::new(desc, &self.limits()).and_then(|mut mesh| {
            mesh.patches.iter_mut().try_for_each(|patch| stage_early(&self.device, patch)).map(|()| mesh)
        });
        let mesh = mesh.map_err(|error| error.within(format_args!("mesh {:?}", desc.name)))?;
        Ok(self.state()?.scene.add_mesh(mesh))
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
        drop(self.state_for_creating()?);
        let made = new_texture(&self.device, &self.owner, desc);
        let (texture, image) = made.map_err(|error| error.within(format_args!("texture {:?}", desc.name)))?;
        self.state()?.gpu.resources.textures.add(&texture, image);
        Ok(texture)
    }

    /// Replaces all of a texture, with data laid out as at its creation. Generated mips are generated again.
    pub fn update_texture(&self, texture: &Texture, data: &[u8]) -> Result<()> {
        texture.expect_owner(&self.owner)?;
        texture.info().check_data(data).map_err(|error| error.within(format_args!("{texture:?}")))?;
        let (data, mut state) = (TextureData::new(&self.device, data)?, self.state()?);
        state.gpu.resources.textures.replace(texture, Some(data));
        state.planner.passes.hazards.restart(texture.index());
        Ok(())
    }

    /// The width and height of a texture, or of a back buffer as it was last given. A temporary target has no size
    /// before the submit.
    pub fn texture_size(&self, target: &Target) -> Result<(u32, u32)> {
        self.describe_texture(target, "size", |info| info.mip_size(0))
    }

    /// The format of a texture or of a back buffer. A temporary target has none before the submit.
    pub fn texture_format(&self, target: &Target) -> Result<Format> {
        self.describe_texture(target, "format", |info| info.format)
    }

    fn describe_texture<T>(&self, target: &Target, property: &str, read: impl FnOnce(&TextureInfo) -> T) -> Result<T> {
        let is_lasting = !matches!(target, Target::Temporary(_));
        ensure!(is_lasting, InvalidArgument, "{target:?} has no {property} before the submit");
        Ok(read(self.state()?.planner.passes.temporaries.resolve(target, &self.owner)?.info()))
    }

    /// The bytes of a texture's texels, in all its mips, layers and samples. The driver may take somewhat more.
    pub fn texture_byte_size(&self, texture: &Texture) -> Result<u64> {
        texture.expect_owner(&self.owner).map(|()| texture.info().byte_size())
    }

    /// Creates a buffer of `size` bytes that starts with `data`, and is zero after it.
    pub fn create_buffer(&self, name: &str, size: u64, data: &[u8]) -> Result<Buffer> {
        let mut state = self.state_for_creating()?;
        let buffer = state.scene.create_buffer(name, size, data)?;
        state.gpu.resources.stores.create_buffer(&buffer, data.len() as u64).map(|()| buffer)
    }

    /// Replaces a buffer's bytes from `offset` on.
    pub fn update_buffer(&self, buffer: &Buffer, offset: u64, data: &[u8]) -> Result<()> {
        self.state()?.scene.update_buffer(buffer, offset, data)
    }
}

fn new_texture(device: &Arc<Device>, owner: &Arc<Owner>, desc: &TextureDesc) -> Result<(Texture, NewImage)> {
    let info = TextureInfo::new(desc, &device.adapter.limits, device.adapter.support(desc.format))?;
    let image = NewImage::new(device, &info, desc.data)?;
    Ok((Texture::new(owner, info), image))
}

/// For a caller that holds the lock.
pub(super) fn create_texture(
    textures: &mut Textures,
    device: &Arc<Device>,
    owner: &Arc<Owner>,
    desc: &TextureDesc,
) -> Result<Texture> {
    let (texture, image) = new_texture(device, owner, desc)?;
    textures.add(&texture, image);
    Ok(texture)
}
