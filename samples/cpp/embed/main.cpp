// An engine with a Vulkan device of its own has Scoria fill two of its images, and then reads them in its own pass.
//
// This file is the lesson: all that passes between the two. engine/ is plain Vulkan, and knows nothing of Scoria.
#include <scoria.hpp>

#include <iostream>

#include "engine/exposure.h"
#include "frames.h"
#include "png.h"
#include "spiral.h"

namespace {

// Step 1: the engine creates its device as ever, but asks Scoria what to turn on. The answer also says whether a
// device fits at all.
void create_device(Engine &engine) {
    const ScoriaVulkanRequirements needs = scoria::vulkan_requirements();
    engine.create_instance(needs.api_version);

    std::string refusals;
    for (const VkPhysicalDevice candidate : engine.physical_devices()) {
        scoria::VulkanDevice question;
        question.instance = engine.instance;
        question.physical_device = candidate;
        const auto refusal = scoria::attempt([&] { question.enable_features(&engine.features.chain); });
        if (!refusal) return engine.create_device(candidate, needs.queue_flags);
        refusals += std::string("\n  ") + refusal->what();
    }
    throw std::runtime_error("no Vulkan device fits" + refusals);
}

// Step 2: a context adopts the device. It is told what was enabled, because Vulkan has no way to ask.
scoria::Context adopt(const Engine &engine) {
    scoria::VulkanDevice device;
    device.api_version = engine.api_version;
    device.instance = engine.instance;
    device.physical_device = engine.physical_device;
    device.device = engine.device;
    device.queue = engine.queue;
    device.queue_family = engine.queue_family;
    device.enabled_features = &engine.features.chain;
    scoria::ContextDesc desc;
    desc.host_device = &device;
    return scoria::create_context(desc);
}

// Step 3: the engine's images become targets. Each frame draws them afresh, and leaves them ready to be sampled.
// A capture shows their contents because their usage includes TRANSFER_SRC.
scoria::Texture import_target(scoria::ContextRef context, const char *name, const Image &image) {
    scoria::VulkanImage desc(image.handle, image.format, image.usage, image.size.width, image.size.height);
    desc.name = name;
    desc.entry_layout = VK_IMAGE_LAYOUT_UNDEFINED;
    desc.exit_layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    return context.import_texture(desc);
}

// Step 4: the two take turns, counted by one timeline semaphore. On a shared queue Scoria's barriers alone would do;
// with the semaphore, the engine's pass could move to another queue.
void draw_frames(Engine &engine, const Exposure &exposure, const Options &options, uint32_t frames) {
    const VkSemaphore turn = engine.create_timeline();
    const scoria::Context context = adopt(engine);
    const scoria::Texture color = import_target(context, "color", exposure.color);
    const scoria::Texture depth = import_target(context, "depth", exposure.depth);
    Spiral spiral(context);
    std::cout << "Device: " << context.device_name() << std::endl;

    run_frames(context, options, frames, [&](uint32_t number, bool) {
        const uint64_t frame = number - 1;
        spiral.draw(float(frame) / 30, color, depth, exposure.color.size);
        context.wait_semaphore(turn, 2 * frame);
        context.signal_semaphore(turn, 2 * frame + 1);
        context.submit();

        // A queue takes one thread at a time, and any thread of the engine's may be in a Scoria submit.
        const scoria::QueueLock lock = context.lock_queue();
        engine.submit(exposure.pass, turn, 2 * frame + 1, 2 * frame + 2);
    });
}

void run(const Options &options) {
    Engine engine;
    create_device(engine);
    const Exposure exposure(engine, options.size);
    const uint32_t frames = options.frames.value_or(4);
    draw_frames(engine, exposure, options, frames);

    // Step 5: the context has gone, and has destroyed only what it made. The device works on.
    const std::vector<char> picture = exposure.develop(engine, frames);
    if (options.out) save_png(*options.out / "embed.png", options.size, picture);
    else std::cout << "Drew " << frames << " frames; --out=DIR saves the picture\n";
}

} // namespace

int main(int argc, char **argv) { return run_sample("embed", argc, argv, run); }
