// Plain Vulkan set-up, with one allocation for each image or buffer.
#include "engine.h"

#include <algorithm>
#include <stdexcept>
#include <string>

void vk_check(VkResult result, const char *action) {
    if (result >= VK_SUCCESS) return;
    throw std::runtime_error(std::string("cannot ") + action + ": VkResult " + std::to_string(result));
}

Features::Features() {
    chain.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    v11.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES;
    v12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
    v13.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES;
    chain.pNext = &v11;
    v11.pNext = &v12;
    v12.pNext = &v13;
}

Engine::~Engine() {
    if (device) vkDeviceWaitIdle(device);
}

void Engine::create_instance(uint32_t version) {
    auto application = vk_struct<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
    application.apiVersion = api_version = version;
    auto info = vk_struct<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
    info.pApplicationInfo = &application;
    vk_check(vkCreateInstance(&info, nullptr, &instance), "create a Vulkan instance");
    cleanup.add([this] { vkDestroyInstance(instance, nullptr); });
}

std::vector<VkPhysicalDevice> Engine::physical_devices() const {
    uint32_t count = 0;
    vk_check(vkEnumeratePhysicalDevices(instance, &count, nullptr), "count the devices");
    std::vector<VkPhysicalDevice> devices(count);
    vk_check(vkEnumeratePhysicalDevices(instance, &count, devices.data()), "list the devices");
    std::stable_partition(devices.begin(), devices.end(), [](VkPhysicalDevice candidate) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(candidate, &properties);
        return properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
    });
    return devices;
}

void Engine::create_device(VkPhysicalDevice chosen, VkQueueFlags queue_flags) {
    physical_device = chosen;
    queue_flags |= VK_QUEUE_COMPUTE_BIT;
    uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(chosen, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(chosen, &count, families.data());
    while (queue_family < count && (families[queue_family].queueFlags & queue_flags) != queue_flags) queue_family++;
    if (queue_family == count) throw std::runtime_error("the device has no queue that fits");

    const float priority = 1;
    const VkDeviceQueueCreateInfo queues = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, queue_family, 1,
                                            &priority};
    features.v12.timelineSemaphore = true;
    auto info = vk_struct<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
    info.pNext = &features.chain;
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &queues;
    vk_check(vkCreateDevice(chosen, &info, nullptr, &device), "create the device");
    cleanup.add([this] { vkDestroyDevice(device, nullptr); });
    vkGetDeviceQueue(device, queue_family, 0, &queue);
    pool = create(vkCreateCommandPool, {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, queue_family},
                  vkDestroyCommandPool);
}

VkDeviceMemory Engine::allocate(const VkMemoryRequirements &needs, VkMemoryPropertyFlags properties) {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(physical_device, &memory);
    for (uint32_t type = 0; type < memory.memoryTypeCount; type++) {
        if ((needs.memoryTypeBits >> type & 1) && (memory.memoryTypes[type].propertyFlags & properties) == properties) {
            return create(vkAllocateMemory, {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type},
                          vkFreeMemory);
        }
    }
    throw std::runtime_error("the device has no memory that fits");
}

Image Engine::create_image(Size size, VkFormat format, VkImageUsageFlags usage) {
    auto info = vk_struct<VkImageCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO);
    info.imageType = VK_IMAGE_TYPE_2D;
    info.format = format;
    info.extent = {size.width, size.height, 1};
    info.mipLevels = info.arrayLayers = 1;
    info.samples = VK_SAMPLE_COUNT_1_BIT;
    info.usage = usage;
    const VkImage image = create(vkCreateImage, info, vkDestroyImage);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, image, &needs);
    vk_check(vkBindImageMemory(device, image, allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0), "bind memory");

    const VkImageAspectFlags aspect =
        usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    auto view = vk_struct<VkImageViewCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO);
    view.image = image;
    view.viewType = VK_IMAGE_VIEW_TYPE_2D;
    view.format = format;
    view.subresourceRange = {aspect, 0, 1, 0, 1};
    return {image, create(vkCreateImageView, view, vkDestroyImageView), format, usage, size};
}

MappedBuffer Engine::create_download_buffer(VkDeviceSize size) {
    auto info = vk_struct<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
    info.size = size;
    info.usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    MappedBuffer buffer = {create(vkCreateBuffer, info, vkDestroyBuffer), nullptr};
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer.handle, &needs);
    const auto memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    vk_check(vkBindBufferMemory(device, buffer.handle, memory, 0), "bind memory");
    vk_check(vkMapMemory(device, memory, 0, size, 0, &buffer.data), "map memory");
    return buffer;
}

VkSemaphore Engine::create_timeline() {
    const VkSemaphoreTypeCreateInfo type = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                            VK_SEMAPHORE_TYPE_TIMELINE, 0};
    return create(vkCreateSemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type, 0}, vkDestroySemaphore);
}

VkCommandBuffer Engine::record(const std::function<void(VkCommandBuffer)> &commands) const {
    const VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                              VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                            VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, nullptr};
    VkCommandBuffer cmd;
    vk_check(vkAllocateCommandBuffers(device, &info, &cmd), "allocate a command buffer");
    vk_check(vkBeginCommandBuffer(cmd, &begin), "begin a command buffer");
    commands(cmd);
    vk_check(vkEndCommandBuffer(cmd), "end a command buffer");
    return cmd;
}

void Engine::submit(VkCommandBuffer cmd, VkSemaphore timeline, uint64_t wait, uint64_t signal) const {
    const VkTimelineSemaphoreSubmitInfo values = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, 1, &wait,
                                                  1, &signal};
    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, &values, 1, &timeline, &stages, 1, &cmd, 1, &timeline};
    vk_check(vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE), "submit");
}

void Engine::run(const std::function<void(VkCommandBuffer)> &commands) const {
    const VkCommandBuffer cmd = record(commands);
    const VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 0, nullptr, nullptr, 1, &cmd, 0, nullptr};
    vk_check(vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE), "submit");
    vk_check(vkQueueWaitIdle(queue), "wait for the queue");
}
