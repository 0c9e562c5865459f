// The ready pipeline.
#include "stage.h"

// Its things are lights, and a thousandth as many cameras and features.
void sweep_pipeline(void) {
    const size_t count = input.count, few = count / 1000;
    ScoriaLight *lights = array_of(sizeof *lights);
    ScoriaBuiltInFeature *features = array_of(sizeof *features);
    ScoriaPipelineAsset asset = scoria_pipeline_asset();
    const ScoriaEnvironment environment = scoria_environment();
    for (size_t at = 0; at < count; at++) {
        lights[at] = scoria_light();
        lights[at].light_type = at % 2 ? SCORIA_LIGHT_TYPE_SPOT : SCORIA_LIGHT_TYPE_POINT;
        lights[at].range = 0.001f * input.sizes[at];
        memcpy(lights[at].position, &input.transforms[at][12], sizeof lights[at].position);
    }
    for (size_t at = 0; at < few; at++) {
        features[at] = scoria_built_in_feature();
        features[at].feature_type = SCORIA_FEATURE_TYPE_OCCLUSION_HIGHLIGHT;
        features[at].name = numbered("feature ", at);
    }
    asset.shadow_size = 64;
    asset.features = features;
    stage.camera_count = 1;
    ONE("create", check(scoria_deferred_create(stage.context, &asset, &stage.pipeline)));
    ONE("set-environment", check(scoria_deferred_set_environment(stage.pipeline, &environment)));
    STEP("cameras", few, stage.camera_count = few);
    stage.camera_count = 1;
    STEP("set-lights", count, check(scoria_deferred_set_lights(stage.pipeline, lights, count, 0)));
    STEP("set-lights-again", count, check(scoria_deferred_set_lights(stage.pipeline, lights, count, 0)));
    check(scoria_deferred_set_lights(stage.pipeline, lights, 0, 0));
    asset.feature_count = few;
    STEP("set-features", few, check(scoria_deferred_set_asset(stage.pipeline, &asset)));
}

// A feature's one pass clears a temporary target of its own, whose name `user` points to.
static ScoriaStatus add_passes(void *user, const ScoriaPassContext *frame) {
    ScoriaTemporaryDesc desc = scoria_temporary_desc();
    ScoriaRenderPass pass = scoria_render_pass();
    ScoriaTexture target;
    desc.width = desc.height = TARGET_SIZE;
    pass.colors[0] = *(const ScoriaId *)user;
    pass.depth = 0;
    pass.clear = SCORIA_CLEAR_COLOR;
    check(scoria_deferred_create_temporary(frame->pipeline, pass.colors[0], &desc, &target));
    return scoria_deferred_enqueue_pass(frame->pipeline, &pass);
}

static ScoriaStatus execute(void *user, size_t key, const ScoriaPassContext *frame) {
    (void)user, (void)key;
    return scoria_execute(frame->context, stage.cmd);
}

static void add_feature(ScoriaId *name) {
    ScoriaRendererFeature feature = scoria_renderer_feature();
    feature.name = *name;
    feature.user = name;
    feature.add_passes = add_passes;
    feature.execute = execute;
    check(scoria_deferred_add_feature(stage.pipeline, &feature));
}

static ScoriaTexture create_sky(void) {
    ScoriaTexture sky;
    ScoriaTextureDesc desc = scoria_texture_desc();
    desc.kind = SCORIA_TEXTURE_KIND_CUBE;
    desc.width = desc.height = TARGET_SIZE;
    check(scoria_texture_create(stage.context, &desc, &sky));
    return sky;
}

// Its things are the host's features, and then those of a file.
void sweep_features(void) {
    static const char settings[] = "shadow_size = 64\n", table[] = "[[feature]]\ntype = 'outline'\nenabled = false\n";
    const size_t count = input.count;
    const ScoriaView view = scoria_view();
    const ScoriaCamera camera = camera_with(&view);
    const ScoriaTexture sky = create_sky();
    ScoriaId *names = array_of(sizeof *names);
    char *file = array_of(sizeof settings + sizeof table);
    size_t size = sprintf(file, "%s", settings);
    ScoriaPipelineAsset asset = scoria_pipeline_asset();
    uint32_t compiled;
    FOR_SOME(count, names[at] = numbered("feature ", at); size += sprintf(file + size, "%s", table));
    asset.shadow_size = 64;
    stage.camera_count = 1;
    check(scoria_deferred_create(stage.context, &asset, &stage.pipeline));
    const ScoriaDeferredPipeline pipeline = stage.pipeline;
    time_frame();

    ONE("set-sky", check(scoria_deferred_set_sky(pipeline, sky)));
    EACH("add", add_feature(&names[at]));
    STEP("warm-up", count, check(scoria_deferred_warm_up(pipeline, &camera, 1, 0, &compiled)));
    EACH("disable", check(scoria_deferred_set_feature_enabled(pipeline, names[at], 0)));
    EACH("remove", check(scoria_deferred_remove_feature(pipeline, names[at])));
    EACH("set-material", check(scoria_deferred_set_material(pipeline, names[at], stage.material)));
    STEP("load-asset", count, check(scoria_deferred_load_asset(pipeline, "sweep.toml", file, size)));
    stage.pipeline.id = 0;
    STEP("release", count, check(scoria_deferred_release(pipeline)));
}

// From nothing to the ready pipeline's first finished frame. Its things are renderers.
void sweep_start_up(void) {
    ScoriaPipelineAsset asset = scoria_pipeline_asset();
    ScoriaBool was_loaded;
    double start = input.now();
    check(scoria_context_create(NULL, &stage.context));
    check(scoria_pipeline_cache_load(stage.context, input.path, &was_loaded));
    start = report("context", 1, start);
    create_scene();
    create_renderers(stage.mesh);
    start = report("scene", 1, start);
    asset.shadow_size = 64;
    check(scoria_deferred_create(stage.context, &asset, &stage.pipeline));
    start = report("pipeline", 1, start);
    stage.camera_count = 1;
    time_frame();
    report("first-frame", 1, start);
    check(scoria_pipeline_cache_save(stage.context, input.path));
    check(scoria_context_destroy(stage.context));
}
