// One compute pipeline with one descriptor set, recorded once.
#include "exposure.h"

#include <cmath>

namespace {

const uint32_t CODE[] =
#include "exposure.comp.inc"
    ;

constexpr VkImageSubresourceRange WHOLE = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
constexpr VkDescriptorType SAMPLED = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
constexpr VkDescriptorType STORAGE = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
constexpr VkDescriptorSetLayoutBinding BINDINGS[] = {{0, SAMPLED, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr},
                                                     {1, SAMPLED, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr},
                                                     {2, STORAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr}};

// Orders all earlier work on the film before all later work, and leaves it in GENERAL.
void film_barrier(VkCommandBuffer cmd, const Image &film, VkImageLayout from = VK_IMAGE_LAYOUT_GENERAL) {
    auto barrier = vk_struct<VkImageMemoryBarrier>(VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER);
    barrier.srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT;
    barrier.dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    barrier.oldLayout = from;
    barrier.newLayout = VK_IMAGE_LAYOUT_GENERAL;
    barrier.image = film.handle;
    barrier.subresourceRange = WHOLE;
    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
    vkCmdPipelineBarrier(cmd, stages, stages, 0, 0, nullptr, 0, nullptr, 1, &barrier);
}

VkDescriptorSet create_set(Engine &engine, VkDescriptorSetLayout layout, const Exposure &exposure) {
    const VkDescriptorPoolSize sizes[] = {{SAMPLED, 2}, {STORAGE, 1}};
    const VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 2, sizes};
    const VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                              engine.create(vkCreateDescriptorPool, pool, vkDestroyDescriptorPool), 1,
                                              &layout};
    VkDescriptorSet set;
    vk_check(vkAllocateDescriptorSets(engine.device, &info, &set), "allocate a descriptor set");

    const auto nearest = vk_struct<VkSamplerCreateInfo>(VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO);
    const VkSampler sampler = engine.create(vkCreateSampler, nearest, vkDestroySampler);
    const VkDescriptorImageInfo images[] = {{sampler, exposure.color.view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL},
                                            {sampler, exposure.depth.view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL},
                                            {VK_NULL_HANDLE, exposure.film.view, VK_IMAGE_LAYOUT_GENERAL}};
    for (const VkDescriptorSetLayoutBinding &binding : BINDINGS) {
        auto write = vk_struct<VkWriteDescriptorSet>(VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET);
        write.dstSet = set;
        write.dstBinding = binding.binding;
        write.descriptorCount = 1;
        write.descriptorType = binding.descriptorType;
        write.pImageInfo = &images[binding.binding];
        vkUpdateDescriptorSets(engine.device, 1, &write, 0, nullptr);
    }
    return set;
}

VkPipeline create_pipeline(Engine &engine, VkPipelineLayout layout) {
    const VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, sizeof CODE, CODE};
    auto info = vk_struct<VkComputePipelineCreateInfo>(VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
    info.stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
    info.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
    info.stage.module = engine.create(vkCreateShaderModule, code, vkDestroyShaderModule);
    info.stage.pName = "main";
    info.layout = layout;
    VkPipeline pipeline;
    vk_check(vkCreateComputePipelines(engine.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline), "make a pipeline");
    return engine.own(pipeline, vkDestroyPipeline);
}

char to_srgb(float linear) {
    const float encoded = linear < 0.0031308f ? linear * 12.92f : 1.055f * std::pow(linear, 1 / 2.4f) - 0.055f;
    return char(std::lround(encoded * 255));
}

} // namespace

Exposure::Exposure(Engine &engine, Size size) {
    constexpr VkImageUsageFlags READ = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    constexpr VkImageUsageFlags COPY = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    color = engine.create_image(size, VK_FORMAT_R8G8B8A8_SRGB, READ | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    depth = engine.create_image(size, VK_FORMAT_D32_SFLOAT, READ | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    film = engine.create_image(size, VK_FORMAT_R32G32B32A32_SFLOAT, COPY | VK_IMAGE_USAGE_STORAGE_BIT);
    engine.run([&](VkCommandBuffer cmd) {
        const VkClearColorValue black = {};
        film_barrier(cmd, film, VK_IMAGE_LAYOUT_UNDEFINED);
        vkCmdClearColorImage(cmd, film.handle, VK_IMAGE_LAYOUT_GENERAL, &black, 1, &WHOLE);
    });

    const VkDescriptorSetLayout set_layout = engine.create(
        vkCreateDescriptorSetLayout, {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 3, BINDINGS},
        vkDestroyDescriptorSetLayout);
    const VkPipelineLayout layout = engine.create(
        vkCreatePipelineLayout, {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout, 0, nullptr},
        vkDestroyPipelineLayout);
    const VkDescriptorSet set = create_set(engine, set_layout, *this);
    const VkPipeline pipeline = create_pipeline(engine, layout);
    pass = engine.record([&](VkCommandBuffer cmd) {
        film_barrier(cmd, film);
        vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        vkCmdBindDescriptorSets(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, nullptr);
        vkCmdDispatch(cmd, (size.width + 7) / 8, (size.height + 7) / 8, 1);
    });
}

std::vector<char> Exposure::develop(Engine &engine, uint32_t frames) const {
    std::vector<char> picture(size_t(film.size.width) * film.size.height * 4);
    const MappedBuffer sums = engine.create_download_buffer(picture.size() * sizeof(float));
    engine.run([&](VkCommandBuffer cmd) {
        VkBufferImageCopy region = {};
        region.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
        region.imageExtent = {film.size.width, film.size.height, 1};
        const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                         VK_ACCESS_HOST_READ_BIT};
        film_barrier(cmd, film);
        vkCmdCopyImageToBuffer(cmd, film.handle, VK_IMAGE_LAYOUT_GENERAL, sums.handle, 1, &region);
        vkCmdPipelineBarrier(cmd, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                             nullptr, 0, nullptr);
    });
    for (size_t at = 0; at < picture.size(); at++) picture[at] = to_srgb(static_cast<float *>(sums.data)[at] / frames);
    return picture;
}
