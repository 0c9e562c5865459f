// scoria_deferred.h, and three core calls that it builds on: what they do, and that bad input spoils no later frame.
//
// The tests share one stage, whose one renderer is red and in cell 1. The pipeline has no pass for its shader, so it
// shows only where a feature draws it.
#include <math.h>
#include <scoria_deferred.h>

#include "stage.h"

#define PAINTED ".R......"
#define EMPTY "........"
#define RENDERS(stage, expected) SAME_TEXT((OK(render(stage)), picture_of(stage, (stage)->color)), expected)
// Runs a test with a pipeline of its own, which has the painter, and requires a right frame after it.
#define RUN_WITH_PIPELINE(stage, test) run_with_pipeline(stage, test, #test)

// Makes one change to a good struct, which `call` then refuses. `call` names the struct `bad`.
#define REFUSES(Type, good, change, status, causes, call)                                                              \
    do {                                                                                                               \
        Type bad = good;                                                                                               \
        bad.change;                                                                                                    \
        FAILS(status, causes, call);                                                                                   \
    } while (0)

typedef ScoriaStatus (*Hook)(const ScoriaPassContext *frame);

// A feature that draws the paints. A hook that is set runs first, and can fail the callback.
typedef struct Painter {
    Stage *stage;
    ScoriaRenderPass pass;
    Hook on_add, on_execute;
    int added, executed, disposed;
} Painter;

static Painter painter;
static ScoriaDeferredPipeline pipeline;

static ScoriaStatus add_passes(void *user, const ScoriaPassContext *frame) {
    Painter *self = user;
    const ScoriaStatus status = self->on_add ? self->on_add(frame) : SCORIA_STATUS_OK;
    self->added++;
    return status ? status : scoria_deferred_enqueue_pass(frame->pipeline, &self->pass);
}

static ScoriaStatus execute(void *user, size_t key, const ScoriaPassContext *frame) {
    Painter *self = user;
    const ScoriaStatus status = self->on_execute ? self->on_execute(frame) : SCORIA_STATUS_OK;
    CHECK(key == self->pass.key);
    self->executed++;
    return status ? status : draw_paint(self->stage, frame->results, NULL);
}

static void dispose(void *user) {
    ((Painter *)user)->disposed++;
}

static ScoriaRendererFeature feature_of(Painter *self) {
    ScoriaRendererFeature feature = scoria_renderer_feature();
    feature.name = ID(Painter);
    feature.user = self;
    feature.add_passes = add_passes;
    feature.execute = execute;
    feature.dispose = dispose;
    return feature;
}

static ScoriaDeferredPipeline new_pipeline(Stage *s, Painter *self) {
    const ScoriaRendererFeature feature = feature_of(self);
    ScoriaDeferredPipeline created;
    *self = (Painter){.stage = s, .pass = scoria_render_pass()};
    self->pass.key = 42;
    OK(scoria_deferred_create(s->context, NULL, &created));
    OK(scoria_deferred_add_feature(created, &feature));
    return created;
}

// Without post-processing, colours come out as they went in.
static ScoriaCamera strip_camera(Stage *s) {
    static ScoriaView view;
    ScoriaCamera camera = scoria_camera();
    view = strip_view();
    camera.view = &view;
    camera.target.texture = s->color;
    camera.post_processing = camera.shadows = false;
    return camera;
}

static ScoriaStatus render(Stage *s) {
    const ScoriaCamera camera = strip_camera(s);
    return scoria_deferred_render(pipeline, &camera, 1, 0);
}

static ScoriaStatus set_feature(const ScoriaBuiltInFeature *feature) {
    ScoriaPipelineAsset asset = scoria_pipeline_asset();
    asset.features = feature;
    asset.feature_count = 1;
    return scoria_deferred_set_asset(pipeline, &asset);
}

static ScoriaStatus load(const char *toml) {
    return scoria_deferred_load_asset(pipeline, "test.toml", toml, strlen(toml));
}

// Descriptors

static void bad_assets_leave_the_former_one(Stage *s) {
    ScoriaBuiltInFeature ink = scoria_built_in_feature(), outline = ink, highlight = ink;
    ScoriaDeferredPipeline out;
    ink.event = SCORIA_RENDER_PASS_EVENT_AFTER_POST_PROCESSING;
    ink.override_material = ID(Ink);
    ink.pass_tags[0] = ID(Paint);
    outline.feature_type = SCORIA_FEATURE_TYPE_OUTLINE;
    highlight.feature_type = SCORIA_FEATURE_TYPE_OCCLUSION_HIGHLIGHT;
    OK(set_feature(&ink));
    FAILS(INVALID_ARGUMENT, "material|Ink", render(s));
    OK(scoria_deferred_set_material(pipeline, ID(Ink), s->blue));

#define BAD_ASSET(change, status, causes)                                                                              \
    REFUSES(ScoriaPipelineAsset, scoria_pipeline_asset(), change, status, causes,                                      \
            scoria_deferred_set_asset(pipeline, &bad));                                                                \
    REFUSES(ScoriaPipelineAsset, scoria_pipeline_asset(), change, status, causes,                                      \
            scoria_deferred_create(s->context, &bad, &out))
    BAD_ASSET(size = 7, INVALID_ARGUMENT, "size of 7");
    BAD_ASSET(batching_mode = 99, INVALID_ARGUMENT, "batching_mode");
    BAD_ASSET(gbuffer_layout = 2, INVALID_ARGUMENT, "gbuffer_layout");
    BAD_ASSET(tone_mapping = 3, INVALID_ARGUMENT, "tone_mapping");
    BAD_ASSET(shadow_size = UINT32_MAX, INVALID_ARGUMENT, "shadow_size");
    BAD_ASSET(shadow_cascades = 5, INVALID_ARGUMENT, "shadow_cascades");
    BAD_ASSET(shadow_distance = INFINITY, INVALID_ARGUMENT, "shadow_distance");
    BAD_ASSET(shadow_splits[0] = 0.5f, INVALID_ARGUMENT, "shadow_splits|3 shares");
    BAD_ASSET(shadow_depth_bias = 0, INVALID_ARGUMENT, "shadow_depth_bias");
    BAD_ASSET(shadow_normal_bias = NAN, INVALID_ARGUMENT, "shadow_normal_bias");
    BAD_ASSET(shadow_softness = 9, INVALID_ARGUMENT, "shadow_softness");
    BAD_ASSET(render_scale = NAN, INVALID_ARGUMENT, "render_scale|NaN");
    BAD_ASSET(bloom_intensity = -1, INVALID_ARGUMENT, "bloom_intensity");
    BAD_ASSET(feature_count = UINT32_MAX, LIMIT_EXCEEDED, "1024");

#define BAD_FEATURE(good, change, causes)                                                                              \
    REFUSES(ScoriaBuiltInFeature, good, change, INVALID_ARGUMENT, causes, set_feature(&bad))
    BAD_FEATURE(ink, size = 0, "feature 0|size of 0");
    BAD_FEATURE(ink, feature_type = 3, "feature 0|feature_type");
    BAD_FEATURE(ink, event = 14, "event");
    BAD_FEATURE(ink, event = SCORIA_RENDER_PASS_EVENT_AFTER_SHADOWS, "event");
    BAD_FEATURE(ink, queue = 2, "queue");
    BAD_FEATURE(ink, depth_test = 99, "depth_test");
    BAD_FEATURE(ink, stencil.back.test = 99, "stencil");
    BAD_FEATURE(ink, pass_tags[1] = UINT32_MAX, "feature 0|4294967295");
    BAD_FEATURE(ink, field_of_view = NAN, "field_of_view");
    BAD_FEATURE(ink, camera_offset[2] = INFINITY, "camera_offset");
    BAD_FEATURE(ink, name = ID(Painter), "already has|Painter");
    BAD_FEATURE(outline, downsample = 3, "downsample");
    BAD_FEATURE(outline, width = NAN, "width");
    BAD_FEATURE(highlight, color[3] = 2, "color");
    BAD_FEATURE(highlight, bias = -1, "bias");

    FAILS(INVALID_ARGUMENT, "test.toml:2|pre_y", load("pre_z = true\npre_y = true\n"));
    FAILS(INVALID_ARGUMENT, "test.toml:3|render_scale", load("\r\n\r\nrender_scale = nan\r\n"));
    FAILS(INVALID_ARGUMENT, "test.toml", load("\xFF\xFE["));
    FAILS(INVALID_ARGUMENT, "memory", scoria_deferred_load_asset(pipeline, "huge", "", SIZE_MAX));
    RENDERS(s, ".B......");
    OK(load(""));
}

static void bad_cameras_are_refused(Stage *s) {
    ScoriaCamera pair[] = {strip_camera(s), strip_camera(s)};
    ScoriaView flat = strip_view(), vague = strip_view();
    flat.projection[0] = 0;
    vague.view[12] = NAN;

#define BAD_CAMERA(change, status, causes)                                                                             \
    REFUSES(ScoriaCamera, pair[0], change, status, causes, scoria_deferred_render(pipeline, &bad, 1, 0));              \
    RENDERS(s, PAINTED)
    BAD_CAMERA(size = 3, INVALID_ARGUMENT, "camera 0|size of 3");
    BAD_CAMERA(view = NULL, INVALID_ARGUMENT, "camera 0|null");
    BAD_CAMERA(view = &flat, INVALID_ARGUMENT, "camera 0|inver");
    BAD_CAMERA(view = &vague, INVALID_ARGUMENT, "camera 0|NaN");
    BAD_CAMERA(camera_type = 4, INVALID_ARGUMENT, "camera_type");
    BAD_CAMERA(debug_view = 9, INVALID_ARGUMENT, "debug_view");
    BAD_CAMERA(exposure = NAN, INVALID_ARGUMENT, "exposure");
    BAD_CAMERA(background[1] = INFINITY, INVALID_ARGUMENT, "background");
    BAD_CAMERA(viewport.width = 4, INVALID_ARGUMENT, "viewport");
    BAD_CAMERA(viewport = ((ScoriaRect){0, 0, UINT32_MAX, UINT32_MAX}), LIMIT_EXCEEDED, "limit");
    BAD_CAMERA(target.texture.id = 0, INVALID_HANDLE, "camera 0|null");
    BAD_CAMERA(target.texture = s->depth, INVALID_COMMAND, "depth");
    BAD_CAMERA(target.mip = 40, INVALID_COMMAND, "mip");

    FAILS(LIMIT_EXCEEDED, "256", scoria_deferred_render(pipeline, pair, SIZE_MAX, 0));
    FAILS(INVALID_ARGUMENT, "stride", scoria_deferred_render(pipeline, pair, 2, 8));
    pair[0].layer_mask = 0;
    pair[1].exposure = -1;
    FAILS(INVALID_ARGUMENT, "camera 1|exposure", scoria_deferred_render(pipeline, pair, 2, 0));
    SAME_TEXT(picture_of(s, s->color), PAINTED);
}

static void bad_lights_leave_the_former_ones(Stage *s) {
    ScoriaEnvironment night = scoria_environment();
    ScoriaLight spot = scoria_light();
    ScoriaShader standard;
    OK(scoria_shader_create_standard(s->context, &standard));
    const ScoriaMaterial chalk = new_material(standard, "chalk");
    const ScoriaRenderer wall = put(s, chalk, 4);
    OK(scoria_material_set_keyword(chalk, ID(_FLAT_NORMALS_ON), true));
    memset(night.sun_color, 0, sizeof night.sun_color);
    memcpy(night.ambient_color, FLOATS(0, 0, 50), sizeof night.ambient_color);
    spot.light_type = SCORIA_LIGHT_TYPE_SPOT;
    memcpy(spot.position, FLOATS(4.5f, 0.5f, 0), sizeof spot.position);
    memcpy(spot.direction, FLOATS(0, 0, 1), sizeof spot.direction);
    memcpy(spot.color, FLOATS(0, 50, 0), sizeof spot.color);
    OK(scoria_deferred_set_environment(pipeline, &night));
    OK(scoria_deferred_set_lights(pipeline, &spot, 1, 0));

#define BAD_LIGHT(change, causes)                                                                                      \
    REFUSES(ScoriaLight, spot, change, INVALID_ARGUMENT, "light 0|" causes,                                            \
            scoria_deferred_set_lights(pipeline, &bad, 1, 0))
    BAD_LIGHT(size = 11, "size of 11");
    BAD_LIGHT(light_type = 3, "light_type");
    BAD_LIGHT(position[0] = NAN, "position");
    BAD_LIGHT(direction[2] = 0, "direction");
    BAD_LIGHT(color[0] = -1, "colo");
    BAD_LIGHT(range = 0, "range");
    BAD_LIGHT(inner_angle = 1, "angles");
    BAD_LIGHT(outer_angle = NAN, "angles");
    FAILS(LIMIT_EXCEEDED, "32768", scoria_deferred_set_lights(pipeline, &spot, SIZE_MAX, 0));
    FAILS(INVALID_ARGUMENT, "stride", scoria_deferred_set_lights(pipeline, &spot, 2, 4));

#define BAD_ENVIRONMENT(change, causes)                                                                                \
    REFUSES(ScoriaEnvironment, night, change, INVALID_ARGUMENT, causes, scoria_deferred_set_environment(pipeline, &bad))
    BAD_ENVIRONMENT(size = UINT32_MAX, "size of");
    BAD_ENVIRONMENT(sun_direction[0] = NAN, "direction");
    BAD_ENVIRONMENT(sun_color[0] = INFINITY, "sun");
    BAD_ENVIRONMENT(ambient_color[0] = -1, "ambient");
    FAILS(INVALID_ARGUMENT, "cube", scoria_deferred_set_sky(pipeline, s->color));

    RENDERS(s, ".R..C...");
    OK(scoria_renderer_destroy(wall));
}

// Features

static void a_feature_is_asked_only_while_it_is_on_and_for_its_cameras(Stage *s) {
    ScoriaRendererFeature editor = feature_of(&painter);
    ScoriaCamera cameras[] = {strip_camera(s), strip_camera(s)};
    OK(scoria_deferred_set_feature_enabled(pipeline, ID(Painter), false));
    editor.name = ID(Editor);
    editor.camera_types = 1 << SCORIA_CAMERA_TYPE_EDITOR;
    editor.dispose = NULL;
    OK(scoria_deferred_add_feature(pipeline, &editor));
    RENDERS(s, EMPTY);
    CHECK(painter.added == 0);

    cameras[0].camera_type = SCORIA_CAMERA_TYPE_EDITOR;
    cameras[0].order = 1;
    OK(scoria_deferred_render(pipeline, cameras, 2, 0));
    SAME_TEXT(picture_of(s, s->color), PAINTED);
    CHECK(painter.added == 1 && painter.executed == 1);

    FAILS(INVALID_ARGUMENT, "no feature|Other", scoria_deferred_set_feature_enabled(pipeline, ID(Other), true));
    FAILS(INVALID_ARGUMENT, "no feature|Other", scoria_deferred_remove_feature(pipeline, ID(Other)));
    OK(scoria_deferred_set_feature_enabled(pipeline, ID(Painter), true));
}

static void bad_passes_fail_their_render(Stage *s) {
    const ScoriaRenderPass good = painter.pass;
#define BAD_PASS(change, causes)                                                                                       \
    painter.pass.change;                                                                                               \
    FAILS(INVALID_ARGUMENT, "Painter|" causes, render(s));                                                             \
    painter.pass = good;                                                                                               \
    RENDERS(s, PAINTED)
    BAD_PASS(size = 15, "size of 15");
    BAD_PASS(event = 14, "event");
    BAD_PASS(event = SCORIA_RENDER_PASS_EVENT_AFTER_OPAQUES, "_CameraColor|use AfterLighting");
    BAD_PASS(inputs[0] = ID(_Unknown), "_Unknown");
    BAD_PASS(colors[1] = UINT32_MAX, "4294967295");
    BAD_PASS(clear = 0x80, "clear");
}

static ScoriaStatus try_what_no_callback_may(const ScoriaPassContext *frame) {
    const ScoriaRendererFeature feature = feature_of(&painter);
    const ScoriaEnvironment environment = scoria_environment();
    uint32_t compiled;
    FAILS(INVALID_ARGUMENT, "callback", scoria_deferred_render(pipeline, frame->camera, 1, 0));
    FAILS(INVALID_ARGUMENT, "callback", scoria_deferred_warm_up(pipeline, frame->camera, 1, 0, &compiled));
    FAILS(INVALID_ARGUMENT, "callback", load(""));
    FAILS(INVALID_ARGUMENT, "callback", set_feature(NULL));
    FAILS(INVALID_ARGUMENT, "callback", scoria_deferred_set_material(pipeline, ID(Ink), painter.stage->red));
    FAILS(INVALID_ARGUMENT, "callback", scoria_deferred_set_environment(pipeline, &environment));
    FAILS(INVALID_ARGUMENT, "callback", scoria_deferred_set_sky(pipeline, (ScoriaTexture){0}));
    FAILS(INVALID_ARGUMENT, "callback", scoria_deferred_set_lights(pipeline, NULL, 0, 0));
    FAILS(INVALID_ARGUMENT, "callback", scoria_deferred_add_feature(pipeline, &feature));
    FAILS(INVALID_ARGUMENT, "callback", scoria_deferred_remove_feature(pipeline, ID(Painter)));
    FAILS(INVALID_ARGUMENT, "callback", scoria_deferred_set_feature_enabled(pipeline, ID(Painter), false));
    FAILS(INVALID_ARGUMENT, "callback", scoria_context_destroy(frame->context));
    return SCORIA_STATUS_OK;
}

static ScoriaStatus try_to_enqueue(const ScoriaPassContext *frame) {
    const ScoriaTemporaryDesc desc = scoria_temporary_desc();
    ScoriaTexture out;
    (void)frame;
    FAILS(INVALID_ARGUMENT, "add_passes", scoria_deferred_enqueue_pass(pipeline, &painter.pass));
    FAILS(INVALID_ARGUMENT, "add_passes", scoria_deferred_create_temporary(pipeline, ID(_Late), &desc, &out));
    return SCORIA_STATUS_OK;
}

static ScoriaStatus try_bad_temporaries(const ScoriaPassContext *frame) {
    ScoriaTemporaryDesc desc = scoria_temporary_desc();
    ScoriaTexture out;
    desc.scale = 1;
    CHECK(frame->results.id == 0 && frame->pipeline.id == pipeline.id);
    FAILS(INVALID_ARGUMENT, "null", scoria_deferred_enqueue_pass(pipeline, NULL));
    FAILS(INVALID_ARGUMENT, "null", scoria_deferred_create_temporary(pipeline, ID(_Mask), NULL, &out));
    FAILS(INVALID_ARGUMENT, "null", scoria_deferred_create_temporary(pipeline, ID(_Mask), &desc, NULL));
    FAILS(INVALID_ARGUMENT, "own", scoria_deferred_create_temporary(pipeline, ID(_CameraColor), &desc, &out));
    OK(scoria_deferred_create_temporary(pipeline, ID(_Mask), &desc, &out));
    FAILS(INVALID_ARGUMENT, "already", scoria_deferred_create_temporary(pipeline, ID(_Mask), &desc, &out));
    return SCORIA_STATUS_OK;
}

static void calls_in_the_wrong_place_are_refused_and_the_frame_goes_on(Stage *s) {
    try_to_enqueue(NULL);
    painter.on_add = painter.on_execute = try_what_no_callback_may;
    RENDERS(s, PAINTED);
    painter.on_add = try_bad_temporaries;
    painter.on_execute = try_to_enqueue;
    RENDERS(s, PAINTED);
    CHECK(painter.added == 2 && painter.executed == 2);
    try_to_enqueue(NULL);
}

static ScoriaStatus fail_in_a_call(const ScoriaPassContext *frame) {
    return scoria_execute(frame->context, (ScoriaCommandBuffer){0});
}

static ScoriaStatus fail_unaided(const ScoriaPassContext *frame) {
    return frame ? SCORIA_STATUS_IO : SCORIA_STATUS_OK;
}

static ScoriaStatus return_no_status(const ScoriaPassContext *frame) {
    return frame->size * 1000;
}

static ScoriaStatus enqueue_without_end(const ScoriaPassContext *frame) {
    ScoriaStatus status;
    while (!(status = scoria_deferred_enqueue_pass(frame->pipeline, &painter.pass))) continue;
    return status;
}

// With the painter's own, that makes as many as a camera takes.
static ScoriaStatus enqueue_all_but_one(const ScoriaPassContext *frame) {
    for (int i = 1; i < SCORIA_MAX_PASSES; i++) OK(scoria_deferred_enqueue_pass(frame->pipeline, &painter.pass));
    return SCORIA_STATUS_OK;
}

static void each_limit_can_be_reached_and_not_passed(Stage *s) {
    static ScoriaCamera cameras[SCORIA_MAX_CAMERAS + 1];
    for (size_t i = 0; i < COUNT(cameras); i++) cameras[i] = strip_camera(s);
    FAILS(LIMIT_EXCEEDED, "256", scoria_deferred_render(pipeline, cameras, COUNT(cameras), 0));
    OK(scoria_deferred_render(pipeline, cameras, 0, 0));
    OK(scoria_deferred_render(pipeline, cameras, SCORIA_MAX_CAMERAS, 0));
    CHECK(painter.executed == SCORIA_MAX_CAMERAS);

    painter.on_add = enqueue_all_but_one;
    RENDERS(s, PAINTED);
    CHECK(painter.executed == SCORIA_MAX_CAMERAS + SCORIA_MAX_PASSES);
    painter.on_add = NULL;

    // Only the last feature that fits is on, and it draws in the painter's place.
    static ScoriaBuiltInFeature features[SCORIA_MAX_FEATURES + 1];
    for (size_t i = 0; i < COUNT(features); i++) {
        features[i] = scoria_built_in_feature();
        features[i].enabled = i == SCORIA_MAX_FEATURES - 1;
        features[i].pass_tags[0] = ID(Paint);
    }
    ScoriaPipelineAsset asset = scoria_pipeline_asset();
    asset.features = features;
    asset.feature_count = COUNT(features);
    FAILS(LIMIT_EXCEEDED, "1024", scoria_deferred_set_asset(pipeline, &asset));
    asset.feature_count--;
    OK(scoria_deferred_set_asset(pipeline, &asset));
    OK(scoria_deferred_set_feature_enabled(pipeline, ID(Painter), false));
    RENDERS(s, PAINTED);
}

static void a_failing_callback_gives_its_status_and_message_and_runs_nothing(Stage *s) {
    RENDERS(s, PAINTED);
    clear_strip(s);
    painter.pass.name = ID(Brush);
    painter.on_execute = fail_in_a_call;
    FAILS(INVALID_HANDLE, "camera 0|\"Painter\"|\"Brush\"|command buffer|null", render(s));
    painter.on_execute = fail_unaided;
    FAILS(IO, "\"Brush\"|its callback failed", render(s));
    painter.on_add = return_no_status;
    FAILS(INVALID_ARGUMENT, "\"Painter\"|status", render(s));
    painter.on_add = enqueue_without_end;
    FAILS(LIMIT_EXCEEDED, "\"Painter\"|1024 passes", render(s));
    SAME_TEXT(picture_of(s, s->color), PAINTED);
}

static ScoriaStatus release_the_pipeline(const ScoriaPassContext *frame) {
    const ScoriaStatus status = scoria_deferred_release(frame->pipeline);
    CHECK(painter.disposed == 0);
    return status;
}

static void a_feature_is_disposed_once_and_only_if_it_was_added(Stage *s) {
    const ScoriaRendererFeature feature = feature_of(&painter);
#define BAD_ADD(change, causes)                                                                                        \
    REFUSES(ScoriaRendererFeature, feature, change, INVALID_ARGUMENT, causes,                                          \
            scoria_deferred_add_feature(pipeline, &bad))
    BAD_ADD(name = ID(Painter), "already has");
    BAD_ADD(name = 0, "name");
    BAD_ADD(size = 7, "size of 7");
    BAD_ADD(add_passes = NULL, "null");
    BAD_ADD(execute = NULL, "null");
    OK(load("pre_z = false"));
    CHECK(painter.disposed == 0);
    OK(scoria_deferred_remove_feature(pipeline, ID(Painter)));
    RENDERS(s, EMPTY);
    OK(scoria_deferred_release(pipeline));
    CHECK(painter.disposed == 1);

    pipeline = new_pipeline(s, &painter);
    painter.on_add = release_the_pipeline;
    RENDERS(s, PAINTED);
    CHECK(painter.disposed == 1);

    Stage other = open_stage();
    new_pipeline(&other, &painter);
    close_stage(&other);
    CHECK(painter.disposed == 1);
    pipeline = new_pipeline(s, &painter);
}

// The core's calls

static void a_warm_up_and_a_discard_run_nothing(Stage *s) {
    ScoriaCamera camera = strip_camera(s);
    uint32_t compiled;
    RENDERS(s, PAINTED);
    camera.debug_view = SCORIA_DEBUG_VIEW_NORMAL;
    OK(scoria_deferred_warm_up(pipeline, &camera, 1, 0, &compiled));
    CHECK(compiled > 0);
    clear_strip(s);
    OK(scoria_discard(s->context));
    SAME_TEXT(picture_of(s, s->color), PAINTED);
}

static void a_normalized_view_draws_the_same_picture(Stage *s) {
    ScoriaView view = strip_view(), out;
    OK(scoria_view_normalize(&view, &out, sizeof out));
    CHECK(out.size == sizeof out && out.clip_space == SCORIA_CLIP_SPACE_VULKAN && out.reversed_z);
    CHECK(out.projection[5] == -2 && out.projection[10] == -1 && out.projection[14] == 1);
    SAME_TEXT(draw_view(s, out, NULL), PAINTED);

#define BAD_VIEW(change, causes)                                                                                       \
    REFUSES(ScoriaView, view, change, INVALID_ARGUMENT, causes, scoria_view_normalize(&bad, &out, sizeof out))
    BAD_VIEW(size = 3, "size of 3");
    BAD_VIEW(clip_space = 9, "clip_space");
    BAD_VIEW(view[0] = NAN, "NaN");
    BAD_VIEW(projection[5] = 0, "inver");
    FAILS(INVALID_ARGUMENT, "null", scoria_view_normalize(NULL, &out, sizeof out));
    FAILS(INVALID_ARGUMENT, "null", scoria_view_normalize(&view, NULL, sizeof out));
    FAILS(INVALID_ARGUMENT, "size", scoria_view_normalize(&view, &out, 0));
}

static void a_texture_has_a_size_and_a_temporary_target_has_none(Stage *s) {
    const ScoriaTexture image = new_texture(s, texture_desc("image", SCORIA_FORMAT_R8, 5, 3));
    ScoriaTexture temporary;
    uint32_t width, height;
    OK(scoria_texture_size(s->context, image, &width, &height));
    CHECK(width == 5 && height == 3);
    FAILS(INVALID_ARGUMENT, "null", scoria_texture_size(s->context, image, NULL, &height));
    FAILS(INVALID_ARGUMENT, "null", scoria_texture_size(s->context, image, &width, NULL));
    OK(scoria_temporary_handle(s->context, ID(_Mask), &temporary));
    FAILS(INVALID_ARGUMENT, "temporary", scoria_texture_size(s->context, temporary, &width, &height));
    OK(scoria_texture_release(image));
    FAILS(INVALID_HANDLE, "stale", scoria_texture_size(s->context, image, &width, &height));
    FAILS(INVALID_HANDLE, "null", scoria_texture_size(s->context, (ScoriaTexture){0}, &width, &height));
}

static void run_with_pipeline(Stage *s, void (*test)(Stage *), const char *name) {
    pipeline = new_pipeline(s, &painter);
    test(s);
    painter.on_add = painter.on_execute = NULL;
    clear_strip(s);
    RENDERS(s, PAINTED);
    OK(scoria_deferred_release(pipeline));
    CHECK(painter.disposed == 1);
    conclude(name);
}

static void a_feature_can_be_a_pass_and_commands_with_no_callback(Stage *s) {
    const float blue[4] = {0, 0, 1, 1};
    ScoriaRenderPass pass = scoria_render_pass();
    ScoriaRendererFeature feature = scoria_renderer_feature();
    pass.event = SCORIA_RENDER_PASS_EVENT_AFTER_POST_PROCESSING;
    feature.name = ID(Flood);
    feature.pass = &pass;
    FAILS(INVALID_ARGUMENT, "execute is null", scoria_deferred_add_feature(pipeline, &feature));
    OK(scoria_cmd_acquire(s->context, "flood", &feature.commands));
    OK(scoria_deferred_add_feature(pipeline, &feature));
    OK(scoria_cmd_clear(feature.commands, SCORIA_CLEAR_COLOR, blue, 0, 0));
    RENDERS(s, "BBBBBBBB");
    OK(scoria_cmd_release(feature.commands));
    FAILS(INVALID_HANDLE, "Flood|stale", render(s));
    OK(scoria_deferred_remove_feature(pipeline, ID(Flood)));
}

int main(void) {
    Stage s = open_stage();
    put(&s, s.red, 1);
    RUN_WITH_PIPELINE(&s, bad_assets_leave_the_former_one);
    RUN_WITH_PIPELINE(&s, bad_cameras_are_refused);
    RUN_WITH_PIPELINE(&s, bad_lights_leave_the_former_ones);
    RUN_WITH_PIPELINE(&s, a_feature_is_asked_only_while_it_is_on_and_for_its_cameras);
    RUN_WITH_PIPELINE(&s, bad_passes_fail_their_render);
    RUN_WITH_PIPELINE(&s, calls_in_the_wrong_place_are_refused_and_the_frame_goes_on);
    RUN_WITH_PIPELINE(&s, each_limit_can_be_reached_and_not_passed);
    RUN_WITH_PIPELINE(&s, a_failing_callback_gives_its_status_and_message_and_runs_nothing);
    RUN_WITH_PIPELINE(&s, a_feature_is_disposed_once_and_only_if_it_was_added);
    RUN_WITH_PIPELINE(&s, a_feature_can_be_a_pass_and_commands_with_no_callback);
    RUN_WITH_PIPELINE(&s, a_warm_up_and_a_discard_run_nothing);
    RUN_WITH_PIPELINE(&s, a_normalized_view_draws_the_same_picture);
    RUN_WITH_PIPELINE(&s, a_texture_has_a_size_and_a_temporary_target_has_none);
    close_stage(&s);
    conclude("the_validation_layer_is_silent");
    return summary();
}
