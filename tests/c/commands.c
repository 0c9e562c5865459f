// What only C can get wrong in targets, draws, copies, scopes and warm-up; and recording draws on many threads.
#include "stage.h"

#define REFUSES(causes, call) FAILS(INVALID_ARGUMENT, causes, call)
#define TOO_MANY(call) FAILS(LIMIT_EXCEEDED, "limit", call)
// The call is recorded, and the submit then fails.
#define REJECTS(status, causes, call) FAILS(status, causes, (OK(call), flush(s), scoria_submit(s->context)))

enum { UNKNOWN = 99, THREADS = 7, ROUNDS = 50 };

static ScoriaDrawDesc paint_with(ScoriaMaterial material) {
    ScoriaDrawDesc desc = scoria_draw_desc();
    desc.material = material;
    desc.pass_tag = ID(Paint);
    return desc;
}

static ScoriaTemporaryDesc strip_desc(void) {
    ScoriaTemporaryDesc desc = scoria_temporary_desc();
    desc.width = CELLS;
    desc.height = 1;
    return desc;
}

static void begin_strip(Stage *s) {
    const ScoriaView view = strip_view();
    OK(scoria_cmd_set_view(s->cmd, &view));
    clear_strip(s);
}

// A refused call has recorded nothing, so the same command buffer goes on to draw this.
static void the_next_frame_is_right(Stage *s) {
    const ScoriaDrawDesc desc = paint_with(s->green);
    begin_strip(s);
    OK(scoria_cmd_draw_mesh(s->cmd, s->quad, 0, &desc));
    SAME_TEXT(picture_of(s, s->color), "G.......");
}

static void descriptors_come_from_their_initialisers_and_have_a_size_or_a_scale(Stage *s) {
    const ScoriaTemporaryDesc blank_target = {0};
    const ScoriaDrawDesc blank_draw = {0};
    const ScoriaView blank_view = {0};
    ScoriaTexture texture;
    REFUSES("initialiser", scoria_cmd_get_temporary_with(s->cmd, ID(_Any), &blank_target, &texture));
    REFUSES("initialiser", scoria_cmd_draw_mesh(s->cmd, s->quad, 0, &blank_draw));
    REFUSES("initialiser", scoria_cmd_set_view(s->cmd, &blank_view));

    ScoriaTemporaryDesc desc = strip_desc();
    desc.scale = 0.5f;
    texture = s->color;
    REFUSES("both a scale and a size", scoria_cmd_get_temporary_with(s->cmd, ID(_Any), &desc, &texture));
    CHECK(texture.id == 0);
    desc.width = 0;
    REFUSES("both a scale and a size", scoria_cmd_get_temporary_with(s->cmd, ID(_Any), &desc, &texture));
    the_next_frame_is_right(s);
}

typedef struct Handles {
    ScoriaCommandBuffer cmd;
    ScoriaMesh mesh;
    ScoriaTexture texture;
    ScoriaBuffer buffer;
    ScoriaMaterial material;
} Handles;

#define BAD(call) FAILS(INVALID_HANDLE, cause, call)

// Gives each handle of `bad` to every command, with good ones around it.
static void commands_refuse(Stage *s, Handles bad, const char *cause) {
    const ScoriaSlice slice = {s->color, 0, 0}, bad_slice = {bad.texture, 0, 0}, both[] = {slice, bad_slice};
    const ScoriaBuffer buffer = new_buffer(s, NULL, 32);
    const ScoriaTemporaryDesc strip = strip_desc();
    const ScoriaDrawDesc desc = paint_with(s->red), bad_material = paint_with(bad.material);
    const ScoriaId tag = ID(Paint);
    ScoriaTexture texture;
    uint32_t compiled;
    BAD(scoria_cmd_get_temporary_with(bad.cmd, tag, &strip, &texture));
    BAD(scoria_cmd_set_camera_size(bad.cmd, 1, 1));
    BAD(scoria_cmd_set_target_slices(bad.cmd, &slice, 1, NULL, false));
    BAD(scoria_cmd_set_viewport(bad.cmd, NULL));
    BAD(scoria_cmd_set_scissor(bad.cmd, NULL));
    BAD(scoria_cmd_resolve(bad.cmd, s->color, &slice));
    BAD(scoria_cmd_set_view(bad.cmd, NULL));
    BAD(scoria_cmd_begin_scope(bad.cmd, tag));
    BAD(scoria_cmd_end_scope(bad.cmd));
    BAD(scoria_cmd_draw_mesh(bad.cmd, s->quad, 0, &desc));
    BAD(scoria_cmd_draw_procedural(bad.cmd, SCORIA_TOPOLOGY_LINES, 2, &desc));
    BAD(scoria_cmd_dispatch(bad.cmd, s->red, tag, 1, 1, 1));
    BAD(scoria_cmd_dispatch_indirect(bad.cmd, s->red, tag, buffer, 0));
    BAD(scoria_cmd_blit_with(bad.cmd, s->depth, &slice, s->red, tag));
    BAD(scoria_cmd_copy_texture(bad.cmd, &slice, NULL, &slice, 0, 0));
    BAD(scoria_cmd_generate_mips(bad.cmd, s->color));
    BAD(scoria_cmd_update_buffer(bad.cmd, buffer, 0, &tag, 4));
    BAD(scoria_cmd_copy_buffer(bad.cmd, buffer, 0, buffer, 4, 4));

    BAD(scoria_cmd_set_target_slices(s->cmd, both, 2, NULL, false));
    BAD(scoria_cmd_set_target_slices(s->cmd, &slice, 1, &bad_slice, true));
    BAD(scoria_cmd_resolve(s->cmd, bad.texture, &slice));
    BAD(scoria_cmd_resolve(s->cmd, s->color, &bad_slice));
    BAD(scoria_cmd_draw_mesh(s->cmd, bad.mesh, 0, &desc));
    BAD(scoria_cmd_draw_mesh(s->cmd, s->quad, 0, &bad_material));
    BAD(scoria_cmd_draw_procedural(s->cmd, SCORIA_TOPOLOGY_LINES, 2, &bad_material));
    BAD(scoria_cmd_dispatch(s->cmd, bad.material, tag, 1, 1, 1));
    BAD(scoria_cmd_dispatch_indirect(s->cmd, bad.material, tag, buffer, 0));
    BAD(scoria_cmd_dispatch_indirect(s->cmd, s->red, tag, bad.buffer, 0));
    BAD(scoria_cmd_blit_with(s->cmd, bad.texture, &slice, s->red, tag));
    BAD(scoria_cmd_blit_with(s->cmd, s->depth, &bad_slice, s->red, tag));
    BAD(scoria_cmd_blit_with(s->cmd, s->depth, &slice, bad.material, tag));
    BAD(scoria_cmd_copy_texture(s->cmd, &bad_slice, NULL, &slice, 0, 0));
    BAD(scoria_cmd_copy_texture(s->cmd, &slice, NULL, &bad_slice, 0, 0));
    BAD(scoria_cmd_generate_mips(s->cmd, bad.texture));
    BAD(scoria_cmd_update_buffer(s->cmd, bad.buffer, 0, &tag, 4));
    BAD(scoria_cmd_copy_buffer(s->cmd, bad.buffer, 0, buffer, 0, 4));
    BAD(scoria_cmd_copy_buffer(s->cmd, buffer, 0, bad.buffer, 0, 4));

    // These two may be null.
    ScoriaDrawDesc indirect = desc;
    indirect.arguments = bad.buffer;
    if (bad.buffer.id) BAD(scoria_cmd_draw_mesh(s->cmd, s->quad, 0, &indirect));
    if (bad.cmd.id) BAD(scoria_warm_up(s->context, bad.cmd, &compiled));
    the_next_frame_is_right(s);
}

static void null_stale_and_wrong_kind_handles_are_refused(Stage *s) {
    const ScoriaMeshDesc quad = quad_desc();
    Handles old = {.texture = new_target(s, "old", SCORIA_FORMAT_RGBA8, CELLS),
                   .buffer = new_buffer(s, NULL, 32),
                   .material = new_material(s->paint, "old")};
    OK(scoria_cmd_acquire(s->context, "old", &old.cmd));
    OK(scoria_mesh_create(s->context, &quad, &old.mesh));
    OK(scoria_cmd_release(old.cmd));
    OK(scoria_mesh_release(old.mesh));
    OK(scoria_texture_release(old.texture));
    OK(scoria_buffer_release(old.buffer));
    OK(scoria_material_release(old.material));
    const uint64_t shader = s->paint.id;
    commands_refuse(s, old, "stale");
    commands_refuse(s, (Handles){0}, "null");
    commands_refuse(s, (Handles){{shader}, {shader}, {shader}, {shader}, {shader}}, "is not a");

    const char *cause = "is not a context handle";
    const ScoriaContext context = {shader};
    uint32_t out;
    BAD(scoria_warm_up(context, s->cmd, &out));
    BAD(scoria_pipeline_cache_load(context, "missing", &out));
    BAD(scoria_pipeline_cache_save(context, "missing/file"));
}

static void huge_counts_and_offsets_are_refused(Stage *s) {
    const ScoriaSlice slice = {s->color, 0, 0}, far = {s->color, UINT32_MAX, UINT32_MAX};
    const ScoriaBuffer buffer = new_buffer(s, NULL, 32), other = new_buffer(s, NULL, 32);
    const ScoriaNamedValue value = {ID(_Slide), {SCORIA_VALUE_TYPE_FLOAT, 0, {0}}};
    ScoriaDrawDesc plain = paint_with(s->red), many = plain, indirect = plain;
    many.values = &value;
    many.value_count = UINT32_MAX;
    TOO_MANY(scoria_cmd_draw_mesh(s->cmd, s->quad, 0, &many));
    TOO_MANY(scoria_cmd_set_target_slices(s->cmd, &slice, SIZE_MAX, NULL, false));
    REFUSES("cannot fit", scoria_cmd_update_buffer(s->cmd, buffer, 0, &value, SIZE_MAX));

    ScoriaTemporaryDesc wide = strip_desc();
    ScoriaTexture texture;
    wide.width = UINT32_MAX;
    REJECTS(LIMIT_EXCEEDED, "limit", scoria_cmd_get_temporary_with(s->cmd, ID(_Wide), &wide, &texture));
    REJECTS(INVALID_COMMAND, "no mip", scoria_cmd_set_target_slices(s->cmd, &far, 1, NULL, false));
    REJECTS(INVALID_COMMAND, "pass its size", scoria_cmd_update_buffer(s->cmd, buffer, SIZE_MAX - 3, &value, 4));
    REJECTS(INVALID_COMMAND, "pass its size", scoria_cmd_copy_buffer(s->cmd, buffer, 4, other, 4, SIZE_MAX - 3));
    begin_strip(s);
    REJECTS(INVALID_COMMAND, "1 submeshes", scoria_cmd_draw_mesh(s->cmd, s->quad, UINT32_MAX, &plain));
    indirect.arguments = buffer;
    indirect.arguments_offset = UINT64_MAX - 3;
    begin_strip(s);
    REJECTS(INVALID_COMMAND, "pass its size", scoria_cmd_draw_mesh(s->cmd, s->quad, 0, &indirect));
    begin_strip(s);
    REJECTS(LIMIT_EXCEEDED, "limit", scoria_cmd_set_viewport(s->cmd, &(ScoriaRect){INT32_MAX, 0, UINT32_MAX, 1}));
    the_next_frame_is_right(s);
}

static void scopes_end_within_their_submit(Stage *s) {
    REJECTS(INVALID_COMMAND, "\"Open\" does not end", scoria_cmd_begin_scope(s->cmd, ID(Open)));
    REJECTS(INVALID_COMMAND, "no scope has begun", scoria_cmd_end_scope(s->cmd));
    OK(scoria_cmd_begin_scope(s->cmd, ID(Spanning)));
    flush(s);
    OK(scoria_cmd_end_scope(s->cmd));
    the_next_frame_is_right(s);
}

static void a_path_is_utf_8(Stage *s) {
    ScoriaBool used = true;
    REFUSES("path is not UTF-8", scoria_pipeline_cache_load(s->context, "missing/\xFF", &used));
    CHECK(!used);
    REFUSES("path is not UTF-8", scoria_pipeline_cache_save(s->context, "missing/\xFF"));
    FAILS(IO, "missing/\xC3\xA9", scoria_pipeline_cache_save(s->context, "missing/\xC3\xA9"));
    the_next_frame_is_right(s);
}

// Painter `n` covers the cells from `n` on in the colour whose bits are n + 1, with one draw for each cell.
typedef struct Painter {
    const Stage *stage;
    int n;
    ScoriaCommandBuffer cmd;
    pthread_t thread;
} Painter;

// Each round paints over the one before, and only the last is not grey. All use one material, and one array of values.
static void *paint(void *argument) {
    Painter *p = argument;
    ScoriaNamedValue values[] = {{ID(_Color), {SCORIA_VALUE_TYPE_FLOAT4, 0, {0}}},
                                 {ID(_Slide), {SCORIA_VALUE_TYPE_FLOAT, 0, {0}}}};
    ScoriaDrawDesc desc = paint_with(p->stage->red);
    desc.values = values;
    desc.value_count = COUNT(values);
    OK(scoria_cmd_acquire(p->stage->context, "painter", &p->cmd));
    for (int round = 1; round <= ROUNDS; round++) {
        for (int i = 0; i < 3; i++) values[0].value.floats[i] = round < ROUNDS ? 0.5f : (float)((p->n + 1) >> i & 1);
        for (int cell = p->n; cell < CELLS; cell++) {
            values[1].value.floats[0] = (float)cell;
            OK(scoria_cmd_draw_mesh(p->cmd, p->stage->quad, 0, &desc));
        }
    }
    return NULL;
}

static void threads_record_at_once_and_the_picture_follows_the_order_of_execution(Stage *s) {
    Painter painters[THREADS];
    for (int n = 0; n < THREADS; n++) {
        painters[n] = (Painter){.stage = s, .n = n};
        if (pthread_create(&painters[n].thread, NULL, paint, &painters[n])) abort();
    }
    for (int n = 0; n < THREADS; n++) pthread_join(painters[n].thread, NULL);

    const int orders[][THREADS] = {{0, 1, 2, 3, 4, 5, 6}, {6, 5, 4, 3, 2, 1, 0}, {1, 0, 3, 2, 6, 5, 4}};
    const char *pictures[] = {"RGYBMCWW", "RRRRRRRR", "RRYYMMMM"};
    for (size_t i = 0; i < COUNT(orders); i++) {
        begin_strip(s);
        for (int n = 0; n < THREADS; n++) OK(scoria_execute(s->context, painters[orders[i][n]].cmd));
        SAME_TEXT(picture_of(s, s->color), pictures[i]);
    }
}

int main(void) {
    RUN(descriptors_come_from_their_initialisers_and_have_a_size_or_a_scale);
    RUN(null_stale_and_wrong_kind_handles_are_refused);
    RUN(huge_counts_and_offsets_are_refused);
    RUN(scopes_end_within_their_submit);
    RUN(a_path_is_utf_8);
    RUN(threads_record_at_once_and_the_picture_follows_the_order_of_execution);
    return summary();
}
