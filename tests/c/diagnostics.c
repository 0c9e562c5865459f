// Statistics by scope, captures, and the answers that those give. Each cause is planted.
#define _POSIX_C_SOURCE 200809L
#include <dirent.h>
#include <unistd.h>

#include "stage.h"

#define VERDICT(capture, draw, renderer, verdict, words) \
    check_verdict(HERE, capture, draw, renderer, SCORIA_VERDICT_##verdict, words)
// The scene's last batch has this cause, and `parts` is "SUBJECT: BEFORE > AFTER".
#define BREAKS(stage, cause, parts) check_break(HERE, stage, SCORIA_BATCH_BREAK_##cause, parts)

static const uint32_t mapped_frag[] =
#include "mapped.frag.inc"
    ;

static ScoriaCapture end_capture(Stage *s) {
    ScoriaCapture capture;
    OK(scoria_capture_end(s->context, &capture));
    return capture;
}

static ScoriaCapture capture_frame(Stage *s, const ScoriaFilteringSettings *filter) {
    OK(scoria_capture_begin(s->context, false));
    draw_view(s, strip_view(), filter);
    return end_capture(s);
}

static ScoriaRendererExplanation check_verdict(const char *file, int line, ScoriaCapture capture, uint32_t draw,
                                               ScoriaRenderer renderer, ScoriaVerdict verdict, const char *words) {
    ScoriaRendererExplanation found = {.text = ""};
    OK(scoria_capture_explain_renderer(capture, 0, draw, renderer, 0, &found, sizeof found));
    check(file, line, found.verdict == verdict && strstr(found.text, words), "got %u <%s>", found.verdict, found.text);
    check(file, line, (found.batch != UINT32_MAX) == (verdict == SCORIA_VERDICT_DRAWN), "got batch %u", found.batch);
    return found;
}

static void check_break(const char *file, int line, Stage *s, ScoriaBatchBreak cause, const char *parts) {
    const ScoriaCapture capture = capture_frame(s, NULL);
    ScoriaBatchExplanation found;
    char text[256];
    if (!OK(scoria_capture_explain_batch(capture, (uint32_t)statistics(s).batches - 1, &found, sizeof found))) return;
    snprintf(text, sizeof text, "%s: %s > %s", found.subject, found.before, found.after);
    check_text(file, line, text, parts);
    check(file, line, found.cause == cause && strstr(found.text, found.after), "got %u <%s>", found.cause, found.text);
    OK(scoria_capture_release(capture));
}

static ScoriaShader new_shader(Stage *s, const char *name, ScoriaId tag, ScoriaVariant variant) {
    const ScoriaPassDesc pass = pass_desc(tag, &variant, 1);
    const ScoriaShaderDesc desc = shader_desc(name, &pass, 1);
    ScoriaShader shader;
    OK(scoria_shader_create(s->context, &desc, &shader));
    return shader;
}

static void a_scope_has_its_own_row_once_the_gpu_has_finished(Stage *s) {
    ScoriaScopeStatistics rows[3] = {{0}};
    size_t count;
    for (int cell = 6; cell < 13; cell += 3) put(s, s->red, cell);
    FAILS(INVALID_ARGUMENT, "profiling is off", scoria_context_profile(s->context, 0, NULL, 0, sizeof *rows, &count));
    OK(scoria_context_set_profiling(s->context, true));
    CHECK(OK(scoria_context_profile(s->context, 0, NULL, 0, sizeof *rows, &count)) && count == 0);
    OK(scoria_cmd_begin_scope(s->cmd, ID(Opaque)));
    clear_strip(s);
    OK(draw_paint(s, cull(s, strip_view()), NULL));
    OK(scoria_cmd_end_scope(s->cmd));
    SAME_TEXT(picture_of(s, s->color), "......R.");

    OK(scoria_context_profile(s->context, statistics(s).submit, rows, 1, sizeof *rows, &count));
    CHECK(count == 2 && rows[0].name == 0 && rows[0].transforms.ranges == 3 && rows[1].submit == 0);
    OK(scoria_context_profile(s->context, 0, rows, COUNT(rows), sizeof *rows, &count));
    CHECK(rows[1].name == ID(Opaque) && rows[1].depth == 1 && rows[1].submit == statistics(s).submit);
    CHECK(rows[1].objects == 3 && rows[1].frustum_culled == 2 && rows[1].drawn == 1 && rows[1].triangles == 2);
    CHECK(rows[1].batches == 1 && rows[1].gpu_nanoseconds > 0 && rows[1].target_bytes > 0);
    FAILS(INVALID_ARGUMENT, "submit 99", scoria_context_profile(s->context, 99, NULL, 0, sizeof *rows, &count));
}

static void each_reason_for_leaving_a_renderer_out_is_named(Stage *s) {
    const ScoriaMaterial glow = new_material(new_shader(s, "glow", ID(Glow), paint_variant()), "lamp");
    const ScoriaLodLevel level = {s->quad, 2.0f, 0};
    ScoriaLodGroupDesc group = scoria_lod_group_desc();
    group.levels = &level;
    group.level_count = 1;
    ScoriaMesh large;
    OK(scoria_lod_group_create(s->context, &group, &large));
    const ScoriaRenderer seen = put(s, s->red, 0), disabled = put(s, s->red, 1), layered = put(s, s->red, 2);
    const ScoriaRenderer queued = put(s, s->green, 3), passless = put(s, glow, 4), beside = put(s, s->red, 20);
    const ScoriaRenderer small = new_renderer(s, renderer_desc(large, &s->red, 5));
    OK(scoria_renderers_set_enabled(&disabled, 1, 0, false));
    OK(scoria_renderers_set_layer(&layered, 1, 0, 7));
    OK(scoria_material_set_queue(s->green, 3000));
    OK(scoria_renderers_set_shadow_casting(&seen, 1, 0, SCORIA_SHADOW_CASTING_OFF));

    ScoriaFilteringSettings filter = scoria_filtering_settings();
    filter.layer_mask = 1;
    filter.max_queue = 2500;
    const ScoriaCapture capture = capture_frame(s, &filter);
    SAME_TEXT(s->picture, "R.......");
    CHECK(VERDICT(capture, 0, seen, DRAWN, "batch 0").batch == 0);
    VERDICT(capture, 0, disabled, DISABLED, "disabled");
    VERDICT(capture, 0, layered, LAYER_MASK, "layer 7");
    VERDICT(capture, 0, queued, QUEUE_RANGE, "\"green\" is in queue 3000");
    VERDICT(capture, 0, beside, OUTSIDE_FRUSTUM, "frustum");
    VERDICT(capture, 0, small, BELOW_LAST_LOD, "last LOD");
    const ScoriaRendererExplanation tags = VERDICT(capture, 0, passless, NO_PASS, "it has [\"Glow\"]");
    CHECK(tags.pass_tag_count == 1 && tags.pass_tags[0] == ID(Glow));
    filter.shadow_casters = true;
    VERDICT(capture_frame(s, &filter), 0, seen, NOT_SHADOW_CASTER, "casts no shadow");

    ScoriaRendererExplanation out;
    FAILS(INVALID_ARGUMENT, "\"Sky\" has 0",
          scoria_capture_explain_renderer(capture, ID(Sky), 0, seen, 0, &out, sizeof out));
    OK(scoria_capture_release(capture));
    FAILS(INVALID_HANDLE, "capture|stale", scoria_capture_explain_renderer(capture, 0, 0, seen, 0, &out, sizeof out));
}

static void a_renderer_behind_a_wall_is_occluded(Stage *s) {
    ScoriaRendererDesc desc = renderer_desc(s->quad, &s->red, 0);
    desc.transform[0] = CELLS;
    desc.transform[14] = 0.1f;
    const ScoriaRenderer wall = new_renderer(s, desc), hidden = put(s, s->green, 4);
    const ScoriaView view = strip_view();
    ScoriaOcclusionHistory history;
    ScoriaCullingResults results;
    ScoriaFilteringSettings filter = scoria_filtering_settings();
    OK(scoria_occlusion_history_create(s->context, &history));
    OK(scoria_capture_begin(s->context, false));
    clear_strip(s);
    OK(scoria_cull_with_history(s->context, &view, history, &results));
    OK(draw_paint(s, results, NULL));
    OK(scoria_resolve_occlusion(s->context, results));
    filter.subset = SCORIA_SUBSET_UNOCCLUDED;
    OK(draw_paint(s, results, &filter));
    SAME_TEXT(picture_of(s, s->color), "RRRRRRRR");
    const ScoriaCapture capture = end_capture(s);
    VERDICT(capture, 0, hidden, DRAWN, "batch 0");
    VERDICT(capture, 1, hidden, OCCLUDED, "occluded");
    VERDICT(capture, 1, wall, DRAWN, "batch 1");
}

static void each_difference_of_materials_that_breaks_a_batch_is_named(Stage *s) {
    put(s, s->red, 0);
    const ScoriaRenderer second = put(s, s->green, 1);
    BREAKS(s, NEW_COMMAND, "material:  > red");
    OK(scoria_material_set_cull_mode(s->green, SCORIA_CULL_MODE_NONE));
    BREAKS(s, RENDER_STATE, "cull: Back > None");
    OK(scoria_material_set_keyword(s->green, ID(_INVERT), true));
    BREAKS(s, KEYWORD, "_INVERT: off > on");

    // Sixteen materials of this shader share a page, and the stage has three.
    ScoriaMaterial material;
    for (int count = 3; count < 17; count++) material = new_material(s->paint, "filler");
    OK(scoria_renderers_set_material(&second, 1, 0, 0, material));
    BREAKS(s, MATERIAL_PAGE, "material page: 0 > 1");

    ScoriaVariant variant = paint_variant();
    variant.fragment = mapped_frag;
    variant.fragment_size = sizeof mapped_frag;
    const ScoriaShader mapped = new_shader(s, "mapped", ID(Paint), variant);
    // A render target is bound for its draw on every device.
    for (int side = 0; side < 2; side++) {
        const ScoriaTexture map = new_target(s, side ? "brick" : "stone", SCORIA_FORMAT_RGBA8, 1);
        material = new_material(mapped, "wall");
        OK(scoria_material_set_texture(material, ID(_Map), map, NULL));
        put(s, material, 2 + side);
        if (side == 0) BREAKS(s, SHADER, "shader: paint > mapped");
    }
    BREAKS(s, TEXTURE, "_Map: stone > brick");
}

static void mirroring_a_vertex_layout_and_the_sort_order_are_named_as_breaks(Stage *s) {
    ScoriaRendererDesc desc = renderer_desc(s->quad, &s->red, 2);
    desc.transform[0] = -1;
    put(s, s->red, 0);
    new_renderer(s, desc);
    BREAKS(s, MIRRORING, "transform: not mirrored > mirrored");

    const ScoriaVertexAttribute attributes[] = {
        quad_positions, {SCORIA_SEMANTIC_NORMAL, SCORIA_VERTEX_FORMAT_FLOAT3, quad_corners, 0}};
    ScoriaMeshDesc mesh = quad_desc();
    mesh.attributes = attributes;
    mesh.attribute_count = COUNT(attributes);
    desc = renderer_desc(s->quad, &s->red, 3);
    OK(scoria_mesh_create(s->context, &mesh, &desc.mesh));
    new_renderer(s, desc);
    BREAKS(s, VERTEX_LAYOUT, "vertex layout: Position Float3 > Position Float3, Normal Float3");

    OK(scoria_material_set_keyword(s->blue, ID(_INVERT), true));
    for (int layer = 0; layer < 3; layer++) {
        const ScoriaMaterial material = layer == 1 ? s->blue : s->green;
        OK(scoria_material_set_queue(material, 3000));
        desc = renderer_desc(s->quad, &material, 5);
        desc.transform[14] = 0.8f - 0.2f * (float)layer;
        new_renderer(s, desc);
    }
    BREAKS(s, SORT_ORDER, "material: blue > green");
}

// Removes a folder's files and then itself, and gives how many those were.
static int remove_folder(const char *folder) {
    char path[512];
    int count = 0;
    DIR *entries = opendir(folder);
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
        count += unlink(path) == 0;
    }
    CHECK(entries && closedir(entries) == 0 && rmdir(folder) == 0);
    return count;
}

static void a_captured_frame_is_the_same_picture_and_is_saved_with_its_images(Stage *s) {
    char folder[] = "/tmp/scoria-capture-XXXXXX", path[64];
    ScoriaCapture capture;
    put(s, s->red, 0);
    FAILS(INVALID_ARGUMENT, "no capture has begun", scoria_capture_end(s->context, &capture));
    OK(scoria_capture_begin(s->context, true));
    FAILS(INVALID_ARGUMENT, "already", scoria_capture_begin(s->context, true));
    DRAWS(s, "R.......");
    capture = end_capture(s);
    if (!CHECK(mkdtemp(folder))) return;
    OK(scoria_capture_save(capture, folder));
    snprintf(path, sizeof path, "%s/frame.json", folder);
    FAILS(IO, "frame.json", scoria_capture_save(capture, path));
    snprintf(path, sizeof path, "%s/images", folder);
    // Colour and depth, as cleared and as drawn; depth also as floats.
    CHECK(remove_folder(path) == 6);
    CHECK(remove_folder(folder) == 2);
}

int main(void) {
    RUN(a_scope_has_its_own_row_once_the_gpu_has_finished);
    RUN(each_reason_for_leaving_a_renderer_out_is_named);
    RUN(a_renderer_behind_a_wall_is_occluded);
    RUN(each_difference_of_materials_that_breaks_a_batch_is_named);
    RUN(mirroring_a_vertex_layout_and_the_sort_order_are_named_as_breaks);
    RUN(a_captured_frame_is_the_same_picture_and_is_saved_with_its_images);
    return summary();
}
