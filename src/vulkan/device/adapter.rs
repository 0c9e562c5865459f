//! Picks a physical device, and reads what it can do.

use ash::vk;

use super::VulkanDevice;
use super::convert::plain_format;
use super::features::{Missing, VulkanFeatures, portability_features};
use super::instance::Instance;
use crate::base::{
    ARENA_VERTICES, Format, FormatSupport, Limits, MAX_BINDLESS_TEXTURES, MAX_COLOR_TARGETS, MAX_SHADER_BUFFERS,
    MAX_SHADER_STORAGE_TEXTURES, MAX_SHADER_TEXTURES, Result, Status, ensure, fail, instance,
};
use crate::shader::ShaderSupport;
use crate::vulkan::memory::our_usage;

/// The storage buffers that a cull binds, which is the most of any kernel.
pub(crate) const CULL_BUFFERS: u32 = 13;
/// The greatest index that a draw may have without `fullDrawIndexUint32`.
const LEAST_INDEX_LIMIT: u32 = (1 << 24) - 1;

/// A device that fits, and the figures that we work within on it.
pub(crate) struct Adapter {
    pub physical: vk::PhysicalDevice,
    pub queue_family: u32,
    pub(super) features: VulkanFeatures,
    /// The optional ones that it lacks.
    pub(super) lacks: Vec<String>,
    pub name: String,
    pub limits: Limits,
    pub uniform_alignment: usize,
    pub draws_per_call: u32,
    pub groups_per_axis: u32,
    pub anisotropy: f32,
    pub largest_buffer: u64,
    pub(super) depth_stencil: vk::Format,
    /// NVIDIA's driver has Xlib call it when a display closes, even after it has been unloaded.
    pub hooks_xlib: bool,
    /// Lavapipe limits every later indirect draw of a command buffer by the last count that the GPU gave.
    pub keeps_draw_count: bool,
    /// MoltenVK translates shaders and commands to Metal.
    pub is_moltenvk: bool,
    /// Host memory is made to behave as if it were not coherent, and as if none of it were the device's own.
    pub strict: bool,
    subgroup_stages: vk::ShaderStageFlags,
    /// By `Format`.
    support: Vec<FormatSupport>,
}

impl Adapter {
    /// The best device that fits, among those whose name contains `wanted`.
    pub(super) fn select(instance: &Instance, wanted: &str, strict: bool) -> Result<Self> {
        let mut reasons = Vec::new();
        for (physical, properties) in ranked_devices(instance)? {
            let name = properties.device_name_as_c_str().unwrap_or_default().to_string_lossy();
            if !name.to_lowercase().contains(&wanted.to_lowercase()) {
                reasons.push(format!("{name:?} does not have {wanted:?} in its name"));
                continue;
            }
            match Self::examine(instance, physical, None, strict) {
                Err(reason) if reason.status() == Status::Unsupported => reasons.push(reason.message().to_owned()),
                adapter => return adapter,
            }
        }
        if reasons.is_empty() {
            fail!(Unsupported, "no Vulkan device was found; install a driver for Vulkan 1.3");
        }
        fail!(Unsupported, "no Vulkan device fits: {}", reasons.join("; "))
    }

    /// Checks one device. `created` is the queue family and the features of a logical device that the host has made.
    pub(super) fn examine(
        instance: &Instance,
        physical: vk::PhysicalDevice,
        created: Option<(u32, &VulkanFeatures)>,
        strict: bool,
    ) -> Result<Self> {
        // SAFETY: the handle came from this instance.
        let properties = unsafe { instance.get_physical_device_properties(physical) };
        let name = properties.device_name_as_c_str().unwrap_or_default().to_string_lossy();
        let (minor, limits) = (vk::api_version_minor(properties.api_version), &properties.limits);
        ensure!(
            properties.api_version >= vk::API_VERSION_1_3,
            Unsupported,
            "{name:?} lacks Vulkan 1.3 (it has 1.{minor})"
        );

        let (mut offered, mut v13) = (VulkanFeatures::default(), vk::PhysicalDeviceVulkan13Properties::default());
        let (mut query, mut v11) = (offered.chain(), vk::PhysicalDeviceVulkan11Properties::default());
        let mut v12 = vk::PhysicalDeviceVulkan12Properties::default();
        // SAFETY: the device has Vulkan 1.3, so it knows every struct in the chain.
        let families = unsafe {
            instance.get_physical_device_features2(physical, &mut query);
            instance.get_physical_device_properties2(
                physical,
                &mut vk::PhysicalDeviceProperties2::default()
                    .push_next(&mut v11)
                    .push_next(&mut v12)
                    .push_next(&mut v13),
            );
            instance.get_physical_device_queue_family_properties(physical)
        };
        offered.core = query.features;
        let subset = portability_features(instance, physical)?;
        offered.portability = subset.unwrap_or_default();
        let mut features = VulkanFeatures::default();
        let Missing { required: mut missing, optional, portability } =
            features.enable(created.map_or(&offered, |(_, enabled)| enabled));
        missing.extend(portability.into_iter().filter(|_| subset.is_some()));

        let family = (0..).zip(families).find_map(|(index, family)| {
            let fits = family.queue_flags.contains(VulkanDevice::QUEUE_FLAGS);
            (fits && created.is_none_or(|(given, _)| given == index)).then_some(index)
        });
        missing.extend(family.is_none().then(|| "a graphics and compute queue".into()));
        let buffers = limits.max_per_stage_descriptor_storage_buffers;
        missing.extend((buffers < CULL_BUFFERS).then(|| format!("{CULL_BUFFERS} storage buffers in a stage")));
        let Some(queue_family) = family.filter(|_| missing.is_empty()) else {
            let verb = if created.is_some() { "was created without" } else { "lacks" };
            fail!(Unsupported, "{name:?} {verb} {}", missing.join(", "));
        };

        let needs = vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT | vk::FormatFeatureFlags::SAMPLED_IMAGE;
        let depth_stencil =
            choose_depth_stencil(|format| format_features(instance, physical, format).contains(needs), strict);
        let support = (0..Format::COUNT as u32).map(|number| {
            format_support(instance, physical, plain_format(bytemuck::checked::cast(number)).unwrap_or(depth_stencil))
        });
        let cap = |limit: u32, least: u32| if strict { least } else { limit };
        let largest_buffer = v13.max_buffer_size.min(v11.max_memory_allocation_size);
        Ok(Self {
            physical,
            queue_family,
            features,
            lacks: optional,
            name: name.into(),
            limits: our_limits(
                limits,
                &features,
                largest_buffer,
                if features.allow_bindless() && !strict { heap_size(&v12) } else { 0 },
            ),
            uniform_alignment: cap(limits.min_uniform_buffer_offset_alignment.max(16) as u32, 256) as usize,
            draws_per_call: cap(limits.max_draw_indirect_count, 65_535),
            groups_per_axis: cap(limits.max_compute_work_group_count[0], 65_535),
            anisotropy: if features.core.sampler_anisotropy == vk::TRUE { limits.max_sampler_anisotropy } else { 1.0 },
            largest_buffer,
            depth_stencil,
            hooks_xlib: v12.driver_id == vk::DriverId::NVIDIA_PROPRIETARY,
            keeps_draw_count: v12.driver_id == vk::DriverId::MESA_LLVMPIPE,
            is_moltenvk: v12.driver_id == vk::DriverId::MOLTENVK,
            strict,
            subgroup_stages: v11.subgroup_supported_stages,
            support: support.collect::<Result<_>>()?,
        })
    }

    pub fn support(&self, format: Format) -> FormatSupport {
        self.support[format as usize]
    }

    pub fn shader_support(&self) -> ShaderSupport {
        ShaderSupport {
            limits: self.limits,
            draw_parameters: self.features.v11.shader_draw_parameters == vk::TRUE,
            vertex_subgroups: self.subgroup_stages.contains(vk::ShaderStageFlags::VERTEX),
            fragment_subgroups: self.subgroup_stages.contains(vk::ShaderStageFlags::FRAGMENT),
        }
    }

    pub fn format(&self, format: Format) -> vk::Format {
        plain_format(format).unwrap_or(self.depth_stencil)
    }

    /// The most commands in a draw whose count the GPU gives.
    pub fn counted_limit(&self) -> usize {
        // For such a draw MoltenVK ends the render pass, and encodes the most commands that it could have.
        let can_count = self.features.v12.draw_indirect_count == vk::TRUE && !self.strict && !self.is_moltenvk;
        // The results of a sort take less than 64 bytes for each.
        if can_count { self.draws_per_call.min(self.limits.buffer_size / 64) as usize } else { 0 }
    }

    pub fn can_count_fragments(&self) -> bool {
        self.features.core.pipeline_statistics_query == vk::TRUE
    }
}

/// The best kind first.
pub(super) fn ranked_devices(instance: &Instance) -> Result<Vec<(vk::PhysicalDevice, vk::PhysicalDeviceProperties)>> {
    // SAFETY: these queries need only a live instance, and the handles that it returned.
    let mut devices: Vec<_> = unsafe {
        let devices = match instance.enumerate_physical_devices() {
            // The loader says so where no driver has a device.
            Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
            devices => devices?,
        };
        devices.into_iter().map(|device| (device, instance.get_physical_device_properties(device))).collect()
    };
    use vk::PhysicalDeviceType as Type;
    let preference = [Type::DISCRETE_GPU, Type::INTEGRATED_GPU, Type::VIRTUAL_GPU, Type::OTHER, Type::CPU];
    devices.sort_by_key(|(_, properties)| preference.iter().position(|&kind| kind == properties.device_type));
    Ok(devices)
}

/// Vulkan guarantees one of the two. Reverse-Z wants the float one; strict mode wants the fallback exercised.
fn choose_depth_stencil(is_supported: impl Fn(vk::Format) -> bool, strict: bool) -> vk::Format {
    let (float, fixed) = (vk::Format::D32_SFLOAT_S8_UINT, vk::Format::D24_UNORM_S8_UINT);
    let (first, second) = if strict { (fixed, float) } else { (float, fixed) };
    if is_supported(first) { first } else { second }
}

fn format_features(instance: &Instance, physical: vk::PhysicalDevice, format: vk::Format) -> vk::FormatFeatureFlags {
    // SAFETY: the handle came from this instance.
    unsafe { instance.get_physical_device_format_properties(physical, format) }.optimal_tiling_features
}

pub(super) fn format_support(
    instance: &Instance,
    physical: vk::PhysicalDevice,
    format: vk::Format,
) -> Result<FormatSupport> {
    use vk::FormatFeatureFlags as Flags;
    let flags = format_features(instance, physical, format);
    let (ty, tiling) = (vk::ImageType::TYPE_2D, vk::ImageTiling::OPTIMAL);
    let usage = our_usage(true, flags.contains(Flags::DEPTH_STENCIL_ATTACHMENT), false);
    let target = flags.intersects(Flags::COLOR_ATTACHMENT | Flags::DEPTH_STENCIL_ATTACHMENT);
    // SAFETY: the handle came from this instance.
    let as_target = target.then(|| unsafe {
        instance.get_physical_device_image_format_properties(physical, format, ty, tiling, usage, Default::default())
    });
    let samples = match as_target {
        None | Some(Err(vk::Result::ERROR_FORMAT_NOT_SUPPORTED)) => 1,
        Some(allowed) => allowed?.sample_counts.as_raw(),
    };
    Ok(FormatSupport {
        sample: flags.contains(Flags::SAMPLED_IMAGE),
        filter: flags.contains(Flags::SAMPLED_IMAGE_FILTER_LINEAR),
        target,
        blend: flags.contains(Flags::COLOR_ATTACHMENT_BLEND),
        blit_from: flags.contains(Flags::BLIT_SRC),
        blit_to: flags.contains(Flags::BLIT_DST),
        storage: flags.contains(Flags::STORAGE_IMAGE),
        samples,
        native: format.as_raw(),
    })
}

/// Each of these limits also counts what a draw binds beside the heap.
fn heap_size(limits: &vk::PhysicalDeviceVulkan12Properties) -> u32 {
    // SwiftShader walks every descriptor of a bound set for each draw, written or not.
    let most = if limits.driver_id == vk::DriverId::GOOGLE_SWIFTSHADER { 4096 } else { MAX_BINDLESS_TEXTURES };
    let limits = [
        limits.max_per_stage_descriptor_update_after_bind_samplers,
        limits.max_per_stage_descriptor_update_after_bind_sampled_images,
        limits.max_per_stage_update_after_bind_resources,
        limits.max_descriptor_set_update_after_bind_samplers,
        limits.max_descriptor_set_update_after_bind_sampled_images,
    ];
    limits.map(|limit| limit.saturating_sub(4 * MAX_SHADER_TEXTURES)).into_iter().fold(most, u32::min)
}

fn our_limits(
    limits: &vk::PhysicalDeviceLimits,
    features: &VulkanFeatures,
    largest_buffer: u64,
    bindless_textures: u32,
) -> Limits {
    let buffer_size = limits.max_storage_buffer_range.min(1 << 30);
    let textures = limits.max_per_stage_descriptor_sampled_images.min(limits.max_per_stage_descriptor_samplers);
    let target_size = limits.max_framebuffer_width.min(limits.max_framebuffer_height);
    let [across, down, _] = limits.max_compute_work_group_size;
    let has_full_indices = features.core.full_draw_index_uint32 == vk::TRUE;
    let greatest_index = if has_full_indices { limits.max_draw_indexed_index_value } else { LEAST_INDEX_LIMIT };
    Limits {
        // A logged move, the largest record that a renderer has, fits in 64 bytes. The last slot marks a free member.
        renderers: (buffer_size / 64).min(instance::OBJECT_MASK),
        color_targets: limits.max_color_attachments.min(MAX_COLOR_TARGETS as u32),
        mesh_vertices: greatest_index.saturating_add(1).min(ARENA_VERTICES),
        texture_size: limits.max_image_dimension2_d.min(target_size),
        cube_size: limits.max_image_dimension_cube.min(target_size),
        texture_bytes: largest_buffer.try_into().unwrap_or(u32::MAX),
        samplers: limits.max_sampler_allocation_count,
        texture_layers: limits.max_image_array_layers,
        buffer_size,
        // The first 16 bytes stand for no record.
        object_bytes: (buffer_size / 16 - 1) * 16,
        // The built-in outputs take two, and the library's own patches one.
        shader_varyings: limits.max_vertex_output_components.min(limits.max_fragment_input_components) / 4 - 3,
        shader_textures: textures.min(MAX_SHADER_TEXTURES),
        // Three are the scene's.
        shader_buffers: (limits.max_per_stage_descriptor_storage_buffers - 3).min(MAX_SHADER_BUFFERS),
        shader_storage_textures: limits.max_per_stage_descriptor_storage_images.min(MAX_SHADER_STORAGE_TEXTURES),
        workgroup_threads: limits.max_compute_work_group_invocations.min(across).min(down),
        workgroups: limits.max_compute_work_group_count.into_iter().fold(u32::MAX, u32::min),
        bindless_textures,
        ..Limits::of_any_device()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_with_one_depth_stencil_format_gets_that_one() {
        for only in [vk::Format::D32_SFLOAT_S8_UINT, vk::Format::D24_UNORM_S8_UINT] {
            assert_eq!([false, true].map(|strict| choose_depth_stencil(|format| format == only, strict)), [only; 2]);
        }
    }
}
