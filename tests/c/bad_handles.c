// Every function that takes a handle refuses one that is null, of another kind, released, foreign or orphaned.
#include "stage.h"

// One handle of each kind.
typedef struct Handles {
    ScoriaContext context;
    ScoriaCommandBuffer cmd;
    ScoriaCullingResults results;
    ScoriaMesh mesh;
    ScoriaTexture texture;
    ScoriaBuffer buffer;
    ScoriaShader shader;
    ScoriaMaterial material;
    ScoriaRenderer renderer;
    ScoriaReadback readback;
} Handles;

#define REFUSES(call) FAILS(INVALID_HANDLE, cause, call)

static Handles new_handles(Stage *s) {
    const ScoriaMeshDesc quad = quad_desc();
    Handles h = {0};
    h.context = s->context;
    h.results = cull(s, strip_view());
    h.texture = new_image(s, 1, 1, (const uint32_t[]){RED});
    h.buffer = new_buffer(s, NULL, 4);
    h.readback = request(s, h.texture, 0, 0);
    OK(scoria_cmd_acquire(s->context, "spare", &h.cmd));
    OK(scoria_mesh_create(s->context, &quad, &h.mesh));
    OK(scoria_shader_standard(s->context, &h.shader));
    h.material = new_material(h.shader, "spare");
    h.renderer = put(s, s->green, 1);
    return h;
}

static void context_calls_refuse(ScoriaContext context, Stage *s, const char *cause) {
    const ScoriaVariant variant = paint_variant();
    const ScoriaPassDesc pass = pass_desc(ID(Paint), &variant, 1);
    const ScoriaShaderDesc shader = shader_desc("unused", &pass, 1);
    const ScoriaTextureDesc texture = texture_desc("unused", SCORIA_FORMAT_R8, 1, 1);
    const ScoriaRendererDesc renderer = renderer_desc(s->quad, &s->red, 7);
    const ScoriaDrawingSettings drawing = drawing_with(&pass.light_mode, 1);
    const ScoriaMeshDesc mesh = quad_desc();
    const ScoriaView view = strip_view();
    const char *text;
    ScoriaLimits limits;
    ScoriaStatistics counts;
    Handles out;
    REFUSES(scoria_context_device_name(context, &text));
    REFUSES(scoria_context_limits(context, &limits, sizeof limits));
    REFUSES(scoria_context_next_message(context, &text));
    REFUSES(scoria_context_wait_idle(context));
    REFUSES(scoria_begin_frame(context, 0));
    REFUSES(scoria_cull(context, &view, &out.results));
    REFUSES(scoria_execute(context, s->cmd));
    REFUSES(scoria_draw_renderers(context, cull(s, view), &drawing, NULL));
    REFUSES(scoria_submit(context));
    REFUSES(scoria_context_statistics(context, &counts, sizeof counts));
    REFUSES(scoria_cmd_acquire(context, NULL, &out.cmd));
    REFUSES(scoria_mesh_create(context, &mesh, &out.mesh));
    REFUSES(scoria_texture_create(context, &texture, &out.texture));
    REFUSES(scoria_buffer_create(context, NULL, NULL, 4, &out.buffer));
    REFUSES(scoria_shader_create(context, &shader, &out.shader));
    REFUSES(scoria_shader_standard(context, &out.shader));
    REFUSES(scoria_renderer_create(context, &renderer, &out.renderer));
    REFUSES(scoria_renderers_create(context, &renderer, 1, 0, &out.renderer));
    REFUSES(scoria_request_texture_readback(context, s->color, 0, 0, &out.readback));
    REFUSES(scoria_request_buffer_readback(context, new_buffer(s, NULL, 4), &out.readback));
    REFUSES(scoria_request_fragment_count(context, &out.readback));
    REFUSES(scoria_context_destroy(context));
}

static void command_calls_refuse(ScoriaCommandBuffer cmd, const Handles *good, const char *cause) {
    const Matrix matrix = in_cell(0);
    ScoriaTexture temporary;
    REFUSES(scoria_cmd_reset(cmd));
    REFUSES(scoria_cmd_get_temporary(cmd, ID(_Any), 1, 1, SCORIA_FORMAT_R8, &temporary));
    REFUSES(scoria_cmd_release_temporary(cmd, good->texture));
    REFUSES(scoria_cmd_set_targets(cmd, &good->texture, 1, NULL));
    REFUSES(scoria_cmd_clear(cmd, SCORIA_CLEAR_COLOR, NULL, 0, 0));
    REFUSES(scoria_cmd_set_global_int(cmd, ID(_Any), 0));
    REFUSES(scoria_cmd_set_global_float(cmd, ID(_Any), 0));
    REFUSES(scoria_cmd_set_global_vector(cmd, ID(_Any), matrix.m, 4));
    REFUSES(scoria_cmd_set_global_matrix(cmd, ID(_Any), matrix.m));
    REFUSES(scoria_cmd_set_global_texture(cmd, ID(_Any), good->texture, NULL));
    REFUSES(scoria_cmd_set_global_buffer(cmd, ID(_Any), good->buffer));
    REFUSES(scoria_cmd_unset_global(cmd, ID(_Any)));
    REFUSES(scoria_cmd_set_global_keyword(cmd, ID(_Any), true));
    REFUSES(scoria_cmd_draw_fullscreen(cmd, good->material, ID(_Any)));
    REFUSES(scoria_cmd_blit(cmd, good->texture, good->texture, false));
    REFUSES(scoria_cmd_release(cmd));
}

static void material_calls_refuse(ScoriaMaterial material, const Handles *good, const char *cause) {
    ScoriaValue value = {0};
    REFUSES(scoria_material_set_int(material, ID(_Unlit), 0));
    REFUSES(scoria_material_set_float(material, ID(_Cutoff), 0));
    REFUSES(scoria_material_set_vector(material, ID(_BaseColor), value.floats, 4));
    REFUSES(scoria_material_set_matrix(material, ID(_Any), value.floats));
    REFUSES(scoria_material_get_value(material, ID(_Cutoff), &value));
    REFUSES(scoria_material_set_texture(material, ID(_BaseMap), good->texture, NULL));
    REFUSES(scoria_material_set_buffer(material, ID(_Any), good->buffer));
    REFUSES(scoria_material_unset(material, ID(_BaseMap)));
    REFUSES(scoria_material_set_keyword(material, ID(_ALPHATEST_ON), true));
    REFUSES(scoria_material_set_queue(material, 0));
    REFUSES(scoria_material_set_cull_mode(material, SCORIA_CULL_MODE_NONE));
    REFUSES(scoria_material_unset_cull_mode(material));
    REFUSES(scoria_material_release(material));
}

// Each of these calls, if it were applied to a renderer in view, would change the picture.
static void bulk_calls_refuse(const ScoriaRenderer *list, size_t count, Stage *s, const char *cause) {
    const Matrix matrices[] = {in_cell(6), in_cell(7)};
    const ScoriaBounds far_away = {{100, 0, 0}, {1, 1, 1}};
    const float zeros[2][12] = {{0}};
    REFUSES(scoria_renderers_set_transforms(list, count, 0, matrices->m, 0));
    REFUSES(scoria_renderers_set_transforms_3x4(list, count, 0, zeros[0], 0));
    REFUSES(scoria_renderers_set_enabled(list, count, 0, false));
    REFUSES(scoria_renderers_set_layer(list, count, 0, 1));
    REFUSES(scoria_renderers_set_bounds(list, count, 0, &far_away));
    REFUSES(scoria_renderers_set_mesh(list, count, 0, s->quad, &s->blue, 1));
    REFUSES(scoria_renderers_set_material(list, count, 0, 0, s->blue));
    REFUSES(scoria_renderers_destroy(list, count, 0));
}

// The bad handle is the one that says which context is meant.
static void subjects_are_refused(const Handles *bad, const Handles *good, Stage *s, const char *cause) {
    Matrix data = in_cell(7);
    ScoriaMaterial material;
    ScoriaReadbackInfo info;
    command_calls_refuse(bad->cmd, good, cause);
    material_calls_refuse(bad->material, good, cause);
    bulk_calls_refuse(&bad->renderer, 1, s, cause);
    REFUSES(scoria_renderer_set_transform(bad->renderer, data.m));
    REFUSES(scoria_renderer_destroy(bad->renderer));
    REFUSES(scoria_mesh_update_vertices(bad->mesh, 0, 4, &quad_positions, 1));
    REFUSES(scoria_mesh_update_indices(bad->mesh, 0, 6, quad_indices, SCORIA_INDEX_TYPE_U16));
    REFUSES(scoria_mesh_release(bad->mesh));
    REFUSES(scoria_texture_update(bad->texture, &data, 4));
    REFUSES(scoria_texture_release(bad->texture));
    REFUSES(scoria_buffer_update(bad->buffer, 0, &data, 4));
    REFUSES(scoria_buffer_release(bad->buffer));
    REFUSES(scoria_material_create(bad->shader, NULL, &material));
    REFUSES(scoria_shader_release(bad->shader));
    REFUSES(scoria_readback_poll(bad->readback, &info, sizeof info));
    REFUSES(scoria_readback_read(bad->readback, &data, 4));
    REFUSES(scoria_readback_release(bad->readback));
}

// The bad handle is given to a good one. Afterwards the good renderer is as it was, in cell 1 and on layer 0.
static void arguments_are_refused(const Handles *bad, const Handles *good, Stage *s, const char *cause) {
    const ScoriaRenderer last_is_bad[] = {good->renderer, bad->renderer};
    const ScoriaTexture targets[] = {s->color, bad->texture};
    const ScoriaRendererDesc descs[] = {renderer_desc(bad->mesh, &s->red, 6), renderer_desc(s->quad, &s->red, 5),
                                        renderer_desc(s->quad, &bad->material, 7)};
    ScoriaRenderer renderers[2];
    ScoriaReadback readback;
    bulk_calls_refuse(last_is_bad, 2, s, cause);
    CHECK(strstr(scoria_last_error(), "renderer 1"));
    REFUSES(scoria_renderer_create(s->context, descs, renderers));
    REFUSES(scoria_renderers_create(s->context, &descs[1], 2, 0, renderers));
    REFUSES(scoria_renderers_set_mesh(&good->renderer, 1, 0, bad->mesh, &s->red, 1));
    REFUSES(scoria_renderers_set_mesh(&good->renderer, 1, 0, s->quad, &bad->material, 1));
    REFUSES(scoria_renderers_set_material(&good->renderer, 1, 0, 0, bad->material));
    REFUSES(scoria_material_set_texture(good->material, ID(_BaseMap), bad->texture, NULL));
    REFUSES(scoria_material_set_buffer(good->material, ID(_Any), bad->buffer));
    REFUSES(scoria_execute(s->context, bad->cmd));
    REFUSES(draw_paint(s, bad->results, NULL));
    REFUSES(scoria_request_texture_readback(s->context, bad->texture, 0, 0, &readback));
    REFUSES(scoria_request_buffer_readback(s->context, bad->buffer, &readback));
    REFUSES(scoria_cmd_release_temporary(s->cmd, bad->texture));
    REFUSES(scoria_cmd_set_targets(s->cmd, targets, 2, NULL));
    REFUSES(scoria_cmd_set_targets(s->cmd, NULL, 0, &bad->texture));
    REFUSES(scoria_cmd_set_global_texture(s->cmd, ID(_Any), bad->texture, NULL));
    REFUSES(scoria_cmd_set_global_buffer(s->cmd, ID(_Any), bad->buffer));
    REFUSES(scoria_cmd_draw_fullscreen(s->cmd, bad->material, ID(Paint)));
    REFUSES(scoria_cmd_blit(s->cmd, bad->texture, s->color, false));
    REFUSES(scoria_cmd_blit(s->cmd, good->texture, bad->texture, false));

    ScoriaFilteringSettings layer_zero = scoria_filtering_settings();
    layer_zero.layer_mask = 1;
    SAME_TEXT(draw_view(s, strip_view(), &layer_zero), ".G......");
}

static void are_refused_everywhere(const Handles *bad, Stage *s, const char *cause) {
    const Handles good = new_handles(s);
    subjects_are_refused(bad, &good, s, cause);
    arguments_are_refused(bad, &good, s, cause);
}

static void null_handles_are_refused(Stage *s) {
    const Handles null = {0};
    context_calls_refuse(null.context, s, "null");
    are_refused_everywhere(&null, s, "null");
}

static void handles_of_another_kind_are_refused(Stage *s) {
    const uint64_t mesh = s->quad.id, material = s->red.id, context = s->context.id;
    const Handles wrong = {{mesh}, {context}, {mesh}, {material}, {mesh}, {mesh}, {material}, {mesh}, {mesh}, {mesh}};
    context_calls_refuse(wrong.context, s, "is not a context handle");
    are_refused_everywhere(&wrong, s, "is not a");
}

static void released_handles_stay_stale_when_their_slots_are_reused(Stage *s) {
    const Handles old = new_handles(s);
    OK(scoria_cmd_release(old.cmd));
    OK(scoria_mesh_release(old.mesh));
    OK(scoria_texture_release(old.texture));
    OK(scoria_buffer_release(old.buffer));
    OK(scoria_shader_release(old.shader));
    OK(scoria_material_release(old.material));
    OK(scoria_renderer_destroy(old.renderer));
    OK(scoria_readback_release(old.readback));
    DRAWS(s, "........");
    subjects_are_refused(&old, &old, s, "stale");
    are_refused_everywhere(&old, s, "stale");
}

static void handles_of_another_context_are_refused(Stage *s) {
    const char *cause = "another context";
    Stage other = open_stage();
    const Handles foreign = new_handles(&other), good = new_handles(s);
    arguments_are_refused(&foreign, &good, s, cause);
    ScoriaTexture temporary;
    OK(scoria_cmd_get_temporary(foreign.cmd, ID(_Any), 1, 1, SCORIA_FORMAT_R8, &temporary));
    REFUSES(scoria_cmd_set_targets(s->cmd, &temporary, 1, NULL));
    DRAWS(&other, ".G......");
    close_stage(&other);
}

static void handles_of_a_destroyed_context_stay_stale_beside_its_successor(Stage *s) {
    const Handles orphans = new_handles(s);
    close_stage(s);
    *s = open_stage();
    const Handles good = new_handles(s);
    context_calls_refuse(orphans.context, s, "destroyed");
    subjects_are_refused(&orphans, &good, s, "destroyed");
    arguments_are_refused(&orphans, &good, s, "another context");
}

static void a_renderer_named_twice_is_not_destroyed(Stage *s) {
    const ScoriaRenderer red = put(s, s->red, 0), list[] = {red, put(s, s->green, 1), red};
    FAILS(INVALID_HANDLE, "renderer 2", scoria_renderers_destroy(list, 3, 0));
    DRAWS(s, "RG......");
    OK(scoria_renderers_destroy(list, 2, 0));
    DRAWS(s, "........");
}

int main(void) {
    RUN(null_handles_are_refused);
    RUN(handles_of_another_kind_are_refused);
    RUN(released_handles_stay_stale_when_their_slots_are_reused);
    RUN(handles_of_another_context_are_refused);
    RUN(handles_of_a_destroyed_context_stay_stale_beside_its_successor);
    RUN(a_renderer_named_twice_is_not_destroyed);
    return summary();
}
