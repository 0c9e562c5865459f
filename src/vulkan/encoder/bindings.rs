//! The descriptor sets of draws and dispatches. Each is bound only where it differs from the one before.

use std::sync::Arc;

use ash::vk;
use smallvec::SmallVec;

use super::{Encoder, changes};
use crate::base::{Result, UNIFORM_RANGE};
use crate::plan::{Bound, Call, Page};
use crate::scene::Store;
use crate::shader::VIEW_BYTES;
use crate::vulkan::device::Device;
use crate::vulkan::pipelines::{Descriptor, Layout};
use crate::vulkan::resources::Resources;

/// What one bind point has bound.
#[derive(Default)]
pub(crate) struct Sets {
    /// The offsets of the view and of the globals, and whether the uniforms stand in for the transforms.
    frame: Option<([u32; 2], bool)>,
    /// With whether the records of its materials' textures are bound beside it.
    page: Option<(Page, bool)>,
    /// Sets 2 and 3 hold only for the layout that bound them.
    layout: Option<vk::PipelineLayout>,
    resources: Option<vk::DescriptorSet>,
}

impl Encoder<'_> {
    pub(super) fn bind_sets(
        &mut self,
        point: vk::PipelineBindPoint,
        layout: &Layout,
        call: &Call,
        own_transform: bool,
    ) -> Result<()> {
        let Self { recorder, resources, frame, state } = self;
        let (device, range) = (recorder.device, u64::from(UNIFORM_RANGE));
        let bound = if point == vk::PipelineBindPoint::COMPUTE { &mut state.compute } else { &mut state.graphics };
        // SAFETY: each set has the layout at its index, and each offset leaves its range inside the buffer.
        let bind = |index, set, offsets: &[u32]| unsafe {
            recorder.api().cmd_bind_descriptor_sets(recorder.commands, point, *layout.raw, index, &[set], offsets)
        };

        let ([view, globals], _) = bound.frame.unwrap_or_default();
        let offsets = [call.view.unwrap_or(view), call.globals.unwrap_or(globals)];
        if changes(&mut bound.frame, (offsets, own_transform)) {
            state.dynamic_binds += 1;
            let whole = frame.uniforms_size.min(device.adapter.limits.buffer_size.into());
            let [view, globals, own] =
                [VIEW_BYTES as u64, range, whole].map(|range| Descriptor::uniform(frame.uniforms, range));
            let [transforms, links, data] =
                [Store::Transforms, Store::Links, Store::ObjectData].map(|store| resources.stores.descriptor(store));
            // A single draw has no link. The object data starts with zeros, which stand in for them all.
            let [transforms, links] =
                if own_transform { [own, Descriptor::uniform(data.buffer(), 16)] } else { [transforms, links] };
            let contents = [view, globals, transforms, links, data];
            bind(0, resources.descriptors.get(device, &resources.pipelines.frame_set, &contents)?, &offsets);
        }
        let reads_heap = call.patches.bindless != 0;
        if let Some(page) = call.page.filter(|&page| changes(&mut bound.page, (page, reads_heap))) {
            state.dynamic_binds += 1;
            let (values, offset) = match page {
                Page::Resident(page) => (resources.stores.raw(Store::MaterialPages), page * UNIFORM_RANGE),
                Page::Copied(offset) => (frame.uniforms, offset),
            };
            let textures = if reads_heap { resources.stores.raw(Store::TexturePages) } else { values };
            let contents = [values, textures].map(|buffer| Descriptor::uniform(buffer, range));
            bind(1, resources.descriptors.get(device, &resources.pipelines.material_set, &contents)?, &[offset; 2]);
        }
        let is_new_layout = changes(&mut bound.layout, *layout.raw);
        if call.bindings.length > 0 {
            let set = resources.resource_set(device, layout, &frame.script.bindings[call.bindings.range()])?;
            if changes(&mut bound.resources, set) || is_new_layout {
                bind(2, set, &[]);
            }
        }
        if reads_heap && is_new_layout {
            bind(3, resources.heap_set(device, &frame.scene.materials.heap)?, &[]);
        }
        Ok(())
    }
}

impl Resources {
    fn resource_set(&mut self, device: &Arc<Device>, layout: &Layout, bindings: &[Bound]) -> Result<vk::DescriptorSet> {
        let mut contents = SmallVec::<[Descriptor; 32]>::new();
        for bound in bindings {
            let view = |texture| self.textures.images[texture].shader_view();
            contents.push(match *bound {
                Bound::Buffer(buffer) => self.stores.descriptor(Store::Buffer(buffer)),
                Bound::Texture(texture, sampler) => {
                    Descriptor::image(view(texture), self.samplers.get(device, sampler)?)
                }
                Bound::StorageTexture(texture) => Descriptor::image(view(texture), vk::Sampler::null()),
            });
        }
        self.descriptors.get(device, &layout.resources, &contents)
    }
}
