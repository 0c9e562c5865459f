// Shows the ready deferred pipeline and its renderer features, in a window or in pictures.
//
// samples/features/pipeline.toml has the built-in features, and is reloaded when it is saved; the command line may name
// another asset. pulse.h is a feature in C++.
#include <iostream>

#include "asset_file.h"
#include "frames.h"
#include "png.h"
#include "pulse.h"
#include "scene.h"
#include "window.h"

namespace {

constexpr Orbit CAMERA = {{0.6f, 3, 10.5f}, {0, 1.3f, 0}, 3, 40};

// What `scoria shader build` makes of samples/features/pulse.toml.
const uint8_t PULSE_BUNDLE[] =
#include "pulse.bundle.inc"
    ;

scoria::Camera player_camera(const Matrix &view, ScoriaTexture target, Size size) {
    return {{view, perspective(0.75f, float(size.width) / float(size.height), 0.1f, 200)}, target};
}

// It looks straight down, into a corner of the target. It is no game camera, so some features pass it by.
scoria::Camera minimap_camera(ScoriaTexture target, Size size) {
    const uint32_t side = std::max(std::min(size.width, size.height) / 4, 1u), margin = side / 10;
    const Matrix from_above = from_axes({1, 0, 0}, {0, 0, 1}, {0, -1, 0}, {0, 0, -10});
    scoria::Camera camera({from_above, orthographic(14, 14, 20)}, target);
    camera.order = 1;
    camera.viewport = {int32_t(size.width - side - margin), int32_t(margin), side, side};
    camera.camera_type = SCORIA_CAMERA_TYPE_PREVIEW;
    camera.layer_mask = 1 << SCENERY | 1 << GUARD | 1 << TREASURE;
    camera.shadows = false;
    return camera;
}

struct Game {
    explicit Game(const Options &options)
        : asset(pipeline, options.file.value_or(SHARED_FOLDER "/pipeline.toml")), scene(context, pipeline) {
        pulse = pipeline.add_feature("Pulse", std::make_unique<PulseFeature>(context, PULSE_BUNDLE),
                                     1 << SCORIA_CAMERA_TYPE_GAME);
    }

    void draw(float time, const Matrix &view, ScoriaTexture target, Size size) const {
        context.begin_frame(time);
        scene.update(time, view);
        pulse->time = time;
        pipeline.render({player_camera(view, target, size), minimap_camera(target, size)});
    }

    const scoria::Context context = scoria::create_context();
    const scoria::DeferredPipeline pipeline = scoria::create_deferred_pipeline(context);
    AssetFile asset;
    Scene scene;
    PulseFeature *pulse; // The pipeline owns it.
};

void show_in_window(Game &game, const Options &options) {
    run_window(game.context, "Scoria features", options, CAMERA, [&](const Frame &frame) {
        game.asset.refresh();
        game.draw(frame.time, frame.view, frame.target.texture, {frame.target.width, frame.target.height});
    });
}

void save_pictures(const Game &game, const Options &options) {
    scoria::TextureDesc desc(options.size.width, options.size.height, SCORIA_FORMAT_RGBA8_SRGB);
    desc.name = "picture";
    desc.target = true;
    const scoria::Texture target = game.context.create_texture(desc);
    const auto save = [&](const char *name) {
        const scoria::Readback readback = game.context.request_readback(target);
        game.context.submit();
        save_png(*options.out / name, options.size, readback.read<char>());
    };

    // At this time, that of frame 2, the wall hides part of the guard, and the pulse has passed the four balls.
    constexpr float START = 1.28f;
    const Matrix view = look_at(CAMERA.eye, CAMERA.focus);
    run_frames(game.context, options, 2, [&](uint32_t frame, bool) {
        game.draw(START + (float(frame) - 2) / 30, view, target, options.size);
    });
    save("features.png");

    scoria::Camera inspector = player_camera(view, target, options.size);
    inspector.debug_view = SCORIA_DEBUG_VIEW_SHADING_MODEL;
    game.pipeline.render(inspector);
    save("shading_models.png");
}

void run(const Options &options) {
    Game game(options);
    std::cout << "Device: " << game.context.device_name() << std::endl;
    if (options.out) save_pictures(game, options);
    else show_in_window(game, options);
}

} // namespace

int main(int argc, char **argv) { return run_sample("features", argc, argv, run, Takes::OptionsAndFile); }
