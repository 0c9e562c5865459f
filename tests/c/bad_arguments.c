// What only C can get wrong: null pointers, unknown enum values, descriptor sizes, and counts that are garbage.
#include "stage.h"

#define REFUSES(causes, call) FAILS(INVALID_ARGUMENT, causes, call)
#define TOO_MANY(call) FAILS(LIMIT_EXCEEDED, "limit", call)

enum { UNKNOWN = 99 };

static void null_pointers_are_named(Stage *s) {
    const ScoriaRenderer red = put(s, s->red, 0);
    const Matrix matrix = in_cell(7);
    ScoriaCullingResults results;
    ScoriaMesh mesh;
    ScoriaTexture texture;
    ScoriaShader shader;
    ScoriaRenderer renderer;
    CHECK(scoria_id(NULL) == 0 && strstr(scoria_last_error(), "null"));
    REFUSES("view is null", scoria_cull(s->context, NULL, &results));
    REFUSES("drawing is null", scoria_draw_renderers(s->context, cull(s, strip_view()), NULL, NULL));
    REFUSES("desc is null", scoria_mesh_create(s->context, NULL, &mesh));
    REFUSES("desc is null", scoria_texture_create(s->context, NULL, &texture));
    REFUSES("desc is null", scoria_shader_create(s->context, NULL, &shader));
    REFUSES("desc is null", scoria_renderer_create(s->context, NULL, &renderer));
    REFUSES("colors is null", scoria_cmd_set_targets(s->cmd, NULL, 1, NULL));
    REFUSES("values is null", scoria_cmd_set_global_vector(s->cmd, ID(_Any), NULL, 4));
    REFUSES("matrix is null", scoria_cmd_set_global_matrix(s->cmd, ID(_Any), NULL));
    REFUSES("values is null", scoria_material_set_vector(s->red, ID(_Color), NULL, 4));
    REFUSES("matrix is null", scoria_material_set_matrix(s->red, ID(_Color), NULL));
    REFUSES("attributes is null", scoria_mesh_update_vertices(s->quad, 0, 4, NULL, 1));
    REFUSES("indices is null", scoria_mesh_update_indices(s->quad, 0, 6, NULL, SCORIA_INDEX_TYPE_U16));
    REFUSES("data is null", scoria_texture_update(s->color, NULL, 4 * CELLS));
    REFUSES("data is null", scoria_buffer_update(new_buffer(s, NULL, 4), 0, NULL, 4));
    REFUSES("matri|is null", scoria_renderer_set_transform(red, NULL));
    REFUSES("renderers is null", scoria_renderers_set_transforms(NULL, 1, 0, matrix.m, 0));
    REFUSES("materials is null", scoria_renderers_set_mesh(&red, 1, 0, s->quad, NULL, 1));
    DRAWS(s, "R.......");
}

static void a_null_out_pointer_creates_nothing(Stage *s) {
    const char *cause = "out is null";
    const ScoriaRendererDesc renderer = renderer_desc(s->quad, &s->red, 0);
    const ScoriaContextDesc context = context_desc();
    const ScoriaMeshDesc mesh = quad_desc();
    const ScoriaView view = strip_view();
    REFUSES(cause, scoria_context_create(&context, NULL));
    REFUSES(cause, scoria_context_device_name(s->context, NULL));
    REFUSES(cause, scoria_context_limits(s->context, NULL, sizeof(ScoriaLimits)));
    REFUSES(cause, scoria_context_next_message(s->context, NULL));
    REFUSES(cause, scoria_view_init(NULL, sizeof view));
    REFUSES(cause, scoria_cull(s->context, &view, NULL));
    REFUSES(cause, scoria_context_statistics(s->context, NULL, sizeof(ScoriaStatistics)));
    REFUSES(cause, scoria_cmd_acquire(s->context, NULL, NULL));
    REFUSES(cause, scoria_cmd_get_temporary(s->cmd, ID(_Empty), 0, 0, SCORIA_FORMAT_R8, NULL));
    REFUSES(cause, scoria_mesh_create(s->context, &mesh, NULL));
    REFUSES(cause, scoria_buffer_create(s->context, NULL, NULL, 4, NULL));
    REFUSES(cause, scoria_shader_standard(s->context, NULL));
    REFUSES(cause, scoria_material_create(s->paint, NULL, NULL));
    REFUSES(cause, scoria_material_get_value(s->red, ID(_Color), NULL));
    REFUSES(cause, scoria_renderer_create(s->context, &renderer, NULL));
    REFUSES(cause, scoria_renderers_create(s->context, &renderer, 1, 0, NULL));
    REFUSES(cause, scoria_request_texture_readback(s->context, s->color, UNKNOWN, 0, NULL));
    REFUSES(cause, scoria_request_fragment_count(s->context, NULL));
    DRAWS(s, "........");

    const ScoriaReadback readback = request(s, s->color, 0, 0);
    OK(scoria_submit(s->context));
    REFUSES(cause, scoria_readback_poll(readback, NULL, sizeof(ScoriaReadbackInfo)));
    REFUSES(cause, scoria_readback_read(readback, NULL, 4 * CELLS));
}

// The call is refused while this field holds no value of its enum, and the message has the field's name.
#define REFUSES_ENUM(owner, field, call)     \
    do {                                     \
        const uint32_t good = (owner).field; \
        (owner).field = UNKNOWN;             \
        REFUSES(#field "|unknown|99", call); \
        (owner).field = good;                \
    } while (0)

static void unknown_enum_values_in_a_frame_are_named(Stage *s) {
    const ScoriaId tag = ID(Paint);
    ScoriaRenderStateBlock block = scoria_render_state_block();
    ScoriaDrawingSettings drawing = drawing_with(&tag, 1);
    drawing.state_block = &block;
    ScoriaView view = strip_view();
    ScoriaSampler sampler = scoria_sampler();
    ScoriaCullingResults results;
    ScoriaTexture temporary;
    put(s, s->red, 0);
    REFUSES_ENUM(view, clip_space, scoria_cull(s->context, &view, &results));
    REFUSES_ENUM(view, front_face, scoria_cull(s->context, &view, &results));
    REFUSES_ENUM(block, depth_test, scoria_draw_renderers(s->context, cull(s, view), &drawing, NULL));
    REFUSES_ENUM(sampler, min_filter, scoria_cmd_set_global_texture(s->cmd, ID(_Map), s->color, &sampler));
    REFUSES_ENUM(sampler, wrap_v, scoria_cmd_set_global_texture(s->cmd, ID(_Map), s->color, &sampler));
    REFUSES("format|unknown", scoria_cmd_get_temporary(s->cmd, ID(_Any), 1, 1, UNKNOWN, &temporary));
    REFUSES("flags|unknown", scoria_cmd_clear(s->cmd, 8, NULL, 0, 0));
    REFUSES("mode|unknown", scoria_material_set_cull_mode(s->red, UNKNOWN));
    REFUSES("0 is not an id", scoria_material_set_float(s->red, 0, 1));
    REFUSES("is not an id", scoria_cmd_set_global_keyword(s->cmd, UINT32_MAX, true));
    CHECK(scoria_id("\xFF") == 0 && strstr(scoria_last_error(), "UTF-8"));
    DRAWS(s, "R.......");
}

static void unknown_enum_values_in_resources_are_named(Stage *s) {
    ScoriaVertexAttribute positions = quad_positions;
    ScoriaMeshDesc quad = quad_desc();
    ScoriaMesh mesh;
    quad.attributes = &positions;
    REFUSES_ENUM(quad, index_type, scoria_mesh_create(s->context, &quad, &mesh));
    REFUSES_ENUM(positions, semantic, scoria_mesh_create(s->context, &quad, &mesh));
    REFUSES_ENUM(positions, format, scoria_mesh_update_vertices(s->quad, 0, 4, &positions, 1));

    ScoriaTextureDesc image = texture_desc("image", SCORIA_FORMAT_R8, 1, 1);
    ScoriaTexture texture;
    REFUSES_ENUM(image, kind, scoria_texture_create(s->context, &image, &texture));
    REFUSES_ENUM(image, format, scoria_texture_create(s->context, &image, &texture));

    const ScoriaVariant variant = paint_variant();
    ScoriaPassDesc pass = pass_desc(ID(Paint), &variant, 1);
    ScoriaNamedValue slide = {ID(_Slide), {SCORIA_VALUE_TYPE_FLOAT, 0, {0}}};
    ScoriaShaderDesc desc = shader_desc("odd", &pass, 1);
    ScoriaShader shader;
    desc.value_defaults = &slide;
    desc.value_default_count = 1;
    REFUSES_ENUM(pass, cull, scoria_shader_create(s->context, &desc, &shader));
    REFUSES_ENUM(slide.value, value_type, scoria_shader_create(s->context, &desc, &shader));
    pass.alpha_blend.op = UNKNOWN;
    REFUSES("alpha_blend|unknown", scoria_shader_create(s->context, &desc, &shader));
    pass.stencil.back.fail = UNKNOWN;
    pass.alpha_blend.op = SCORIA_BLEND_OP_ADD;
    REFUSES("stencil|unknown", scoria_shader_create(s->context, &desc, &shader));
}

static void a_descriptor_that_is_too_small_or_uninitialised_is_refused(Stage *s) {
    ScoriaRendererDesc descs[] = {renderer_desc(s->quad, &s->red, 0), renderer_desc(s->quad, &s->red, 1)};
    const uint32_t sizes[] = {0, sizeof *descs - 8, 0xCDCDCDCD};
    ScoriaRenderer renderers[2];
    for (size_t i = 0; i < COUNT(sizes); i++) {
        descs[1].size = sizes[i];
        REFUSES("size|initialiser", scoria_renderer_create(s->context, &descs[1], renderers));
        REFUSES("size|initialiser|renderer 1", scoria_renderers_create(s->context, descs, 2, 0, renderers));
    }
    DRAWS(s, "........");
}

static void a_newer_headers_descriptor_works_until_a_new_field_is_set(Stage *s) {
    struct {
        ScoriaRendererDesc known;
        uint64_t added;
    } newer[2];
    ScoriaRenderer renderers[2];
    memset(newer, 0xFF, sizeof newer);
    for (int i = 0; i < 2; i++) {
        OK(scoria_renderer_desc_init(&newer[i].known, sizeof *newer));
        CHECK(newer[i].known.size == sizeof *newer && newer[i].added == 0);
        newer[i].known.mesh = s->quad;
        newer[i].known.materials = &s->red;
        newer[i].known.transform[12] = (float)i;
    }
    newer[1].added = 1;
    FAILS(UNSUPPORTED, "this version", scoria_renderers_create(s->context, &newer->known, 2, 0, renderers));
    DRAWS(s, "........");
    newer[1].added = 0;
    OK(scoria_renderers_create(s->context, &newer->known, 2, 0, renderers));
    DRAWS(s, "RR......");
}

static void a_result_is_written_only_as_far_as_its_size(Stage *s) {
    ScoriaLimits older = {0};
    older.commands = UNKNOWN;
    OK(scoria_context_limits(s->context, &older, offsetof(ScoriaLimits, commands)));
    CHECK(older.renderers > 0 && older.commands == UNKNOWN);
    REFUSES("sizeof", scoria_context_limits(s->context, &older, 0));
    REFUSES("sizeof", scoria_context_limits(s->context, &older, SIZE_MAX));
}

static void huge_counts_are_refused_before_anything_is_read(Stage *s) {
    const ScoriaRendererDesc desc = renderer_desc(s->quad, &s->green, 1);
    const ScoriaId tags[] = {ID(Paint)};
    const ScoriaDrawingSettings drawing = drawing_with(tags, UINT32_MAX);
    ScoriaRenderer red = put(s, s->red, 0), out;
    ScoriaBuffer buffer = new_buffer(s, NULL, 4);
    TOO_MANY(scoria_renderers_create(s->context, &desc, SIZE_MAX, 0, &out));
    TOO_MANY(scoria_renderers_set_transforms(&red, UINT32_MAX, 0, desc.transform, 0));
    TOO_MANY(scoria_renderers_set_enabled(&red, UINT32_MAX, 0, false));
    TOO_MANY(scoria_renderers_destroy(&red, UINT32_MAX, 0));
    TOO_MANY(scoria_renderers_set_mesh(&red, 1, 0, s->quad, &s->green, SIZE_MAX));
    TOO_MANY(scoria_cmd_set_targets(s->cmd, &s->color, SIZE_MAX, NULL));
    TOO_MANY(scoria_draw_renderers(s->context, cull(s, strip_view()), &drawing, NULL));
    REFUSES("cannot fit in memory", scoria_renderers_destroy(&red, SIZE_MAX, 0));
    REFUSES("cannot fit in memory", scoria_renderers_destroy(&red, 2, SIZE_MAX));
    REFUSES("matrices|stride is 48", scoria_renderers_set_transforms(&red, 1, 0, desc.transform, 48));
    REFUSES("2, 3 or 4", scoria_material_set_vector(s->red, ID(_Color), desc.transform, SIZE_MAX));
    REFUSES("palette|offset", scoria_buffer_update(buffer, SIZE_MAX, tags, 4));
    REFUSES("quad|vertex count", scoria_mesh_update_vertices(s->quad, UINT32_MAX, 4, &quad_positions, 1));
    REFUSES("quad|indices", scoria_mesh_update_indices(s->quad, 0, UINT32_MAX, quad_indices, SCORIA_INDEX_TYPE_U16));
    TOO_MANY(scoria_buffer_create(s->context, NULL, NULL, SIZE_MAX, &buffer));

    ScoriaMeshDesc meshes[] = {quad_desc(), quad_desc(), quad_desc()};
    ScoriaMesh mesh;
    meshes[0].vertex_count = meshes[1].index_count = meshes[2].attribute_count = UINT32_MAX;
    for (size_t i = 0; i < COUNT(meshes); i++) TOO_MANY(scoria_mesh_create(s->context, &meshes[i], &mesh));
    DRAWS(s, "R.......");
}

static void an_unknown_device_is_refused_with_the_known_ones(Stage *s) {
    ScoriaContextDesc desc = context_desc();
    ScoriaContext context = s->context;
    const char *known;
    OK(scoria_context_device_name(s->context, &known));
    desc.device = "Abacus 3000";
    FAILS(UNSUPPORTED, "Abacus 3000", scoria_context_create(&desc, &context));
    CHECK(context.id == 0 && strstr(scoria_last_error(), known));
    desc = context_desc();
    desc.frames_in_flight = 0;
    REFUSES("frames_in_flight", scoria_context_create(&desc, &context));
}

int main(void) {
    RUN(null_pointers_are_named);
    RUN(a_null_out_pointer_creates_nothing);
    RUN(unknown_enum_values_in_a_frame_are_named);
    RUN(unknown_enum_values_in_resources_are_named);
    RUN(a_descriptor_that_is_too_small_or_uninitialised_is_refused);
    RUN(a_newer_headers_descriptor_works_until_a_new_field_is_set);
    RUN(a_result_is_written_only_as_far_as_its_size);
    RUN(huge_counts_are_refused_before_anything_is_read);
    RUN(an_unknown_device_is_refused_with_the_known_ones);
    return summary();
}
