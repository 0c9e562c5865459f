// For hosts with Vulkan objects of their own. This file does not include vulkan.h, and takes its types as they are.
#pragma once

#include "descriptors.hpp"
#include "handle.hpp"

namespace scoria {

/// A handle of Vulkan or of a window system, which scoria.h takes as 64 bits whether it is a pointer or an integer.
struct Native {
    Native(uint64_t handle) : bits(handle) {}
    template <typename T> Native(T *handle) : bits(reinterpret_cast<uintptr_t>(handle)) {}

    /// The way back: `Native(image.image).as<VkImage>()`.
    template <typename T> T as() const {
        if constexpr (std::is_pointer_v<T>) return reinterpret_cast<T>(static_cast<uintptr_t>(bits));
        else return static_cast<T>(bits);
    }

    uint64_t bits;
};

/// What the host's instance and device need, beside features.
inline ScoriaVulkanRequirements vulkan_requirements() {
    return detail::get_sized<ScoriaVulkanRequirements>(scoria_vulkan_requirements);
}

/// The host's device, for `ContextDesc::host_device`.
struct VulkanDevice : detail::Defaulted<ScoriaVulkanDevice, scoria_vulkan_device_init> {
    /// Turns on what Scoria wants of `physical_device` in a VkPhysicalDeviceFeatures2 chain, before vkCreateDevice.
    void enable_features(void *features) const { check(scoria_vulkan_enable_features(this, features)); }
};

/// The host's image, to import.
struct VulkanImage : detail::Defaulted<ScoriaVulkanImage, scoria_vulkan_image_init> {
    VulkanImage() = default;
    VulkanImage(Native vk_image, uint32_t vk_format, uint32_t vk_usage, uint32_t columns, uint32_t rows) {
        image = vk_image.bits;
        format = vk_format;
        usage = vk_usage;
        width = columns;
        height = rows;
    }
};

/// The timeline semaphore that every submit signals, and the value of the last one.
struct Timeline {
    Native semaphore;
    uint64_t value;
};

/// Keeps the context's queue for the thread that made it, which must also be the one to end it.
using QueueLock = Owner<Ref<ScoriaContext>, scoria_queue_unlock>;

} // namespace scoria
