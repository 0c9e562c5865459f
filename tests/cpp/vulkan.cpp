// Vulkan's own types pass in and out. One context plays the host, and another adopts its device.
#include <vulkan/vulkan.h>

#include "stage.h"

static Stage guest_of(const Stage &host) {
    const ScoriaVulkanDevice device = host.context.vulkan_device();
    scoria::ContextDesc desc = context_desc();
    desc.validation = false; // The host's layer sees the guest's calls too.
    desc.host_device = &device;
    return Stage(desc);
}

TEST(the_features_that_are_needed_get_turned_on) {
    CHECK(scoria::vulkan_requirements().api_version == VK_API_VERSION_1_3);
    scoria::VulkanDevice device;
    device.instance = s.context.vulkan_device().instance;
    device.physical_device = s.context.vulkan_device().physical_device;
    VkPhysicalDeviceVulkan11Features v11 = {};
    VkPhysicalDeviceVulkan12Features v12 = {};
    VkPhysicalDeviceVulkan13Features v13 = {};
    v11.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES;
    v12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
    v13.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES;
    v11.pNext = &v12;
    v12.pNext = &v13;
    VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v11, {}};
    device.enable_features(&features);
    CHECK(features.features.multiDrawIndirect && v12.timelineSemaphore && v13.dynamicRendering);
}

TEST(a_guest_draws_to_the_hosts_image_and_signals_its_semaphore) {
    const VkDevice device = static_cast<VkDevice>(s.context.vulkan_device().device);
    const VkSemaphoreTypeCreateInfo type = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                            VK_SEMAPHORE_TYPE_TIMELINE, 0};
    const VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type, 0};
    VkSemaphore drawn;
    CHECK(vkCreateSemaphore(device, &info, nullptr, &drawn) == VK_SUCCESS);
    const ScoriaVulkanImage image = s.color.export_image();
    s.color.set_layouts(VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, VK_IMAGE_LAYOUT_GENERAL);
    SAME_TEXT(s.draw(), "........");

    Stage guest = guest_of(s);
    scoria::VulkanImage shared(scoria::Native(image.image).as<VkImage>(), image.format, image.usage, CELLS, 1);
    shared.entry_layout = VK_IMAGE_LAYOUT_GENERAL;
    guest.color = guest.context.import_texture(shared);
    const scoria::Renderer renderer = guest.put(guest.green, 5);
    const scoria::Timeline timeline = s.context.vulkan_timeline();
    guest.context.wait_semaphore(timeline.semaphore, timeline.value);
    guest.context.signal_semaphore(drawn, 7);
    SAME_TEXT(guest.draw(), ".....G..");
    guest.context.release();

    s.context.wait_semaphore(drawn, 7);
    SAME_TEXT(s.picture_of(s.color), ".....G..");
    uint64_t value = 0;
    CHECK(vkGetSemaphoreCounterValue(device, drawn, &value) == VK_SUCCESS && value == 7);
    CHECK(s.context.vulkan_timeline().value > timeline.value);
    // Mesa 22 still touches a semaphore that a submit waited on just after that submit has signalled its end.
    CHECK(vkDeviceWaitIdle(device) == VK_SUCCESS);
    vkDestroySemaphore(device, drawn, nullptr);
}

TEST(the_queue_is_locked_for_as_long_as_its_lock_lives) {
    scoria::QueueLock lock = s.context.lock_queue();
    for (int twice = 0; twice < 2; twice++) FAILS(INVALID_ARGUMENT, "queue", CHECK(!s.context.lock_queue()));
    lock = {};
    CHECK(s.context.lock_queue());
}
