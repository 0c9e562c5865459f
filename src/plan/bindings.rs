//! What a program's textures and buffers resolve to: the material's, else the shader's default, else the global.

use std::ops::Range;

use half::f16;

use super::{Bound, Inputs, Planner, Usage};
use crate::base::{Format, Result, ensure, fail};
use crate::command::Global;
use crate::scene::{Binding, MaterialData, TextureDesc};
use crate::shader::{DefaultTexture, Program, Resource, ResourceKind, TextureKind};

impl Planner {
    pub(super) fn bind_resources(
        &mut self,
        material: &MaterialData,
        program: &Program,
        inputs: &mut Inputs,
    ) -> Result<Range<usize>> {
        let first = self.script.bindings.len();
        for &at in &program.resources {
            let resource = &material.shader.info().resources[at];
            let name = resource.name;
            let binding = match (&material.bindings[at], resource.default, resource.kind) {
                (Some(binding), ..) => binding,
                (None, Some(texel), ResourceKind::Texture(kind)) => &self.default_texture(texel, kind, inputs)?,
                _ => &self.global_binding(resource, inputs)?,
            };
            let bound = match binding {
                Binding::Buffer(buffer) => Bound::Buffer(buffer.index()),
                Binding::Texture(texture, sampler) => {
                    let is_target = self.targets.current.contains(texture);
                    ensure!(!is_target, InvalidCommand, "it samples {name:?}, which is also one of the targets");
                    self.hazards.prepare(texture, Usage::Sampled, &mut self.script)?;
                    Bound::Texture(texture.index(), *sampler)
                }
            };
            self.script.bindings.push(bound);
        }
        Ok(first..self.script.bindings.len())
    }

    fn global_binding(&self, resource: &Resource, inputs: &Inputs) -> Result<Binding> {
        let &Resource { name, kind, .. } = resource;
        let binding = match self.globals.get(name) {
            Some(Global::Texture(target, sampler)) => {
                Binding::texture(self.temporaries.resolve_written(target, &inputs.scene.owner)?, *sampler)?
            }
            Some(Global::Buffer(buffer)) => Binding::Buffer(buffer.clone()),
            _ => fail!(
                InvalidCommand,
                "it reads {name:?}, {}, which neither the material nor the globals give",
                kind.noun()
            ),
        };
        binding.fit(resource)
    }

    fn default_texture(&mut self, texel: DefaultTexture, kind: TextureKind, inputs: &mut Inputs) -> Result<Binding> {
        let texture = match &mut self.default_textures[texel as usize][kind as usize] {
            Some(texture) => texture,
            empty => {
                // Half floats, because no byte is exactly a half.
                let color = [[1.0; 4], [0.0, 0.0, 0.0, 1.0], [0.5, 0.5, 1.0, 1.0]][texel as usize].map(f16::from_f32);
                let faces = vec![color.map(f16::to_bits); if kind == TextureKind::Cube { 6 } else { 1 }];
                let data = Some(bytemuck::cast_slice(&faces));
                let desc =
                    TextureDesc { name: "default", kind, format: Format::Rgba16f, data, ..TextureDesc::default() };
                empty.insert((inputs.create)(&desc)?)
            }
        };
        Binding::texture(texture, None)
    }
}
