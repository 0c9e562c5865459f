// Well-formed calls with wrong contents are refused with the cause, change nothing, and leave the next frame right.
#include <math.h>

#include "probe.h"

#define REFUSES(causes, call) FAILS(INVALID_ARGUMENT, causes, call)
// What the stage's command buffer holds makes a submit fail.
#define REJECTS(stage, causes) (flush(stage), FAILS(INVALID_COMMAND, causes, scoria_submit((stage)->context)))

static void a_wrong_or_unknown_property_is_named(Stage *s) {
    const ScoriaMaterial probe = new_probe(s, NULL);
    const ScoriaBuffer buffer = new_buffer(s, NULL, 4);
    ScoriaValue value;
    put(s, s->red, 0);
    REFUSES("\"red\"|_Color|is a float4, but a float was", scoria_material_set_float(s->red, ID(_Color), 0));
    REFUSES("_Color|a float3 was", scoria_material_set_vector(s->red, ID(_Color), FLOATS(0, 1, 0), 3));
    REFUSES("_Slide|an int was", scoria_material_set_int(s->red, ID(_Slide), 1));
    REFUSES("_Color|NaN", scoria_material_set_vector(s->red, ID(_Color), FLOATS(0, 1, 0, NAN), 4));
    REFUSES("\"red\"|no value|_Colour|_Color", scoria_material_set_float(s->red, ID(_Colour), 0));
    REFUSES("no value|_Colour", scoria_material_get_value(s->red, ID(_Colour), &value));
    REFUSES("no variant|_FOG", scoria_material_set_keyword(s->red, ID(_FOG), true));
    REFUSES("no texture|_Map", scoria_material_set_texture(s->red, ID(_Map), s->color, NULL));
    REFUSES("_Map|not a value", scoria_material_set_float(probe, ID(_Map), 0));
    REFUSES("_Map|a buffer was", scoria_material_set_buffer(probe, ID(_Map), buffer));
    REFUSES("_Palette|is a buffer", scoria_material_set_texture(probe, ID(_Palette), s->color, NULL));
    DRAWS(s, "R.......");
}

static void a_bad_mesh_or_update_is_refused_whole(Stage *s) {
    const uint16_t last_is_past[] = {0, 0, 0, 0, 0, 4};
    const ScoriaSubmesh shifted = {0, 6, 1};
    ScoriaMeshDesc desc = quad_desc();
    ScoriaMesh mesh = s->quad;
    put(s, s->red, 0);
    desc.indices = last_is_past;
    REFUSES("quad|vertex 4|vertex count of 4", scoria_mesh_create(s->context, &desc, &mesh));
    CHECK(mesh.id == 0);
    desc = quad_desc();
    desc.submeshes = &shifted;
    desc.submesh_count = 1;
    REFUSES("submesh 0|vertex 4", scoria_mesh_create(s->context, &desc, &mesh));
    REFUSES("quad|vertex 4", scoria_mesh_update_indices(s->quad, 0, 6, last_is_past, SCORIA_INDEX_TYPE_U16));
    REFUSES("U16", scoria_mesh_update_indices(s->quad, 0, 3, (const uint32_t[3]){0}, SCORIA_INDEX_TYPE_U32));

    const float zeros[4][3] = {{0}}, last_is_nan[4][3] = {{0}, {0}, {0}, {0, 0, NAN}};
    ScoriaVertexAttribute attributes[] = {quad_positions, quad_positions};
    attributes[0].data = last_is_nan;
    REFUSES("vertex 3|NaN", scoria_mesh_update_vertices(s->quad, 0, 4, attributes, 1));
    attributes[0].data = zeros;
    attributes[1].semantic = SCORIA_SEMANTIC_NORMAL;
    REFUSES("quad|no Normal", scoria_mesh_update_vertices(s->quad, 0, 4, attributes, 2));
    DRAWS(s, "R.......");
}

static void data_of_the_wrong_size_is_refused(Stage *s) {
    const uint32_t reds[CELLS] = {RED, RED}, zeros[CELLS] = {0};
    const ScoriaTexture image = new_image(s, CELLS, 1, reds);
    const ScoriaBuffer buffer = new_buffer(s, reds, 12);
    const ScoriaMaterial probe = new_probe(s, NULL);
    REFUSES("image|31 bytes|takes 32", scoria_texture_update(image, zeros, sizeof zeros - 1));
    REFUSES("palette|size of 12", scoria_buffer_update(buffer, 4, zeros, 12));
    SAME_TEXT(picture_of(s, image), "RR......");
    OK(scoria_material_set_buffer(probe, ID(_Palette), buffer));
    SAME_TEXT(show(s, probe, ID(Buffer)), "RR.RR.RR");
}

// A list is long enough for any unrolled or batched loop to have applied its start before it meets the end.
enum { MANY = 1001 };

static void a_bad_last_transform_moves_and_creates_nothing(Stage *s) {
    static ScoriaRendererDesc descs[MANY];
    static ScoriaRenderer renderers[MANY], none[MANY];
    static float rows[MANY][12];
    const Matrix transposed = {{1, 0, 0, 3, 0, 1, 0, 0, 0, 0, 1, 0.5f, 0, 0, 0, 1}};
    Matrix bad[] = {in_cell(3), in_cell(3), transposed};
    const char *causes[] = {"renderer 1000|NaN", "renderer 1000|infinity", "renderer 1000|transposed"};
    bad[0].m[14] = NAN;
    bad[1].m[0] = INFINITY;
    for (int i = 0; i < MANY; i++) descs[i] = renderer_desc(s->quad, &s->red, 0);
    OK(scoria_renderers_create(s->context, descs, MANY, 0, renderers));
    for (int i = 0; i < MANY; i++) descs[i] = renderer_desc(s->quad, &s->green, 5);

    for (size_t i = 0; i < COUNT(bad); i++) {
        memcpy(descs[MANY - 1].transform, bad[i].m, sizeof bad[i].m);
        REFUSES(causes[i], scoria_renderers_set_transforms(renderers, MANY, 0, descs->transform, sizeof *descs));
        REFUSES(causes[i], scoria_renderers_create(s->context, descs, MANY, 0, none));
        REFUSES(strchr(causes[i], '|') + 1, scoria_renderer_set_transform(renderers[0], bad[i].m));
        DRAWS(s, "R.......");
    }
    for (int i = 0; i < MANY; i++) memcpy(rows[i], transposed.m, sizeof *rows);
    rows[MANY - 1][11] = NAN;
    REFUSES(causes[0], scoria_renderers_set_transforms_3x4(renderers, MANY, 0, rows[0], 0));
    DRAWS(s, "R.......");
}

static void a_refused_move_keeps_the_move_before_it(Stage *s) {
    const ScoriaRenderer pair[] = {put(s, s->red, 0), put(s, s->green, 1)};
    Matrix matrices[] = {in_cell(2), in_cell(3)};
    DRAWS(s, "RG......");
    OK(scoria_renderers_set_transforms(pair, 2, 0, matrices->m, 0));
    matrices[0].m[0] = -1;
    matrices[1].m[0] = NAN;
    REFUSES("renderer 1|NaN", scoria_renderers_set_transforms(pair, 2, 0, matrices->m, 0));
    DRAWS(s, "..RG....");
}

static void a_bad_renderer_setting_is_refused(Stage *s) {
    const ScoriaRenderer red = put(s, s->red, 0);
    const ScoriaMaterial two[] = {s->green, s->blue};
    const ScoriaBounds inside_out = {{100, 0, 0}, {1, -1, 1}};
    REFUSES("layer is 32", scoria_renderers_set_layer(&red, 1, 0, 32));
    REFUSES("negative extent", scoria_renderers_set_bounds(&red, 1, 0, &inside_out));
    REFUSES("1 submesh|2 materials", scoria_renderers_set_mesh(&red, 1, 0, s->quad, two, 2));
    REFUSES("renderer 0|1 submesh", scoria_renderers_set_material(&red, 1, 0, 1, s->blue));
    DRAWS(s, "R.......");
}

static void a_bad_view_time_or_filter_is_refused(Stage *s) {
    ScoriaView nan = strip_view(), flat = strip_view();
    ScoriaFilteringSettings empty = scoria_filtering_settings();
    ScoriaCullingResults results;
    nan.view[13] = NAN;
    flat.projection[0] = 0;
    empty.min_queue = 1;
    empty.max_queue = 0;
    put(s, s->red, 0);
    REFUSES("view matrix|NaN", scoria_cull(s->context, &nan, &results));
    REFUSES("projection matrix|no inverse", scoria_cull(s->context, &flat, &results));
    REFUSES("time|NaN", scoria_begin_frame(s->context, NAN));
    REFUSES("queue range|empty", draw_paint(s, cull(s, strip_view()), &empty));
    DRAWS(s, "R.......");
}

static void spirv_cut_anywhere_is_refused(Stage *s) {
    ScoriaVariant variant = paint_variant();
    const ScoriaPassDesc pass = pass_desc(ID(Paint), &variant, 1);
    const ScoriaShaderDesc desc = shader_desc("cut", &pass, 1);
    ScoriaShader shader;
    for (variant.vertex_size = 1; variant.vertex_size < sizeof paint_vert; variant.vertex_size += 7) {
        const ScoriaStatus status = scoria_shader_create(s->context, &desc, &shader);
        FAILS(INVALID_SHADER, "\"cut\"|Paint|vertex shader|truncated", status);
    }
    variant = paint_variant();
    variant.fragment_size -= 4;
    FAILS(INVALID_SHADER, "fragment shader|truncated", scoria_shader_create(s->context, &desc, &shader));
    variant.vertex = "#version 450";
    variant.vertex_size = 12;
    FAILS(INVALID_SHADER, "not SPIR-V", scoria_shader_create(s->context, &desc, &shader));
    put(s, s->red, 0);
    DRAWS(s, "R.......");
}

static void incompatible_targets_reject_the_submit(Stage *s) {
    const ScoriaTexture narrow = new_target(s, "narrow", SCORIA_FORMAT_RGBA8, 4), twice[] = {s->color, s->color};
    const ScoriaTexture image = new_image(s, CELLS, 1, (const uint32_t[CELLS]){0});
    const struct {
        const ScoriaTexture *colors, *depth;
        size_t count;
        const char *causes;
    } cases[] = {
        {&narrow, &s->depth, 1, "\"stage\"|narrow|4×1|depth|8×1"},
        {&s->depth, NULL, 1, "depth|cannot be a colour target"},
        {NULL, &s->color, 0, "strip|cannot be|depth target"},
        {twice, &s->depth, 2, "strip|twice"},
        {&image, &s->depth, 1, "image|not created as a target"},
        {&s->color, NULL, 1, "\"red\"|Paint|no depth target"},
        {NULL, &s->depth, 0, "\"red\"|Paint|colour target"},
    };
    put(s, s->red, 0);
    for (size_t i = 0; i < COUNT(cases); i++) {
        OK(scoria_cmd_set_targets(s->cmd, cases[i].colors, cases[i].count, cases[i].depth));
        flush(s);
        OK(draw_paint(s, cull(s, strip_view()), NULL));
        REJECTS(s, cases[i].causes);
        DRAWS(s, "R.......");
    }
}

static void a_command_that_lacks_what_it_needs_rejects_the_submit(Stage *s) {
    const ScoriaMaterial probe = new_probe(s, NULL);
    ScoriaTexture temporary;
    put(s, s->red, 0);
    OK(scoria_cmd_clear(s->cmd, SCORIA_CLEAR_COLOR, NULL, 0, 0));
    REJECTS(s, "no target is set");
    record_probe(s, s->color, probe, ID(Missing));
    REJECTS(s, "probe|no pass|Missing");
    record_probe(s, s->color, probe, ID(Texture));
    REJECTS(s, "probe|_Map|neither the material nor the globals");
    OK(scoria_cmd_set_global_texture(s->cmd, ID(_Map), s->color, NULL));
    record_probe(s, s->color, probe, ID(Texture));
    REJECTS(s, "_Map|also one of the targets");
    cull(s, strip_view());
    OK(scoria_cmd_set_global_int(s->cmd, ID(_GlobalFloat), 1));
    record_probe(s, s->color, probe, ID(Values));
    REJECTS(s, "_GlobalFloat|is a float, but an int");
    OK(scoria_cmd_get_temporary(s->cmd, ID(_Brief), 1, 1, SCORIA_FORMAT_RGBA8, &temporary));
    DRAWS(s, "R.......");
    OK(scoria_cmd_blit(s->cmd, temporary, s->color, false));
    REJECTS(s, "_Brief|does not exist");
    DRAWS(s, "R.......");
}

static void a_rejected_submit_runs_nothing_and_keeps_the_scenes_changes(Stage *s) {
    uint32_t texels[CELLS];
    put(s, s->red, 0);
    DRAWS(s, "R.......");
    put(s, s->green, 1);
    OK(scoria_material_set_float(s->red, ID(_Slide), 4));
    OK(scoria_cmd_set_global_keyword(s->cmd, ID(_INVERT), true));
    clear_strip(s);
    const ScoriaCullingResults results = cull(s, strip_view());
    OK(draw_paint(s, results, NULL));
    const ScoriaReadback readback = request(s, s->color, 0, 0);
    REFUSES("not been submitted", scoria_readback_read(readback, texels, sizeof texels));
    request(s, s->color, 1, 0);
    REJECTS(s, "strip|no mip 1");

    REFUSES("rejected", scoria_readback_read(readback, texels, sizeof texels));
    FAILS(INVALID_HANDLE, "stale|cull again", draw_paint(s, results, NULL));
    SAME_TEXT(picture_of(s, s->color), "R.......");
    DRAWS(s, ".G..R...");
    const ScoriaReadback good = request(s, s->color, 0, 0);
    OK(scoria_submit(s->context));
    REFUSES("32 bytes|28", scoria_readback_read(good, texels, sizeof texels - 4));
}

int main(void) {
    RUN(a_wrong_or_unknown_property_is_named);
    RUN(a_bad_mesh_or_update_is_refused_whole);
    RUN(data_of_the_wrong_size_is_refused);
    RUN(a_bad_last_transform_moves_and_creates_nothing);
    RUN(a_refused_move_keeps_the_move_before_it);
    RUN(a_bad_renderer_setting_is_refused);
    RUN(a_bad_view_time_or_filter_is_refused);
    RUN(spirv_cut_anywhere_is_refused);
    RUN(incompatible_targets_reject_the_submit);
    RUN(a_command_that_lacks_what_it_needs_rejects_the_submit);
    RUN(a_rejected_submit_runs_nothing_and_keeps_the_scenes_changes);
    return summary();
}
