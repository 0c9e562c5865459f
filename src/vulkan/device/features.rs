//! The device features that Scoria uses.

use ash::{khr, vk};

use super::instance::{Instance, offered_of};
use crate::base::Result;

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
    /// Those of `VK_KHR_portability_subset`. They are all off on a device that has the whole of Vulkan.
    pub portability: vk::PhysicalDevicePortabilitySubsetFeaturesKHR<'static>,
}

/// The features that a device lacks, as the specification names them.
#[derive(Default)]
pub(super) struct Missing {
    pub required: Vec<String>,
    pub optional: Vec<String>,
    /// Those that are required only of a device with `VK_KHR_portability_subset`.
    pub portability: Vec<String>,
}

impl VulkanFeatures {
    /// Turns on those of `offered` that Scoria uses, and names those that are not among them.
    pub(super) fn enable(&mut self, offered: &Self) -> Missing {
        let mut missing = Missing::default();
        macro_rules! take {
            ($list:ident: $($group:ident.$feature:ident),*) => {$(
                self.$group.$feature |= offered.$group.$feature;
                if offered.$group.$feature == vk::FALSE {
                    missing.$list.push(vulkan_name(stringify!($feature)));
                }
            )*};
        }
        take!(required: core.robust_buffer_access, core.multi_draw_indirect, core.draw_indirect_first_instance);
        take!(required: core.independent_blend, v12.timeline_semaphore, v12.host_query_reset);
        take!(required: v12.uniform_buffer_standard_layout, v13.dynamic_rendering, v13.synchronization2);
        take!(required: v13.maintenance4, v13.shader_demote_to_helper_invocation, v13.shader_terminate_invocation);
        take!(optional: core.sampler_anisotropy, core.texture_compression_bc, core.pipeline_statistics_query);
        take!(optional: core.full_draw_index_uint32, v12.scalar_block_layout, v12.draw_indirect_count);
        take!(optional: core.large_points, v11.shader_draw_parameters);
        take!(optional: core.shader_sampled_image_array_dynamic_indexing);
        take!(optional: v12.runtime_descriptor_array, v12.shader_sampled_image_array_non_uniform_indexing);
        take!(optional: v12.descriptor_binding_partially_bound, v12.descriptor_binding_sampled_image_update_after_bind);
        take!(optional: v12.descriptor_binding_update_unused_while_pending);
        // Shadow samplers are written to descriptors, and a missing vertex attribute has a stride of zero.
        take!(portability: portability.mutable_comparison_samplers, portability.vertex_attribute_access_beyond_stride);
        missing
    }

    /// Whether these are the features of a device with `VK_KHR_portability_subset`.
    pub(crate) fn is_portability_subset(&self) -> bool {
        let subset = &self.portability;
        [subset.mutable_comparison_samplers, subset.vertex_attribute_access_beyond_stride].contains(&vk::TRUE)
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

    /// Links the structs into a chain, and returns its head, which has a copy of `core`. `portability` is in it only
    /// where one of the features that Scoria needs of it is on.
    pub fn chain(&mut self) -> vk::PhysicalDeviceFeatures2<'_> {
        [self.v11.p_next, self.v12.p_next, self.v13.p_next, self.portability.p_next] = [std::ptr::null_mut(); 4];
        let head = vk::PhysicalDeviceFeatures2::default().features(self.core);
        let head = if self.is_portability_subset() { head.push_next(&mut self.portability) } else { head };
        head.push_next(&mut self.v11).push_next(&mut self.v12).push_next(&mut self.v13)
    }
}

/// What a device that lacks parts of Vulkan does have of those parts. Any other device gives `None`.
pub(super) fn portability_features(
    instance: &Instance,
    physical: vk::PhysicalDevice,
) -> Result<Option<vk::PhysicalDevicePortabilitySubsetFeaturesKHR<'static>>> {
    // SAFETY: the handle came from this instance.
    let offered = unsafe { instance.enumerate_device_extension_properties(physical) }?;
    if offered_of(&[khr::portability_subset::NAME], &offered).is_empty() {
        return Ok(None);
    }
    let mut subset = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default();
    let mut query = vk::PhysicalDeviceFeatures2::default().push_next(&mut subset);
    // SAFETY: the device offers the struct's extension.
    unsafe { instance.get_physical_device_features2(physical, &mut query) };
    Ok(Some(subset))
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
        let Missing { required, optional, .. } = VulkanFeatures::default().enable(&offered);
        assert!(optional.contains(&"textureCompressionBC".into()));
        let named = |feature: &str| required.iter().any(|name| name == feature);
        assert!(named("multiDrawIndirect") && !named("robustBufferAccess") && !named("samplerAnisotropy"));
    }
}
