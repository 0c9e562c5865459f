// The least of an engine: a Vulkan device with one queue, which owns all that is created through it.
#pragma once

#include <vulkan/vulkan.h>

#include <functional>
#include <vector>

#include "cleanup.h"
#include "options.h"

// Throws unless the result is a success.
void vk_check(VkResult result, const char *action);

// A Vulkan struct of zeros, with its type set.
template <typename T> T vk_struct(VkStructureType type) {
    T value = {};
    value.sType = type;
    return value;
}

// The features of Vulkan 1.0 to 1.3, linked together. All start off.
struct Features {
    Features();
    Features(const Features &) = delete;

    VkPhysicalDeviceFeatures2 chain = {};
    VkPhysicalDeviceVulkan11Features v11 = {};
    VkPhysicalDeviceVulkan12Features v12 = {};
    VkPhysicalDeviceVulkan13Features v13 = {};
};

struct Image {
    VkImage handle;
    VkImageView view;
    VkFormat format;
    VkImageUsageFlags usage;
    Size size;
};

struct MappedBuffer {
    VkBuffer handle;
    void *data;
};

class Engine {
  public:
    ~Engine();

    void create_instance(uint32_t version);
    // Real GPUs come first.
    std::vector<VkPhysicalDevice> physical_devices() const;
    // Enables `features`, and takes a queue that can compute and has these flags too.
    void create_device(VkPhysicalDevice chosen, VkQueueFlags queue_flags);

    Image create_image(Size size, VkFormat format, VkImageUsageFlags usage);
    MappedBuffer create_download_buffer(VkDeviceSize size);
    VkSemaphore create_timeline();

    // Calls a vkCreate function, and has its partner called when the engine ends.
    template <typename Info, typename Handle, typename Destroy>
    Handle create(VkResult(VKAPI_PTR *make)(VkDevice, const Info *, const VkAllocationCallbacks *, Handle *),
                  const Info &info, Destroy destroy) {
        Handle handle;
        vk_check(make(device, &info, nullptr, &handle), "create an object");
        return own(handle, destroy);
    }

    template <typename Handle, typename Destroy> Handle own(Handle handle, Destroy destroy) {
        cleanup.add([owner = device, handle, destroy] { destroy(owner, handle, nullptr); });
        return handle;
    }

    // Gives a command buffer that may be submitted again and again.
    VkCommandBuffer record(const std::function<void(VkCommandBuffer)> &commands) const;
    // Runs it when the timeline has reached `wait`, and then sets that to `signal`.
    void submit(VkCommandBuffer cmd, VkSemaphore timeline, uint64_t wait, uint64_t signal) const;
    // Records, submits and waits.
    void run(const std::function<void(VkCommandBuffer)> &commands) const;

    Features features;
    uint32_t api_version = 0, queue_family = 0;
    VkInstance instance = nullptr;
    VkPhysicalDevice physical_device = nullptr;
    VkDevice device = nullptr;
    VkQueue queue = nullptr;

  private:
    VkDeviceMemory allocate(const VkMemoryRequirements &needs, VkMemoryPropertyFlags properties);

    VkCommandPool pool = VK_NULL_HANDLE;
    Cleanup cleanup;
};
