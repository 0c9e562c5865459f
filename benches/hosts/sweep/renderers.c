// Renderers, and the ways to cull and draw them.
#include "stage.h"

static void pack(const float *matrix, float *rows) {
    for (int cell = 0; cell < 12; cell++) rows[cell] = matrix[4 * (cell % 4) + cell / 4];
}

void sweep_renderers(void) {
    const size_t count = input.count;
    ScoriaRenderer *all = array_of(sizeof *all), *visible = array_of(2 * sizeof *visible);
    ScoriaRendererDesc *descs = array_of(sizeof *descs);
    float (*packed)[12] = array_of(sizeof *packed);
    const ScoriaMesh mesh = create_mesh(2, NULL);
    const ScoriaBounds bounds = {{0, 0, 0}, {2, 2, 2}};
    const float mirrored[16] = {-0.01f, 0, 0, 0, 0, 0.01f, 0, 0, 0, 0, 0.01f, 0, 0, 0, 0.5f, 1};
    ScoriaMaterial material;
    ScoriaReadback readback;
    size_t found;
    uint32_t user_value;
    check(scoria_material_create(stage.shader, NULL, &material));
    FOR_SOME(count, descs[at] = describe(stage.mesh, &stage.material, at));
    FOR_SOME(count, pack(input.transforms[at + 1], packed[at]));
    EACH("create", all[at] = create_renderer(stage.mesh, &stage.material, at));
    EACH("destroy", check(scoria_renderer_destroy(all[at])));
    STEP("create-bulk", count, check(scoria_renderers_create(stage.context, descs, count, 0, all)));
    ONE("replace-one", check(scoria_renderer_destroy(all[at])); all[at] = create_renderer(mesh, &material, at));
    EACH("move", check(scoria_renderer_set_transform(all[at], input.transforms[at + 1])));
    STEP("move-bulk", count, check(scoria_renderers_set_transforms(all, count, 0, input.transforms[0], 0)));
    STEP("move-packed", count, check(scoria_renderers_set_transforms_3x4(all, count, 0, packed[0], 0)));
    EACH("set-layer", check(scoria_renderers_set_layer(&all[at], 1, 0, at % 32)));
    EACH("set-rendering-layers", check(scoria_renderers_set_rendering_layers(&all[at], 1, 0, at | 1)));
    EACH("set-priority", check(scoria_renderers_set_priority(&all[at], 1, 0, input.sizes[at])));
    EACH("set-shadows", check(scoria_renderers_set_shadow_casting(&all[at], 1, 0, SCORIA_SHADOW_CASTING_OFF)));
    EACH("set-user-value", check(scoria_renderers_set_user_values(&all[at], 1, 0, &at, 0)));
    EACH("get-user-value", check(scoria_renderer_user_value(all[at], &user_value)));
    EACH("set-bounds", check(scoria_renderers_set_bounds(&all[at], 1, 0, &bounds)));
    EACH("set-material", check(scoria_renderers_set_material(&all[at], 1, 0, 0, material)));
    EACH("set-mesh", check(scoria_renderers_set_mesh(&all[at], 1, 0, mesh, &stage.material, 1)));
    STEP("request-visible", count, check(scoria_request_visible_renderers(stage.context, cull(), NULL, &readback)));
    STEP("read-visible", count, check(scoria_readback_read_visible_renderers(readback, visible, 2 * count, &found)));
    EACH("disable", check(scoria_renderers_set_enabled(&all[at], 1, 0, 0)));
    EACH("mirror", check(scoria_renderer_set_transform(all[at], mirrored)));
    STEP("destroy-bulk", count, check(scoria_renderers_destroy(all, count, 0)));
}

// The ways of drawing that cull on the CPU or merge renderers. Their frames may cost something for each renderer.
void sweep_modes(void) {
    const size_t count = input.count;
    ScoriaRenderer *all = create_renderers(stage.mesh);
    time_frame();
    STEP("sort", count, stage.sorting = SCORIA_SORT_TRANSPARENT);
    STEP("sort-one-more", count, create_renderer(stage.mesh, &stage.material, count));
    stage.sorting = SCORIA_SORT_DEFAULT;
    STEP("persistent", count, check(scoria_context_set_batching_mode(stage.context, SCORIA_BATCHING_MODE_PERSISTENT)));
    EACH("persistent-set-layer", check(scoria_renderers_set_layer(&all[at], 1, 0, at % 32)));
    STEP("none", count, check(scoria_context_set_batching_mode(stage.context, SCORIA_BATCHING_MODE_NONE)));
    check(scoria_context_set_static_batching(stage.context, 0.25f));
    EACH("set-static", check(scoria_renderers_set_layer(&all[at], 1, 0, 0));
         check(scoria_renderers_set_static(&all[at], 1, 0, 1)));
    STEP("move-one-static", count, check(scoria_renderer_set_transform(all[0], input.transforms[1])));
    EACH("destroy-static", check(scoria_renderer_destroy(all[at])));
}

static void draw_depth(ScoriaCullingResults results) {
    draw_pass(results, "DepthOnly", 0, SCORIA_CLEAR_DEPTH);
}

static void draw_and_resolve(const ScoriaView *view, ScoriaOcclusionHistory history) {
    ScoriaCullingResults results;
    check(scoria_cull_with_history(stage.context, view, history, &results));
    draw_depth(results);
    check(scoria_resolve_occlusion(stage.context, results));
}

// Its things are views, in a scene of as many renderers.
void sweep_views(void) {
    ScoriaOcclusionHistory *histories = array_of(sizeof *histories);
    ScoriaReadback *readbacks = array_of(sizeof *readbacks);
    const ScoriaView view = scoria_view();
    ScoriaView normalized;
    ScoriaCullingResults shadows;
    uint64_t fragments;
    create_renderers(stage.mesh);
    time_frame();
    EACH("normalize", check(scoria_view_normalize(&view, &normalized, sizeof normalized)));
    EACH("cull-shadows", check(scoria_cull_shadows(stage.context, &view, cull(), &shadows)); draw_depth(shadows));
    EACH("create-history", check(scoria_occlusion_history_create(stage.context, &histories[at])));
    EACH("resolve-occlusion", draw_and_resolve(&view, histories[at]));
    EACH("resolve-occlusion-again", draw_and_resolve(&view, histories[at]));
    EACH("release-history", check(scoria_occlusion_history_release(histories[at])));
    EACH("count-fragments", check(scoria_request_fragment_count(stage.context, &readbacks[at])); draw_depth(cull()));
    EACH("read-fragments", read_back(readbacks[at], &fragments));
    EACH("discard", draw_depth(cull()); check(scoria_discard(stage.context)));
}
