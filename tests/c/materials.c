// Shaders, materials and globals: what the host sets is what a shader reads.
#include "probe.h"

// The columns of shaders/values.frag.
enum { SCALARS, TRIPLE, MATRIX, GLOBAL_SCALARS, GLOBAL_MATRIX, TIME, EYE };

typedef struct Values {
    float column[CELLS][4];
} Values;

#define HOLDS(actual, ...) CHECK(memcmp(actual, FLOATS(__VA_ARGS__), sizeof FLOATS(__VA_ARGS__)) == 0)

static Values read_values(Stage *s, ScoriaMaterial probe) {
    const ScoriaTexture target = new_target(s, "values", SCORIA_FORMAT_RGBA32F, CELLS);
    ScoriaView view = strip_view();
    view.view[12] = -3;
    cull(s, view);
    record_probe(s, target, probe, ID(Values));
    Values values;
    collect(s, request(s, target, 0, 0), &values, sizeof values);
    OK(scoria_texture_release(target));
    return values;
}

static void material_values_reach_the_shader_and_come_back(Stage *s) {
    const ScoriaMaterial probe = new_probe(s, NULL);
    const Matrix matrix = in_cell(9);
    OK(scoria_material_set_int(probe, ID(_Int), -7));
    OK(scoria_material_set_float(probe, ID(_Float), 1.5f));
    OK(scoria_material_set_vector(probe, ID(_Pair), FLOATS(2, 3), 2));
    OK(scoria_material_set_vector(probe, ID(_Triple), FLOATS(4, 5, 6), 3));
    OK(scoria_material_set_matrix(probe, ID(_Matrix), matrix.m));
    const Values values = read_values(s, probe);
    HOLDS(values.column[SCALARS], -7, 1.5f, 2, 3);
    HOLDS(values.column[TRIPLE], 4, 5, 6);
    HOLDS(values.column[MATRIX], 9, 0, 0.5f, 1);

    ScoriaValue value;
    OK(scoria_material_get_value(probe, ID(_Int), &value));
    CHECK(value.value_type == SCORIA_VALUE_TYPE_INT && value.integer == -7);
    OK(scoria_material_get_value(probe, ID(_Matrix), &value));
    CHECK(value.value_type == SCORIA_VALUE_TYPE_MATRIX && memcmp(value.floats, matrix.m, sizeof matrix.m) == 0);
}

static void globals_outlast_their_submit_until_they_are_unset(Stage *s) {
    const ScoriaMaterial probe = new_probe(s, NULL);
    const Matrix matrix = in_cell(-2);
    OK(scoria_cmd_set_global_int(s->cmd, ID(_GlobalInt), 11));
    OK(scoria_cmd_set_global_float(s->cmd, ID(_GlobalFloat), 0.25f));
    OK(scoria_cmd_set_global_vector(s->cmd, ID(_GlobalPair), FLOATS(12, 13), 2));
    OK(scoria_cmd_set_global_matrix(s->cmd, ID(_GlobalMatrix), matrix.m));
    Values values = read_values(s, probe);
    HOLDS(values.column[GLOBAL_SCALARS], 11, 0.25f, 12, 13);
    HOLDS(values.column[GLOBAL_MATRIX], -2, 0, 0.5f, 1);
    OK(scoria_cmd_unset_global(s->cmd, ID(_GlobalFloat)));
    values = read_values(s, probe);
    HOLDS(values.column[GLOBAL_SCALARS], 11, 0, 12, 13);
}

static void shaders_see_the_time_and_the_eye(Stage *s) {
    OK(scoria_begin_frame(s->context, 10));
    OK(scoria_begin_frame(s->context, 10.5));
    const Values values = read_values(s, new_probe(s, NULL));
    HOLDS(values.column[TIME], 10.5f, 0.5f);
    CHECK(values.column[EYE][0] == 3);
}

static void keywords_of_a_material_or_global_choose_the_variant(Stage *s) {
    put(s, s->red, 0);
    put(s, s->green, 1);
    OK(scoria_material_set_keyword(s->red, ID(_INVERT), true));
    DRAWS(s, "CG......");
    OK(scoria_material_set_keyword(s->red, ID(_INVERT), false));
    DRAWS(s, "RG......");
    OK(scoria_cmd_set_global_keyword(s->cmd, ID(_INVERT), true));
    DRAWS(s, "CM......");
    DRAWS(s, "CM......");
    OK(scoria_cmd_set_global_keyword(s->cmd, ID(_INVERT), false));
    DRAWS(s, "RG......");
}

static void a_materials_cull_mode_replaces_its_passes(Stage *s) {
    ScoriaView turned = strip_view();
    turned.front_face = SCORIA_WINDING_CLOCKWISE;
    put(s, s->red, 0);
    put(s, s->green, 1);
    OK(scoria_material_set_cull_mode(s->red, SCORIA_CULL_MODE_FRONT));
    DRAWS(s, ".G......");
    SAME_TEXT(draw_view(s, turned, NULL), "R.......");
    OK(scoria_material_unset_cull_mode(s->red));
    DRAWS(s, "RG......");
}

static void a_passes_state_and_a_shaders_queue_apply(Stage *s) {
    const ScoriaVariant variant = paint_variant();
    ScoriaPassDesc pass = pass_desc(ID(Paint), &variant, 1);
    pass.color_blend.dst = SCORIA_BLEND_FACTOR_ONE;
    pass.color_mask = 2;
    pass.depth_write = false;
    pass.depth_test = SCORIA_DEPTH_TEST_ALWAYS;
    pass.stencil.front.test = SCORIA_STENCIL_TEST_EQUAL;
    pass.stencil.reference = 5;
    ScoriaShaderDesc desc = shader_desc("glow", &pass, 1);
    desc.queue = 3000;
    ScoriaShader glow;
    OK(scoria_shader_create(s->context, &desc, &glow));
    put(s, new_paint(glow, "cyan", 0, 1, 1), 0);
    put(s, new_paint(glow, "black", 0, 0, 0), 1);
    put(s, s->red, 0);
    put(s, s->green, 1);

    s->depth = new_target(s, "stencil", SCORIA_FORMAT_DEPTH_STENCIL, CELLS);
    for (uint8_t stencil = 4; stencil <= 5; stencil++) {
        OK(scoria_cmd_set_targets(s->cmd, NULL, 0, &s->depth));
        OK(scoria_cmd_clear(s->cmd, SCORIA_CLEAR_STENCIL, NULL, 0, stencil));
        DRAWS(s, stencil == 5 ? "YG......" : "RG......");
    }
}

static void a_texture_is_the_materials_or_else_the_default(Stage *s) {
    const ScoriaTextureDefault white = {ID(_Map), SCORIA_DEFAULT_TEXTURE_WHITE};
    const ScoriaMaterial probe = new_probe(s, &white);
    const ScoriaTexture image = new_image(s, 4, 1, (const uint32_t[]){RED, GREEN, 0, BLUE});
    const ScoriaSampler mirror = nearest(SCORIA_WRAP_MIRROR);
    SAME_TEXT(show(s, probe, ID(Texture)), "WWWWWWWW");
    OK(scoria_material_set_texture(probe, ID(_Map), image, NULL));
    SAME_TEXT(show(s, probe, ID(Texture)), "RG.BRG.B");
    OK(scoria_material_set_texture(probe, ID(_Map), image, &mirror));
    OK(scoria_texture_update(image, (const uint32_t[]){BLUE, 0, GREEN, RED}, 16));
    OK(scoria_texture_release(image));
    SAME_TEXT(show(s, probe, ID(Texture)), "B.GRRG.B");
    OK(scoria_material_unset(probe, ID(_Map)));
    SAME_TEXT(show(s, probe, ID(Texture)), "WWWWWWWW");
}

static void a_texture_without_a_default_is_the_global(Stage *s) {
    const ScoriaSampler clamp = nearest(SCORIA_WRAP_CLAMP);
    const ScoriaTexture image = new_image(s, 2, 1, (const uint32_t[]){RED, BLUE});
    OK(scoria_cmd_set_global_texture(s->cmd, ID(_Map), image, &clamp));
    OK(scoria_texture_release(image));
    SAME_TEXT(show(s, new_probe(s, NULL), ID(Texture)), "RRBBBBBB");
}

static void a_buffer_is_the_materials_or_else_the_global(Stage *s) {
    const ScoriaMaterial probe = new_probe(s, NULL);
    const uint32_t colors[] = {RED, GREEN};
    const ScoriaBuffer global = new_buffer(s, colors, sizeof colors), own = new_buffer(s, NULL, 16);
    OK(scoria_cmd_set_global_buffer(s->cmd, ID(_Palette), global));
    OK(scoria_buffer_release(global));
    OK(scoria_material_set_buffer(probe, ID(_Palette), own));
    OK(scoria_buffer_update(own, 4, colors, sizeof colors));
    SAME_TEXT(show(s, probe, ID(Buffer)), ".RG..RG.");
    OK(scoria_material_unset(probe, ID(_Palette)));
    SAME_TEXT(show(s, probe, ID(Buffer)), "RGRGRGRG");
}

static void the_standard_shader_cuts_out_where_asked(Stage *s) {
    ScoriaShader standard;
    OK(scoria_shader_create_standard(s->context, &standard));
    for (int cell = 0; cell < 3; cell++) {
        const ScoriaMaterial material = new_material(standard, NULL);
        OK(scoria_material_set_vector(material, ID(_BaseColor), FLOATS(1, 0, 1, cell == 2 ? 0.75f : 0.25f), 4));
        OK(scoria_material_set_keyword(material, ID(_ALPHATEST_ON), cell > 0));
        put(s, material, cell);
    }
    ScoriaTexture gbuffer[4] = {s->color};
    for (int i = 1; i < 4; i++) gbuffer[i] = new_target(s, "gbuffer", SCORIA_FORMAT_RGBA8, CELLS);
    const ScoriaId tags[] = {ID(DepthOnly), ID(GBuffer)};
    const ScoriaCullingResults results = cull(s, strip_view());
    clear_strip(s);
    for (size_t pass = 0; pass < 2; pass++) {
        const ScoriaDrawingSettings drawing = drawing_with(&tags[pass], 1);
        OK(scoria_cmd_set_targets(s->cmd, gbuffer, 4 * pass, &s->depth));
        flush(s);
        OK(scoria_draw_renderers(s->context, results, &drawing, NULL));
    }
    SAME_TEXT(picture_of(s, s->color), "M.M.....");
}

int main(void) {
    RUN(material_values_reach_the_shader_and_come_back);
    RUN(globals_outlast_their_submit_until_they_are_unset);
    RUN(shaders_see_the_time_and_the_eye);
    RUN(keywords_of_a_material_or_global_choose_the_variant);
    RUN(a_materials_cull_mode_replaces_its_passes);
    RUN(a_passes_state_and_a_shaders_queue_apply);
    RUN(a_texture_is_the_materials_or_else_the_default);
    RUN(a_texture_without_a_default_is_the_global);
    RUN(a_buffer_is_the_materials_or_else_the_global);
    RUN(the_standard_shader_cuts_out_where_asked);
    return summary();
}
