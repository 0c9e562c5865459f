//! What a program's textures and buffers resolve to: the material's, else the shader's default, else the global.

use super::Draws;
use crate::base::{Format, Id, Result, ensure, fail};
use crate::command::Global;
use crate::plan::passes::Usage;
use crate::plan::script::{Bound, Span};
use crate::scene::{Binding, MaterialData, Sampler, Texture};
use crate::shader::{DepthTest, Program, Resource, ResourceKind};

/// Whether the two need one texture in two layouts, or write it twice.
fn clash(a: Bound, b: Bound) -> bool {
    use Bound::{StorageTexture, Texture};
    match (a, b) {
        (StorageTexture(a), StorageTexture(b) | Texture(b, _)) | (Texture(a, _), StorageTexture(b)) => a == b,
        _ => false,
    }
}

impl Draws<'_> {
    pub(super) fn bind_resources(&mut self, material: &MaterialData, program: &Program, bindless: u8) -> Result<Span> {
        let first = self.passes.script.bindings.len();
        if bindless != 0 {
            self.passes.hazards.prepare_heap(&mut self.passes.script);
        }
        for (slot, at) in material.shader.info().bound_slots(program, bindless) {
            let resource = &material.shader.info().resources[at];
            let binding = match material.given(at) {
                Some(binding) => binding,
                None => &self.global_binding(resource)?,
            };
            let bound = match (binding, slot.kind) {
                (Binding::Buffer(buffer), kind) => {
                    self.passes.buffers.prepare(
                        buffer.index(),
                        kind == ResourceKind::WritableBuffer,
                        &mut self.passes.script,
                    );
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
                let is_alone = !self.passes.script.bindings[first..].iter().any(|&other| clash(bound, other));
                ensure!(
                    is_alone,
                    InvalidCommand,
                    "{:?} shares its texture with another resource, and one writes it",
                    resource.name
                );
            }
            self.passes.script.bindings.push(bound);
        }
        Ok(Span::new(first..self.passes.script.bindings.len(), self.passes.script.segments.start.bindings))
    }

    fn prepare_sampled(&mut self, texture: &Texture, name: Id) -> Result<()> {
        // A dispatch has closed the render pass, so the targets are none of its business.
        if self.passes.open.is_none() || !self.passes.targets.contains(texture) {
            return self.passes.hazards.prepare(texture, Usage::Sampled, &mut self.passes.script).map(drop);
        }
        let is_depth = texture.info().format.is_depth();
        let cure = if is_depth { "; attach it read-only" } else { "" };
        ensure!(
            is_depth && self.passes.targets.read_only,
            InvalidCommand,
            "it samples {name:?}, which is also one of the targets{cure}"
        );
        self.passes.hazards.expect_usage(texture, Usage::Sampled)
    }

    fn prepare_storage(&mut self, texture: &Texture, name: Id, format: Format) -> Result<()> {
        let (given, is_storage) = (texture.info().format, texture.info().storage);
        ensure!(is_storage, InvalidCommand, "it writes {name:?}, but {texture:?} was not created for storage");
        ensure!(given == format, InvalidCommand, "it writes {name:?} as {format:?}, but {texture:?} is {given:?}");
        self.passes.hazards.prepare(texture, Usage::Storage, &mut self.passes.script).map(drop)
    }

    fn global_binding(&self, resource: &Resource) -> Result<Binding> {
        let &Resource { name, kind, .. } = resource;
        let binding = match self.globals.get(name) {
            Some(Global::Texture(target, sampler)) => {
                Binding::texture(self.passes.temporaries.resolve_written(target, &self.scene.owner)?, *sampler)?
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
