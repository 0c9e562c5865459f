// Draws a city with a deferred pipeline, in a window or into pictures. frame.cpp is the lesson; scene.cpp sets it up.
#include <iostream>

#include "assets.h"
#include "frame.h"
#include "frames.h"
#include "png.h"
#include "scene.h"
#include "screen.h"
#include "window.h"

namespace {

void print_statistics(const ScoriaStatistics &counts) {
    std::cout << "Last frame, for the sun, the reflection and the camera together:"
              << "\n  draw calls         " << counts.draw_calls << "\n  batches            " << counts.batches
              << "\n  indirect commands  " << counts.indirect_commands
              << "\n  set-pass calls     " << counts.set_pass_calls
              << "\n  render passes      " << counts.render_passes << "\n  barriers           " << counts.barriers
              << "\n  Vulkan calls       " << counts.vulkan_calls << "\n  upload bytes       " << counts.upload_bytes
              << "\n  GPU memory, MiB    " << (counts.memory_bytes >> 20) << std::endl;
}

void show_in_window(Pipeline &p, Scene &scene, const Options &options) {
    run_window(p.context, "Scoria deferred", options, {p.camera.eye, p.camera.focus}, [&](const Frame &frame) {
        p.camera.view = frame.view;
        p.camera.mirrored_view = multiply(frame.view, p.camera.mirror);
        scene.move_cars(frame.time);
        draw_frame(p, frame.time, frame.target.texture, {frame.target.width, frame.target.height});
        p.context.submit(); // Only now does anything reach the GPU.
    });
}

void save_last_frame(const Pipeline &p, Scene &scene, const Options &options) {
    scoria::TextureDesc desc(options.size.width, options.size.height, SCORIA_FORMAT_RGBA8_SRGB);
    desc.name = "picture";
    desc.target = true;
    const scoria::Texture target = p.context.create_texture(desc);

    std::map<std::string, scoria::Readback> pictures;
    run_frames(p.context, options, 3, [&](uint32_t frame, bool is_last) {
        const float time = float(frame) / 30;
        scene.move_cars(time);
        draw_frame(p, time, target, options.size);
        if (is_last) pictures = capture_pictures(p, target, options.size);
        p.context.submit();
    });
    for (const auto &[name, readback] : pictures) {
        save_png(*options.out / (name + ".png"), options.size, readback.read<char>());
    }
}

void run(const Options &options) {
    const city::File city = load_city();
    const scoria::Context context = scoria::create_context();
    Scene scene(context, city);
    Pipeline pipeline = {context, context.acquire_command_buffer("frame"), create_screen_material(context), city.camera,
                         city.sun};
    std::cout << "Device: " << context.device_name() << "\nObjects: " << city.objects.size() << " ("
              << city.cars.size() << " moving), " << city.meshes.size() << " meshes, " << city.materials.size()
              << " materials" << std::endl;

    warm_up(pipeline);
    if (options.out) save_last_frame(pipeline, scene, options);
    else show_in_window(pipeline, scene, options);
    print_statistics(context.statistics());
}

} // namespace

int main(int argc, char **argv) { return run_sample("deferred", argc, argv, run); }
