// Draws a city with a deferred pipeline, and saves the last frame. frame.cpp is the lesson; scene.cpp sets it up.
#include <cstdlib>
#include <iostream>

#include "assets.h"
#include "check.h"
#include "frame.h"
#include "png.h"
#include "scene.h"
#include "screen.h"

namespace {

void print_statistics(ScoriaContext context) {
    ScoriaStatistics counts;
    check(scoria_context_statistics(context, &counts, sizeof counts));
    std::cout << "Last frame, for the sun, the reflection and the camera together:"
              << "\n  draw calls         " << counts.draw_calls << "\n  batches            " << counts.batches
              << "\n  indirect commands  " << counts.indirect_commands
              << "\n  set-pass calls     " << counts.set_pass_calls
              << "\n  render passes      " << counts.render_passes << "\n  barriers           " << counts.barriers
              << "\n  Vulkan calls       " << counts.vulkan_calls << "\n  upload bytes       " << counts.upload_bytes
              << "\n  GPU memory, MiB    " << (counts.memory_bytes >> 20) << std::endl;
}

void run(ScoriaContext context, const Options &options) {
    const char *device;
    check(scoria_context_device_name(context, &device));
    const city::File city = load_city();
    const std::vector<ScoriaRenderer> renderers = upload_city(context, city);
    std::cout << "Device: " << device << "\nObjects: " << renderers.size() << " (" << city.cars.size() << " moving), "
              << city.meshes.size() << " meshes, " << city.materials.size() << " materials" << std::endl;

    Pipeline pipeline = {context, {}, create_screen_material(context), options.size, city.camera, city.sun};
    check(scoria_cmd_acquire(context, "frame", &pipeline.cmd));
    Pictures pictures;
    for (uint32_t frame = 1; frame <= options.frames; frame++) {
        const float time = float(frame) / 30;
        move_cars(city, renderers, time);
        pictures = draw_frame(pipeline, time, frame == options.frames);
    }
    print_statistics(context);

    for (const auto &[name, readback] : pictures) {
        const std::filesystem::path path = options.out / (name + ".png");
        save_png(readback, path);
        std::cout << "Wrote " << path.string() << '\n';
    }
}

} // namespace

int main(int argc, char **argv) {
    ScoriaContext context = {};
    try {
        const Options options = parse_options(argc, argv);
        std::filesystem::create_directories(options.out);
        check(scoria_context_create(nullptr, &context));
        run(context, options);
        check(scoria_context_destroy(context)); // This frees everything in it.
        return EXIT_SUCCESS;
    } catch (const std::exception &error) {
        std::cerr << "deferred: " << error.what() << '\n';
        if (context.id != 0) scoria_context_destroy(context);
        return EXIT_FAILURE;
    }
}
