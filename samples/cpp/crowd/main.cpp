// Draws an animated crowd, in a window or into a picture. crowd.cpp is the lesson.
//
// The characters are eleven kinds that figures/ builds, or the one in a glTF file that the command line names.
#include <iostream>

#include "crowd.h"
#include "figures/figures.h"
#include "frame.h"
#include "frames.h"
#include "gltf/gltf.h"
#include "png.h"
#include "shaders.h"
#include "window.h"

namespace {

constexpr Orbit CAMERA = {{0, 5.5f, Crowd::RADIUS + 10}, {0, 0.6f, Crowd::RADIUS - 11}, 3, 300};

void draw_frame(const Pipeline &p, Crowd &crowd, float time, const Matrix &view, ScoriaTexture picture, Size size) {
    p.context.begin_frame(time); // Every clip plays by this clock.
    crowd.update(time);
    p.draw(view, picture, size);
}

void show_in_window(const Pipeline &p, Crowd &crowd, const Options &options) {
    run_window(p.context, "Scoria crowd", options, CAMERA, [&](const Frame &frame) {
        draw_frame(p, crowd, frame.time, frame.view, frame.target.texture, {frame.target.width, frame.target.height});
        p.context.submit();
    });
}

void save_last_frame(const Pipeline &p, Crowd &crowd, const Options &options) {
    scoria::TextureDesc desc(options.size.width, options.size.height, SCORIA_FORMAT_RGBA8_SRGB);
    desc.name = "picture";
    desc.target = true;
    const scoria::Texture target = p.context.create_texture(desc);

    scoria::Readback readback;
    run_frames(p.context, options, 2, [&](uint32_t frame, bool is_last) {
        draw_frame(p, crowd, float(frame) / 30, look_at(CAMERA.eye, CAMERA.focus), target, options.size);
        if (is_last) readback = p.context.request_readback(target);
        p.context.submit();
    });
    save_png(*options.out / "crowd.png", options.size, readback.read<char>());
}

void run(const Options &options) {
    const std::vector<Character> characters = options.file ? std::vector{load_gltf(*options.file)} : build_figures();
    const scoria::Context context = scoria::create_context();
    const Pipeline pipeline(context);
    Crowd crowd(context, create_character_shader(context), characters);
    std::cout << "Device: " << context.device_name() << "\nCharacters: " << Crowd::SIZE
              << "\nKinds: " << characters.size() << std::endl;

    if (options.out) save_last_frame(pipeline, crowd, options);
    else show_in_window(pipeline, crowd, options);

    const ScoriaStatistics counts = context.statistics();
    std::cout << "Last frame, for shadows, the backdrop, the characters and their outlines together:"
              << "\n  draw calls    " << counts.draw_calls << "\n  upload bytes  " << counts.upload_bytes << std::endl;
}

} // namespace

int main(int argc, char **argv) { return run_sample("crowd", argc, argv, run, Takes::OptionsAndFile); }
