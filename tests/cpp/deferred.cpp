// The deferred pipeline: assets, cameras and lights by their pixels, and features by those and by their lifetimes.
#include <scoria_deferred.hpp>

#include <functional>
#include <stdexcept>

#include "stage.h"

namespace {

static_assert(!std::is_copy_constructible_v<scoria::DeferredPipeline> && sizeof(scoria::DeferredPipeline) == 8);

// Without post-processing, colours come out as they went in.
scoria::Camera strip_camera(const Stage &s) {
    scoria::Camera camera(strip_view(), s.color);
    camera.post_processing = false;
    camera.shadows = false;
    return camera;
}

std::string render(const Stage &s, scoria::DeferredPipelineRef pipeline) {
    pipeline.render(strip_camera(s));
    return s.picture_of(s.color);
}

struct Pass : scoria::RenderPass {
    using RenderPass::RenderPass;
    void execute(const scoria::PassContext &frame) override { on_execute(frame); }

    // Draws the stage's paints, which the pipeline itself does not.
    std::function<void(const scoria::PassContext &)> on_execute = [](const scoria::PassContext &frame) {
        frame.context.draw_renderers(frame.results, {"Paint"});
    };
};

struct Feature : scoria::RendererFeature {
    Feature(scoria::ContextRef context, int &counter) : held(context.acquire_command_buffer("held")), ended(counter) {}
    ~Feature() override { ended++; }
    void add_render_passes(const scoria::PassQueue &queue) override { on_add(queue); }

    Pass pass;
    std::function<void(const scoria::PassQueue &)> on_add = [this](const auto &queue) { queue.enqueue(pass); };
    scoria::CommandBuffer held;
    int &ended;
};

} // namespace

TEST(each_kind_of_light_reaches_its_cells) {
    const scoria::Material chalk = s.context.standard_shader().create_material("chalk");
    chalk.set_keyword("_FLAT_NORMALS_ON", true);
    const scoria::Renderer wall = s.context.create_renderer({s.new_quad(6), chalk, in_cell(0)});
    const scoria::DeferredPipeline pipeline = scoria::create_deferred_pipeline(s.context);

    scoria::Environment environment;
    environment.set_sun({0, 0, 1}, {0, 0, 0});
    environment.set_ambient_color({0, 0, 0});
    pipeline.set_environment(environment);
    const scoria::Light lights[] = {scoria::Light::point({1.5f, 0.5f, 0}, {50, 0, 0}, 0.9f),
                                    scoria::Light::spot({4.5f, 0.5f, 0}, {0, 0, 1}, {0, 50, 0}, 9, 0.2f, 0.4f),
                                    scoria::Light::directional({0, 0, 1}, {0, 0, 50})};
    pipeline.set_lights({lights, 2});
    CHECK(pipeline.warm_up(strip_camera(s)) > 0);
    SAME_TEXT(render(s, pipeline), ".R..G...");
    pipeline.set_lights(lights);
    SAME_TEXT(render(s, pipeline), "BMBBCB..");

    environment.set_sun({0, 0, 1}, {50, 0, 0});
    environment.set_ambient_color({0, 50, 0});
    pipeline.set_environment(environment);
    pipeline.set_lights({lights, 0});
    SAME_TEXT(render(s, pipeline), "YYYYYY..");

    const std::vector<uint32_t> faces(6, RED | GREEN);
    scoria::TextureDesc cube(1, 1, SCORIA_FORMAT_RGBA8);
    cube.kind = SCORIA_TEXTURE_KIND_CUBE;
    cube.set_data(faces);
    pipeline.set_sky(s.context.create_texture(cube));
    environment.set_sky_tint({0, 50, 50});
    pipeline.set_environment(environment);
    SAME_TEXT(render(s, pipeline), "YYYYYYGG");
}

TEST(assets_come_from_structs_and_from_toml_and_cameras_keep_their_views) {
    const scoria::Renderer renderers[] = {s.put(s.red, 0), s.put(s.green, 1), s.put(s.green, 2)};
    renderers[1].set_layer(1);
    scoria::BuiltInFeature paints(SCORIA_FEATURE_TYPE_RENDER_OBJECTS, "Paints", 1 << 0);
    paints.set_pass_tags({"Paint"});
    scoria::PipelineAsset asset;
    asset.set_features(paints);
    const scoria::DeferredPipeline pipeline = scoria::create_deferred_pipeline(s.context, asset);
    SAME_TEXT(render(s, pipeline), "R.G.....");

    paints.set_override_material("Ink", "Paint");
    pipeline.set_material("Ink", s.blue);
    pipeline.set_asset(asset);
    SAME_TEXT(render(s, pipeline), "B.B.....");
    paints.set_depth(SCORIA_DEPTH_TEST_EQUAL, false);
    pipeline.set_asset(asset);
    SAME_TEXT(render(s, pipeline), "........");

    asset.set_shadow_splits({0.5f, 0.25f, 0.75f});
    FAILS(INVALID_ARGUMENT, "[0.5, 0.25, 0.75]", pipeline.set_asset(asset));
    asset.shadow_cascades = 2;
    pipeline.set_asset(asset);

    pipeline.load_asset("good.toml", std::string("[[feature]]\ntype = 'render_objects'\npasses = ['Paint']\n"));
    FAILS(INVALID_ARGUMENT, "bad.toml:2", pipeline.load_asset("bad.toml", std::string("\npre_y = true\n")));
    FAILS(INVALID_ARGUMENT, "17 pass tags do not fit in 16", paints.set_pass_tags(std::vector<scoria::Id>(17)));
    SAME_TEXT(render(s, pipeline), "RGG.....");

    scoria::Camera camera = strip_camera(s);
    std::vector<scoria::Camera> halves(2);
    const Matrix four_cells = {0.5f, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, -1, -1, 0, 1};
    for (const int half : {0, 1}) {
        camera.set_view(scoria::View(in_cell(float(half), 0), four_cells));
        camera.viewport = {4 * half, 0, 4, 1};
        camera.set_background({0, 0, float(half), 1});
        halves[half] = camera;
    }
    pipeline.render(std::vector(halves));
    SAME_TEXT(s.picture_of(s.color), "RGG.BRGG");
}

TEST(passes_run_by_event_and_offset_and_hand_targets_on) {
    int ended = 0;
    const scoria::Renderer renderer = s.put(s.red, 2);
    const scoria::Material negative = s.new_screen(NEGATIVE_FRAG);
    const scoria::DeferredPipeline pipeline = scoria::create_deferred_pipeline(s.context);
    Feature &feature = *pipeline.add_feature("Both", std::make_unique<Feature>(s.context, ended));
    SAME_TEXT(render(s, pipeline), "..R.....");

    Pass mask("Mask", SCORIA_RENDER_PASS_EVENT_AFTER_SKYBOX, -1), show("Show", SCORIA_RENDER_PASS_EVENT_AFTER_SKYBOX);
    mask.set_targets({"_Mask"}, "_CameraDepth");
    mask.set_clear(SCORIA_CLEAR_COLOR, {0, 1, 0, 1});
    show.set_inputs({"_Mask"});
    scoria::TextureRef handed;
    show.on_execute = [&](const scoria::PassContext &frame) {
        CHECK(frame.width == CELLS && frame.height == 1 && frame.camera_index == 0 && frame.context == s.context);
        CHECK(frame.depth == s.context.temporary("_CameraDepth"));
        CHECK(frame.gbuffer[2] == s.context.temporary("_GBuffer2"));
        s.cmd.blit(handed, frame.color, negative, "Screen");
        s.flush();
    };
    feature.on_add = [&](const scoria::PassQueue &queue) {
        CHECK(queue.camera.target.texture.id == s.color.id);
        handed = queue.create_temporary("_Mask", scoria::TemporaryDesc::scaled(1, SCORIA_FORMAT_RGBA8));
        queue.enqueue(show);
        queue.enqueue(mask);
    };
    SAME_TEXT(render(s, pipeline), "MMCMMMMM");

    mask.offset = 0;
    FAILS(INVALID_ARGUMENT, "before pass \"Mask\" draws it", pipeline.render(strip_camera(s)));
    pipeline.set_feature_enabled("Both", false);
    pipeline.add_feature("Editor", std::make_unique<Feature>(s.context, ended), 1 << SCORIA_CAMERA_TYPE_EDITOR);
    SAME_TEXT(render(s, pipeline), "........");
}

TEST(a_feature_that_fails_or_throws_loses_only_its_frame) {
    int ended = 0;
    const scoria::Renderer renderer = s.put(s.red, 2);
    const scoria::DeferredPipeline pipeline = scoria::create_deferred_pipeline(s.context);
    Feature &feature = *pipeline.add_feature("Faulty", std::make_unique<Feature>(s.context, ended));
    SAME_TEXT(render(s, pipeline), "..R.....");

    renderer.set_transform(in_cell(5));
    const auto paint = std::exchange(feature.pass.on_execute, [&](const scoria::PassContext &) {
        s.red.set_float("_Color", 1);
    });
    FAILS(INVALID_ARGUMENT, "_Color", pipeline.render(strip_camera(s)));
#ifdef __cpp_exceptions
    const auto thrown_by = [](const auto &call) -> std::string {
        try {
            call();
        } catch (const scoria::Error &error) {
            return error.status() == SCORIA_STATUS_INVALID_ARGUMENT ? "an error" : error.what();
        } catch (const std::out_of_range &error) {
            return error.what();
        } catch (int number) {
            return std::to_string(number);
        }
        return "nothing";
    };
    SAME_TEXT(thrown_by([&] { pipeline.render(strip_camera(s)); }), "an error");
    feature.pass.on_execute = [&](const scoria::PassContext &frame) {
        paint(frame);
        throw std::out_of_range("mid-pass");
    };
    SAME_TEXT(thrown_by([&] { pipeline.render(strip_camera(s)); }), "mid-pass");
    const auto enqueue = std::exchange(feature.on_add, [](const scoria::PassQueue &) { throw 7; });
    SAME_TEXT(thrown_by([&] { pipeline.warm_up(strip_camera(s)); }), "7");
    feature.on_add = enqueue;
#endif
    SAME_TEXT(s.picture_of(s.color), "..R.....");
    feature.pass.on_execute = paint;
    SAME_TEXT(render(s, pipeline), ".....R..");
}

TEST(a_feature_is_destroyed_once_however_it_ends) {
    int ended = 0;
    scoria::DeferredPipeline pipeline = scoria::create_deferred_pipeline(s.context);
    const auto add = [&](scoria::Id name) {
        return pipeline.add_feature(name, std::make_unique<Feature>(s.context, ended));
    };
    CHECK(add("First") && add("Second") && ended == 0);
    FAILS(INVALID_ARGUMENT, "already has", CHECK(!add("First")));
    FAILS(INVALID_ARGUMENT, "null", pipeline.add_feature("Null", std::unique_ptr<Feature>()));
    CHECK(ended == 1);
    pipeline.remove_feature("First");
    CHECK(ended == 2);

    scoria::DeferredPipeline moved = std::move(pipeline);
    CHECK(!pipeline && ended == 2);
    moved = {};
    CHECK(ended == 3);

    pipeline = scoria::create_deferred_pipeline(s.context);
    add("Last");
    s.context.release();
    CHECK(ended == 4);
    pipeline.release();
    CHECK(ended == 4);
}
