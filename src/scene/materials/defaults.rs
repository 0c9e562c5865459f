//! The textures of one texel that stand in where a material has set none.

use half::f16;

use super::binding::Binding;
use crate::base::{Format, Result};
use crate::scene::texture::{Texture, TextureDesc};
use crate::shader::{Resource, ResourceKind, ShaderInfo, TextureKind};

/// By texel, then by kind.
#[derive(Default)]
pub(crate) struct DefaultTextures([[Option<Binding>; 3]; 3]);

impl DefaultTextures {
    /// Makes those of a shader's that no earlier one needed.
    pub fn provide(
        &mut self,
        shader: &ShaderInfo,
        mut create: impl FnMut(&TextureDesc) -> Result<Texture>,
    ) -> Result<()> {
        for (texel, kind) in shader.resources.iter().filter_map(default_of) {
            if self.0[texel][kind as usize].is_none() {
                // Half floats, because no byte is exactly a half.
                let color = [[1.0; 4], [0.0, 0.0, 0.0, 1.0], [0.5, 0.5, 1.0, 1.0]][texel].map(f16::from_f32);
                let faces = vec![color.map(f16::to_bits); if kind == TextureKind::Cube { 6 } else { 1 }];
                let data = Some(bytemuck::cast_slice(&faces));
                let desc =
                    TextureDesc { name: "default", kind, format: Format::Rgba16f, data, ..TextureDesc::default() };
                self.0[texel][kind as usize] = Some(Binding::texture(&create(&desc)?, None)?);
            }
        }
        Ok(())
    }

    /// One for each resource of a shader that has been provided for.
    pub(super) fn of(&self, shader: &ShaderInfo) -> Vec<Option<Binding>> {
        let texture = |(texel, kind): (usize, TextureKind)| self.0[texel][kind as usize].clone();
        shader.resources.iter().map(|resource| default_of(resource).and_then(texture)).collect()
    }
}

fn default_of(resource: &Resource) -> Option<(usize, TextureKind)> {
    let ResourceKind::Texture(kind) = resource.kind else { return None };
    Some((resource.default? as usize, kind))
}
