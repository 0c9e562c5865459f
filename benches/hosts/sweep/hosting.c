// What is shared with the host's own Vulkan: windows, images and semaphores.
#include "stage.h"

enum { LAYOUT_COLOR_ATTACHMENT = 2 };

static ScoriaVulkanDevice vulkan_device(void) {
    ScoriaVulkanDevice device;
    check(scoria_context_vulkan_device(stage.context, &device, sizeof device));
    return device;
}

static ScoriaWindow create_window(uint64_t surface, uint32_t size) {
    ScoriaWindow window;
    ScoriaWindowDesc desc = scoria_window_desc();
    desc.system = SCORIA_WINDOW_SYSTEM_VULKAN;
    desc.window = surface;
    desc.width = desc.height = size;
    check(scoria_window_create(stage.context, &desc, &window));
    return window;
}

static void draw_to(ScoriaWindow window) {
    ScoriaBackBuffer back_buffer;
    check(scoria_window_back_buffer(window, &back_buffer));
    check(scoria_cmd_blit(stage.cmd, stage.gbuffer[0], back_buffer.texture, 0));
}

// A window makes its swapchain when it first presents, and again after each change.
void sweep_windows(void) {
    void *const instance = vulkan_device().instance;
    ScoriaWindow *all = array_of(sizeof *all);
    uint64_t *surfaces = array_of(sizeof *surfaces);
    FOR_SOME(input.count, surfaces[at] = input.vulkan.create_surface(instance));
    EACH("create", all[at] = create_window(surfaces[at], input.sizes[at]));
    EACH("acquire", draw_to(all[at]));
    EACH("present", check(scoria_window_present(all[at])));
    EACH("acquire-again", draw_to(all[at]));
    EACH("present-again", check(scoria_window_present(all[at])));
    ONE("present-one", check(scoria_window_present(all[at])));
    EACH("resize", check(scoria_window_resize(all[at], 65 - input.sizes[at], 32)); draw_to(all[at]));
    EACH("present-resized", check(scoria_window_present(all[at])));
    EACH("set-vsync", check(scoria_window_set_vsync(all[at], 0)); check(scoria_window_present(all[at])));
    EACH("destroy", check(scoria_window_destroy(all[at])));
    FOR_SOME(input.count, input.vulkan.destroy_surface(instance, surfaces[at]));
}

// The calls that only tell of the library and the context.
static void ask(void) {
    ScoriaVulkanRequirements requirements;
    ScoriaLimits limits;
    uint64_t semaphore, value;
    const char *text;
    scoria_version();
    vulkan_device();
    check(scoria_vulkan_requirements(&requirements, sizeof requirements));
    check(scoria_context_limits(stage.context, &limits, sizeof limits));
    check(scoria_context_device_name(stage.context, &text));
    check(scoria_context_next_message(stage.context, &text));
    check(scoria_context_vulkan_timeline(stage.context, &semaphore, &value));
}

static void clear(ScoriaTexture target) {
    check(scoria_cmd_set_targets(stage.cmd, &target, 1, NULL));
    check(scoria_cmd_clear(stage.cmd, SCORIA_CLEAR_COLOR, NULL, 0, 0));
}

// Has another context make images for the stage to import.
static void lend_images(ScoriaContext lender, ScoriaVulkanImage *images) {
    ScoriaTexture texture;
    ScoriaTextureDesc desc = scoria_texture_desc();
    desc.target = 1;
    FOR_SOME(input.count, desc.width = desc.height = input.sizes[at];
             check(scoria_texture_create(lender, &desc, &texture));
             check(scoria_texture_export(texture, &images[at], sizeof *images)));
    check(scoria_submit(lender));
}

// Its things are images, and then semaphores.
void sweep_sharing(void) {
    const ScoriaVulkanDevice device = vulkan_device();
    ScoriaTexture *textures = array_of(sizeof *textures);
    ScoriaVulkanImage *images = array_of(sizeof *images);
    uint64_t *semaphores = array_of(sizeof *semaphores);
    ScoriaContextDesc desc = scoria_context_desc();
    ScoriaContext lender;
    desc.host_device = &device;
    FOR_SOME(input.count, textures[at] = create_target(input.sizes[at], SCORIA_FORMAT_RGBA8));
    time_frame();
    EACH("ask", ask());
    EACH("lock-queue", check(scoria_queue_lock(stage.context)); check(scoria_queue_unlock(stage.context)));
    EACH("export", check(scoria_texture_export(textures[at], &images[at], sizeof *images)));
    EACH("use-exported", clear(textures[at]));
    ONE("use-one", clear(textures[at]));
    EACH("set-layouts",
         check(scoria_texture_set_layouts(textures[at], images[at].exit_layout, LAYOUT_COLOR_ATTACHMENT)));
    EACH("release-exported", check(scoria_texture_release(textures[at])));

    ONE("enable-features", check(scoria_vulkan_enable_features(&device, input.vulkan.features)));
    ONE("adopt-device", check(scoria_context_create(&desc, &lender)));
    lend_images(lender, images);
    EACH("import", check(scoria_texture_import(stage.context, &images[at], &textures[at])));
    EACH("use-imported", clear(textures[at]));
    EACH("release-imported", check(scoria_texture_release(textures[at])));
    check(scoria_context_destroy(lender));

    FOR_SOME(input.count, semaphores[at] = input.vulkan.create_timeline(device.instance, device.device));
    EACH("signal", check(scoria_signal_semaphore(stage.context, semaphores[at], 1)));
    EACH("wait", check(scoria_wait_semaphore(stage.context, semaphores[at], 1)));
    FOR_SOME(input.count, input.vulkan.destroy_timeline(device.instance, device.device, semaphores[at]));
}
