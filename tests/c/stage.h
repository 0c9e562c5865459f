// The scene that the C tests draw: a strip of eight cells, one pixel each, whose picture is read back as text.
//
// Cell `n` spans X from n to n + 1, and a lesser Z is nearer. "R.G....." is red in cell 0 and green in cell 2; the
// other letters are Blue, Yellow, Magenta, Cyan and White, and `?` is any other colour.
#ifndef STAGE_H
#define STAGE_H

#include "check.h"

enum { CELLS = 8 };

// RGBA8 texels, on a little-endian host.
#define RED 0xFF0000FFu
#define GREEN 0xFF00FF00u
#define BLUE 0xFFFF0000u
#define WHITE 0xFFFFFFFFu

#define ID(name) scoria_id(#name)
#define FLOATS(...) ((const float[]){__VA_ARGS__})
// Runs a test on a stage of its own.
#define RUN(test) run_on_stage(test, #test)
// A whole frame of the scene looks like this.
#define DRAWS(stage, expected) SAME_TEXT(draw_frame(stage), expected)

typedef struct Stage {
    ScoriaContext context;
    ScoriaCommandBuffer cmd;
    ScoriaTexture color, depth;
    ScoriaMesh quad;
    ScoriaShader paint;
    ScoriaMaterial red, green, blue;
    char picture[CELLS + 1];
} Stage;

typedef struct Matrix {
    float m[16];
} Matrix;

static const uint32_t paint_vert[] =
#include "paint.vert.inc"
    ;
static const uint32_t paint_frag[] =
#include "paint.frag.inc"
    ;
static const uint32_t invert_frag[] =
#include "invert.frag.inc"
    ;

static const float quad_corners[4][3] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
static const uint16_t quad_indices[6] = {0, 1, 2, 0, 2, 3};
static const ScoriaVertexAttribute quad_positions = {SCORIA_SEMANTIC_POSITION, SCORIA_VERTEX_FORMAT_FLOAT3,
                                                     quad_corners, 0};

// Creating things

static inline ScoriaContextDesc context_desc(void) {
    const char *strict = getenv("SCORIA_TEST_STRICT");
    ScoriaContextDesc desc = scoria_context_desc();
    desc.validation = true;
    desc.strict = strict && strcmp(strict, "1") == 0;
    return desc;
}

static inline ScoriaMeshDesc quad_desc(void) {
    ScoriaMeshDesc desc = scoria_mesh_desc();
    desc.name = "quad";
    desc.vertex_count = COUNT(quad_corners);
    desc.attributes = &quad_positions;
    desc.attribute_count = 1;
    desc.indices = quad_indices;
    desc.index_count = COUNT(quad_indices);
    desc.index_type = SCORIA_INDEX_TYPE_U16;
    return desc;
}

static inline ScoriaTextureDesc texture_desc(const char *name, ScoriaFormat format, uint32_t width, uint32_t height) {
    ScoriaTextureDesc desc = scoria_texture_desc();
    desc.name = name;
    desc.format = format;
    desc.width = width;
    desc.height = height;
    return desc;
}

static inline ScoriaTexture new_texture(Stage *s, ScoriaTextureDesc desc) {
    ScoriaTexture texture;
    OK(scoria_texture_create(s->context, &desc, &texture));
    return texture;
}

static inline ScoriaTexture new_target(Stage *s, const char *name, ScoriaFormat format, uint32_t width) {
    ScoriaTextureDesc desc = texture_desc(name, format, width, 1);
    desc.target = true;
    return new_texture(s, desc);
}

static inline ScoriaTexture new_image(Stage *s, uint32_t width, uint32_t height, const uint32_t *texels) {
    ScoriaTextureDesc desc = texture_desc("image", SCORIA_FORMAT_RGBA8, width, height);
    desc.data = texels;
    desc.data_size = width * height * sizeof *texels;
    return new_texture(s, desc);
}

static inline ScoriaBuffer new_buffer(Stage *s, const void *data, size_t size) {
    ScoriaBuffer buffer;
    OK(scoria_buffer_create(s->context, "palette", data, size, &buffer));
    return buffer;
}

static inline ScoriaPassDesc pass_desc(ScoriaId tag, const ScoriaVariant *variants, uint32_t count) {
    ScoriaPassDesc pass = scoria_pass_desc();
    pass.tag = tag;
    pass.variants = variants;
    pass.variant_count = count;
    return pass;
}

static inline ScoriaShaderDesc shader_desc(const char *name, const ScoriaPassDesc *passes, uint32_t count) {
    ScoriaShaderDesc desc = scoria_shader_desc();
    desc.name = name;
    desc.passes = passes;
    desc.pass_count = count;
    return desc;
}

static inline ScoriaVariant paint_variant(void) {
    return (ScoriaVariant){paint_vert, sizeof paint_vert, paint_frag, sizeof paint_frag, NULL, 0, NULL, 0};
}

// Its one pass is Paint. _Color is white until it is set, and the keyword _INVERT draws the complement.
static inline ScoriaShader new_paint_shader(Stage *s) {
    const ScoriaId invert = ID(_INVERT);
    const ScoriaVariant variants[] = {
        paint_variant(), {paint_vert, sizeof paint_vert, invert_frag, sizeof invert_frag, &invert, 1, NULL, 0}};
    const ScoriaPassDesc pass = pass_desc(ID(Paint), variants, COUNT(variants));
    const ScoriaNamedValue white = {ID(_Color), {SCORIA_VALUE_TYPE_FLOAT4, 0, {1, 1, 1, 1}}};
    ScoriaShaderDesc desc = shader_desc("paint", &pass, 1);
    desc.value_defaults = &white;
    desc.value_default_count = 1;
    ScoriaShader shader;
    OK(scoria_shader_create(s->context, &desc, &shader));
    return shader;
}

static inline ScoriaMaterial new_material(ScoriaShader shader, const char *name) {
    ScoriaMaterial material;
    OK(scoria_material_create(shader, name, &material));
    return material;
}

static inline ScoriaMaterial new_paint(ScoriaShader shader, const char *name, float red, float green, float blue) {
    const ScoriaMaterial material = new_material(shader, name);
    OK(scoria_material_set_vector(material, ID(_Color), FLOATS(red, green, blue, 1), 4));
    return material;
}

static inline Matrix in_cell(int cell) {
    return (Matrix){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, (float)cell, 0, 0.5f, 1}};
}

static inline ScoriaRendererDesc renderer_desc(ScoriaMesh mesh, const ScoriaMaterial *materials, int cell) {
    const Matrix transform = in_cell(cell);
    ScoriaRendererDesc desc = scoria_renderer_desc();
    desc.mesh = mesh;
    desc.materials = materials;
    memcpy(desc.transform, transform.m, sizeof desc.transform);
    return desc;
}

static inline ScoriaRenderer new_renderer(Stage *s, ScoriaRendererDesc desc) {
    ScoriaRenderer renderer;
    OK(scoria_renderer_create(s->context, &desc, &renderer));
    return renderer;
}

static inline ScoriaRenderer put(Stage *s, ScoriaMaterial material, int cell) {
    return new_renderer(s, renderer_desc(s->quad, &material, cell));
}

// Drawing

static inline ScoriaView strip_view(void) {
    ScoriaView view = scoria_view();
    view.projection[0] = 2.0f / CELLS;
    view.projection[5] = 2;
    view.projection[12] = view.projection[13] = -1;
    return view;
}

static inline ScoriaCullingResults cull(Stage *s, ScoriaView view) {
    ScoriaCullingResults results;
    OK(scoria_cull(s->context, &view, &results));
    return results;
}

static inline ScoriaDrawingSettings drawing_with(const ScoriaId *tags, uint32_t count) {
    ScoriaDrawingSettings drawing = scoria_drawing_settings();
    drawing.pass_tags = tags;
    drawing.pass_tag_count = count;
    return drawing;
}

static inline ScoriaStatus draw_paint(Stage *s, ScoriaCullingResults results, const ScoriaFilteringSettings *filter) {
    const ScoriaId tag = ID(Paint);
    const ScoriaDrawingSettings drawing = drawing_with(&tag, 1);
    return scoria_draw_renderers(s->context, results, &drawing, filter);
}

// Executes what the stage's command buffer holds, and empties it.
static inline void flush(Stage *s) {
    OK(scoria_execute(s->context, s->cmd));
    OK(scoria_cmd_reset(s->cmd));
}

static inline void clear_strip(Stage *s) {
    OK(scoria_cmd_set_targets(s->cmd, &s->color, 1, &s->depth));
    OK(scoria_cmd_clear(s->cmd, SCORIA_CLEAR_COLOR | SCORIA_CLEAR_DEPTH, NULL, 0, 0));
    flush(s);
}

// Reading back

// Submits, and takes the data of a readback.
static inline void collect(Stage *s, ScoriaReadback readback, void *out, size_t size) {
    memset(out, 0x55, size);
    OK(scoria_submit(s->context));
    OK(scoria_readback_read(readback, out, size));
    OK(scoria_readback_release(readback));
}

static inline ScoriaReadback request(Stage *s, ScoriaTexture texture, uint32_t mip, uint32_t layer) {
    ScoriaReadback readback;
    flush(s);
    OK(scoria_request_texture_readback(s->context, texture, mip, layer, &readback));
    return readback;
}

static inline char letter(uint32_t texel) {
    int index = 0;
    for (int channel = 0; channel < 3; channel++) {
        const uint32_t value = texel >> 8 * channel & 0xFF;
        if (value != 0 && value != 0xFF) return '?';
        index |= (value != 0) << channel;
    }
    return ".RGYBMCW"[index];
}

// Submits, and gives the picture of an RGBA8 texture of eight texels.
static inline const char *picture_of(Stage *s, ScoriaTexture texture) {
    uint32_t texels[CELLS];
    collect(s, request(s, texture, 0, 0), texels, sizeof texels);
    for (int cell = 0; cell < CELLS; cell++) s->picture[cell] = letter(texels[cell]);
    return s->picture;
}

static inline const char *draw_view(Stage *s, ScoriaView view, const ScoriaFilteringSettings *filter) {
    clear_strip(s);
    OK(draw_paint(s, cull(s, view), filter));
    return picture_of(s, s->color);
}

static inline const char *draw_frame(Stage *s) {
    return draw_view(s, strip_view(), NULL);
}

static inline ScoriaStatistics statistics(Stage *s) {
    ScoriaStatistics counts = {0};
    OK(scoria_context_statistics(s->context, &counts, sizeof counts));
    return counts;
}

// The life of a stage

static inline Stage open_stage(void) {
    const ScoriaContextDesc desc = context_desc();
    const ScoriaMeshDesc quad = quad_desc();
    Stage s = {0};
    if (!OK(scoria_context_create(&desc, &s.context))) exit(EXIT_FAILURE);
    OK(scoria_cmd_acquire(s.context, "stage", &s.cmd));
    OK(scoria_mesh_create(s.context, &quad, &s.quad));
    s.color = new_target(&s, "strip", SCORIA_FORMAT_RGBA8, CELLS);
    s.depth = new_target(&s, "depth", SCORIA_FORMAT_DEPTH, CELLS);
    s.paint = new_paint_shader(&s);
    s.red = new_paint(s.paint, "red", 1, 0, 0);
    s.green = new_paint(s.paint, "green", 0, 1, 0);
    s.blue = new_paint(s.paint, "blue", 0, 0, 1);
    return s;
}

// Fails for each validation message so far, and for any that destroying the context causes.
static inline void close_stage(Stage *s) {
    const char *message;
    while (OK(scoria_context_next_message(s->context, &message)) && message) SAME_TEXT(message, "");
    OK(scoria_context_destroy(s->context));
}

static inline void run_on_stage(void (*test)(Stage *), const char *name) {
    Stage stage = open_stage();
    test(&stage);
    close_stage(&stage);
    conclude(name);
}

#endif
