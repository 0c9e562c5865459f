//! What a program's textures and buffers resolve to: the material's, else the shader's default, else the global.

use super::{Bound, Inputs, Planner, Span, Usage};
use crate::base::{Format, Id, Result, ensure, fail};
use crate::command::Global;
use crate::scene::{Binding, MaterialData, Sampler, Texture};
use crate::shader::{DepthTest, Program, Resource, ResourceKind};

/// Whether the two need one texture in two layouts, or write it twice.
fn clash(a: Bound, b: Bound) -> bool {
    use Bound::{StorageTexture, Texture};
    matches!((a, b), (StorageTexture(a), StorageTexture(b) | Texture(b, _)) | (Texture(a, _), StorageTexture(b)) if a == b)
}

impl Planner {
    pub(super) fn bind_resources(
        &mut self,
        material: &MaterialData,
        program: &Program,
        heaped: u8,
        inputs: &Inputs,
    ) -> Result<Span> {
        let first = self.script.bindings.len();
        if heaped != 0 {
            self.hazards.prepare_heap(&mut self.script);
        }
        for (slot, at) in material.shader.info().bound_slots(program, heaped) {
            let resource = &material.shader.info().resources[at];
            let binding = match material.given(at) {
                Some(binding) => binding,
                None => &self.global_binding(resource, inputs)?,
            };
            let bound = match (binding, slot.kind) {
                (Binding::Buffer(buffer), kind) => {
                    self.buffers.prepare(buffer.index(), kind == ResourceKind::WritableBuffer, &mut self.script);
                    Bound::Buffer(buffer.index())
                }
                (Binding::Texture(texture, _), ResourceKind::StorageTexture(_, format)) => {
                    self.prepare_storage(texture, resource.name, format)?;
                    Bound::StorageTexture(texture.index())
                }
                (Binding::Texture(texture, sampler), _) => {
                    self.prepare_sampled(texture, resource.name)?;
                    let usual = (resource.compares == Some(true)).then_some(DepthTest::NearerOrEqual);
                    Bound::Texture(texture.index(), Sampler { compare: sampler.compare.or(usual), ..*sampler })
                }
            };
            if program.interface.workgroup.is_some() {
                let is_alone = !self.script.bindings[first..].iter().any(|&other| clash(bound, other));
                ensure!(
                    is_alone,
                    InvalidCommand,
                    "{:?} shares its texture with another resource, and one writes it",
                    resource.name
                );
            }
            self.script.bindings.push(bound);
        }
        Ok(Span::new(first..self.script.bindings.len(), self.script.segments.start.bindings))
    }

    fn prepare_sampled(&mut self, texture: &Texture, name: Id) -> Result<()> {
        // A dispatch has closed the scope, so the targets are none of its business.
        if self.scope.is_none() || !self.targets.contains(texture) {
            return self.hazards.prepare(texture, Usage::Sampled, &mut self.script).map(drop);
        }
        let is_depth = texture.info().format.is_depth();
        let cure = if is_depth { "; attach it read-only" } else { "" };
        ensure!(
            is_depth && self.targets.read_only,
            InvalidCommand,
            "it samples {name:?}, which is also one of the targets{cure}"
        );
        self.hazards.expect_usage(texture, Usage::Sampled)
    }

    fn prepare_storage(&mut self, texture: &Texture, name: Id, format: Format) -> Result<()> {
        let (given, is_storage) = (texture.info().format, texture.info().storage);
        ensure!(is_storage, InvalidCommand, "it writes {name:?}, but {texture:?} was not created for storage");
        ensure!(given == format, InvalidCommand, "it writes {name:?} as {format:?}, but {texture:?} is {given:?}");
        self.hazards.prepare(texture, Usage::Storage, &mut self.script).map(drop)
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
        binding.expect_fit(resource).map(|()| binding)
    }
}
