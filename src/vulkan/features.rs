//! The device features that Scoria uses.

use ash::vk;

/// The features of a Vulkan 1.3 device.
#[derive(Clone, Copy, Debug, Default)]
pub struct VulkanFeatures {
    /// Those of Vulkan 1.0.
    pub core: vk::PhysicalDeviceFeatures,
    /// Those of Vulkan 1.1.
    pub v11: vk::PhysicalDeviceVulkan11Features<'static>,
    /// Those of Vulkan 1.2.
    pub v12: vk::PhysicalDeviceVulkan12Features<'static>,
    /// Those of Vulkan 1.3.
    pub v13: vk::PhysicalDeviceVulkan13Features<'static>,
}

/// The features that a device lacks, as the specification names them.
#[derive(Default)]
pub(super) struct Missing {
    pub required: Vec<String>,
    pub optional: Vec<String>,
}

impl VulkanFeatures {
    /// Turns on those of `offered` that Scoria uses, and names those that are not among them.
    pub(super) fn enable(&mut self, offered: &Self) -> Missing {
        let mut missing = Missing::default();
        macro_rules! take {
            ($required:literal: $($group:ident.$feature:ident),*) => {$(
                self.$group.$feature |= offered.$group.$feature;
                if offered.$group.$feature == vk::FALSE {
                    let list = if $required { &mut missing.required } else { &mut missing.optional };
                    list.push(vulkan_name(stringify!($feature)));
                }
            )*};
        }
        take!(true: core.robust_buffer_access, core.multi_draw_indirect, core.draw_indirect_first_instance);
        take!(true: core.independent_blend, v12.timeline_semaphore, v12.host_query_reset);
        take!(true: v12.uniform_buffer_standard_layout, v13.dynamic_rendering, v13.synchronization2, v13.maintenance4);
        take!(true: v13.shader_demote_to_helper_invocation, v13.shader_terminate_invocation);
        take!(false: core.sampler_anisotropy, core.texture_compression_bc, core.pipeline_statistics_query);
        take!(false: core.full_draw_index_uint32, v12.scalar_block_layout, v12.draw_indirect_count);
        take!(false: core.large_points, v11.shader_draw_parameters, core.shader_sampled_image_array_dynamic_indexing);
        take!(false: v12.runtime_descriptor_array, v12.shader_sampled_image_array_non_uniform_indexing);
        take!(false: v12.descriptor_binding_partially_bound, v12.descriptor_binding_sampled_image_update_after_bind);
        take!(false: v12.descriptor_binding_update_unused_while_pending);
        missing
    }

    /// Whether those are on that the heap of bindless textures needs.
    pub(super) fn allow_bindless(&self) -> bool {
        let needed = [
            self.core.shader_sampled_image_array_dynamic_indexing,
            self.v12.runtime_descriptor_array,
            self.v12.shader_sampled_image_array_non_uniform_indexing,
            self.v12.descriptor_binding_partially_bound,
            self.v12.descriptor_binding_sampled_image_update_after_bind,
            self.v12.descriptor_binding_update_unused_while_pending,
        ];
        !needed.contains(&vk::FALSE)
    }

    /// Links the structs into a chain, and returns its head, which has a copy of `core`.
    pub fn chain(&mut self) -> vk::PhysicalDeviceFeatures2<'_> {
        [self.v11.p_next, self.v12.p_next, self.v13.p_next] = [std::ptr::null_mut(); 3];
        let head = vk::PhysicalDeviceFeatures2::default().features(self.core);
        head.push_next(&mut self.v11).push_next(&mut self.v12).push_next(&mut self.v13)
    }
}

/// `multi_draw_indirect` is `multiDrawIndirect` in the specification.
fn vulkan_name(field: &str) -> String {
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    let words = field.split('_').enumerate();
    let name = String::from_iter(words.map(|(at, word)| if at == 0 { word.to_owned() } else { capitalised(word) }));
    name.replace("Bc", "BC")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_features_are_named_with_the_optional_ones_apart() {
        let mut offered = VulkanFeatures::default();
        offered.core.robust_buffer_access = vk::TRUE;
        let Missing { required, optional } = VulkanFeatures::default().enable(&offered);
        assert!(optional.contains(&"textureCompressionBC".into()));
        let named = |feature: &str| required.iter().any(|name| name == feature);
        assert!(named("multiDrawIndirect") && !named("robustBufferAccess") && !named("samplerAnisotropy"));
    }
}
