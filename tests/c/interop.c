// Windows and the host's own Vulkan, as far as they go without vulkan.h. Another context plays the host.
#include <sched.h>

#include "stage.h"

enum { LAYOUT_UNDEFINED = 0, LAYOUT_SHADER_READ_ONLY = 5, API_VERSION_1_3 = 1 << 22 | 3 << 12 };

static ScoriaContext adopt(const Stage *s) {
    ScoriaVulkanDevice device;
    ScoriaContextDesc desc = scoria_context_desc();
    ScoriaContext guest;
    OK(scoria_context_vulkan_device(s->context, &device, sizeof device));
    desc.host_device = &device;
    OK(scoria_context_create(&desc, &guest));
    return guest;
}

static void the_version_and_the_requirements_can_be_asked_for(Stage *s) {
    ScoriaVulkanRequirements needs;
    CHECK(scoria_version() == SCORIA_VERSION);
    OK(scoria_vulkan_requirements(&needs, sizeof needs));
    CHECK(needs.api_version == API_VERSION_1_3 && needs.queue_flags == 3 && needs.window_device_extension_count == 1);
    SAME_TEXT(needs.window_instance_extensions[0], "VK_KHR_surface");
    SAME_TEXT(needs.window_instance_extensions[needs.window_instance_extension_count - 1], "VK_EXT_metal_surface");
    SAME_TEXT(needs.window_device_extensions[0], "VK_KHR_swapchain");

    uint64_t timeline, before, after;
    OK(scoria_context_vulkan_timeline(s->context, &timeline, &before));
    OK(scoria_submit(s->context));
    OK(scoria_context_vulkan_timeline(s->context, &timeline, &after));
    CHECK(after == before + 1);
    FAILS(INVALID_ARGUMENT, "own timeline", scoria_signal_semaphore(s->context, timeline, after + 1));
}

static void a_guest_reads_what_its_host_drew_after_waiting_for_it(Stage *s) {
    ScoriaVulkanImage image;
    ScoriaTexture imported;
    ScoriaReadback readback;
    uint64_t timeline, drawn;
    uint32_t texels[CELLS];
    const ScoriaContext guest = adopt(s);
    put(s, s->green, 1);
    OK(scoria_texture_export(s->color, &image, sizeof image));
    CHECK(image.width == CELLS && image.entry_layout == LAYOUT_SHADER_READ_ONLY);
    DRAWS(s, ".G......");

    OK(scoria_texture_import(guest, &image, &imported));
    OK(scoria_context_vulkan_timeline(s->context, &timeline, &drawn));
    OK(scoria_wait_semaphore(guest, timeline, drawn));
    OK(scoria_request_texture_readback(guest, imported, 0, 0, &readback));
    OK(scoria_submit(guest));
    OK(scoria_readback_read(readback, texels, sizeof texels));
    CHECK(texels[1] == GREEN && texels[0] != GREEN);

    FAILS(INVALID_ARGUMENT, "exit layout", scoria_texture_set_layouts(imported, LAYOUT_UNDEFINED, LAYOUT_UNDEFINED));
    OK(scoria_texture_set_layouts(imported, LAYOUT_UNDEFINED, LAYOUT_SHADER_READ_ONLY));
    OK(scoria_request_texture_readback(guest, imported, 0, 0, &readback));
    FAILS(INVALID_COMMAND, "UNDEFINED", scoria_submit(guest));
    OK(scoria_context_destroy(guest));
    DRAWS(s, ".G......");
}

static void a_host_device_that_is_not_filled_in_is_refused(Stage *s) {
    ScoriaVulkanDevice device = scoria_vulkan_device(), whole;
    ScoriaContextDesc desc = scoria_context_desc();
    ScoriaContext guest;
    desc.host_device = &device;
    OK(scoria_context_vulkan_device(s->context, &whole, sizeof whole));
    FAILS(INVALID_ARGUMENT, "enabled_features is null", scoria_context_create(&desc, &guest));
    device.enabled_features = whole.enabled_features;
    FAILS(INVALID_ARGUMENT, "host's device|is null", scoria_context_create(&desc, &guest));
    FAILS(INVALID_ARGUMENT, "features is null", scoria_vulkan_enable_features(&whole, NULL));
    const ScoriaVulkanImage image = scoria_vulkan_image();
    FAILS(INVALID_ARGUMENT, "image is null", scoria_texture_import(s->context, &image, &(ScoriaTexture){0}));
}

static void *unlock_elsewhere(void *context) {
    FAILS(INVALID_ARGUMENT, "has not locked", scoria_queue_unlock(*(ScoriaContext *)context));
    return NULL;
}

static void *destroy_elsewhere(void *context) {
    OK(scoria_context_destroy(*(ScoriaContext *)context));
    return NULL;
}

static void the_queues_lock_cannot_be_made_to_hang(Stage *s) {
    pthread_t other;
    FAILS(INVALID_ARGUMENT, "has not locked", scoria_queue_unlock(s->context));
    OK(scoria_queue_lock(s->context));
    FAILS(INVALID_ARGUMENT, "already", scoria_queue_lock(s->context));
    CHECK(!pthread_create(&other, NULL, unlock_elsewhere, &s->context) && !pthread_join(other, NULL));
    DRAWS(s, "........");
    OK(scoria_queue_unlock(s->context));

    ScoriaContext guest = adopt(s);
    OK(scoria_queue_lock(guest));
    OK(scoria_context_destroy(guest));

    // Destroying waits for the holder, whose calls still work.
    guest = adopt(s);
    OK(scoria_queue_lock(guest));
    CHECK(!pthread_create(&other, NULL, destroy_elsewhere, &guest));
    for (int i = 0; i < 100; i++, sched_yield()) OK(scoria_submit(guest));
    OK(scoria_queue_unlock(guest));
    CHECK(!pthread_join(other, NULL));
    FAILS(INVALID_HANDLE, "destroyed", scoria_queue_lock(guest));
}

static void a_window_without_its_handles_is_refused(Stage *s) {
    ScoriaWindowDesc desc = scoria_window_desc();
    ScoriaWindow window;
    FAILS(INVALID_ARGUMENT, "window is null", scoria_window_create(s->context, &desc, &window));
    desc.window = 1ull << 40;
    FAILS(INVALID_ARGUMENT, "display is null|Win32", scoria_window_create(s->context, &desc, &window));
    desc.display = &desc;
    desc.name = "main";
    FAILS(UNSUPPORTED, "main|VK_KHR_win32_surface", scoria_window_create(s->context, &desc, &window));
    desc.system = SCORIA_WINDOW_SYSTEM_METAL;
    FAILS(UNSUPPORTED, "VK_EXT_metal_surface", scoria_window_create(s->context, &desc, &window));
    desc.system = SCORIA_WINDOW_SYSTEM_XCB;
    FAILS(INVALID_ARGUMENT, "no X11 window", scoria_window_create(s->context, &desc, &window));
    desc.system = 99;
    FAILS(INVALID_ARGUMENT, "system|99", scoria_window_create(s->context, &desc, &window));
    FAILS(INVALID_HANDLE, "window handle is null", scoria_window_present(window));
    FAILS(INVALID_HANDLE, "not a window", scoria_window_destroy((ScoriaWindow){s->color.id}));
}

int main(void) {
    RUN(the_version_and_the_requirements_can_be_asked_for);
    RUN(a_guest_reads_what_its_host_drew_after_waiting_for_it);
    RUN(a_host_device_that_is_not_filled_in_is_refused);
    RUN(the_queues_lock_cannot_be_made_to_hang);
    RUN(a_window_without_its_handles_is_refused);
    return summary();
}
