// Builds the stage, and draws and reads its strip.
#include "stage.h"

const Code PAINT_VERT =
#include "paint.vert.inc"
    , PAINT_FRAG =
#include "paint.frag.inc"
    , INVERT_FRAG =
#include "invert.frag.inc"
    , OBJECT_VERT =
#include "object.vert.inc"
    , SCREEN_VERT =
#include "screen.vert.inc"
    , TEXTURE_FRAG =
#include "texture.frag.inc"
    , BUFFER_FRAG =
#include "buffer.frag.inc"
    , VALUES_FRAG =
#include "values.frag.inc"
    , NEGATIVE_FRAG =
#include "negative.frag.inc"
    , FILL_COMP =
#include "fill.comp.inc"
    ;

static scoria::Shader new_paint_shader(scoria::ContextRef context) {
    const scoria::Id keywords[] = {"_INVERT"};
    scoria::Variant variants[] = {{PAINT_VERT, PAINT_FRAG}, {PAINT_VERT, INVERT_FRAG}};
    variants[1].set_keywords(keywords);
    const scoria::PassDesc pass("Paint", variants);
    const scoria::NamedValue white("_Color", {1, 1, 1, 1});
    scoria::ShaderDesc desc("paint", pass);
    desc.set_value_defaults(white);
    return context.create_shader(desc);
}

scoria::ContextDesc context_desc() {
    const char *strict = std::getenv("SCORIA_TEST_STRICT");
    scoria::ContextDesc desc;
    desc.validation = true;
    desc.strict = strict && std::string(strict) == "1";
    return desc;
}

scoria::View strip_view() {
    return {in_cell(0, 0), Matrix{2.0f / CELLS, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, -1, -1, 0, 1}};
}

std::string letters(const std::vector<uint32_t> &texels) {
    std::string text;
    for (const uint32_t texel : texels) {
        const uint32_t bits = texel & 0x010101;
        text += bits * 0xFF == (texel & 0xFFFFFF) ? ".RGYBMCW"[(bits | bits >> 7 | bits >> 14) & 7] : '?';
    }
    return text;
}

Stage::Stage(const scoria::ContextDesc &desc)
    : context(scoria::create_context(desc)), cmd(context.acquire_command_buffer("stage")),
      color(new_target(SCORIA_FORMAT_RGBA8)), depth(new_target(SCORIA_FORMAT_DEPTH)), quad(new_quad()),
      paint(new_paint_shader(context)), red(new_paint({1, 0, 0, 1})), green(new_paint({0, 1, 0, 1})),
      blue(new_paint({0, 0, 1, 1})) {}

scoria::Texture Stage::new_target(ScoriaFormat format) const {
    scoria::TextureDesc desc(CELLS, 1, format);
    desc.target = true;
    return context.create_texture(desc);
}

scoria::Mesh Stage::new_quad(float width) const {
    const float corners[][3] = {{0, 0, 0}, {width, 0, 0}, {width, 1, 0}, {0, 1, 0}};
    const uint16_t indices[] = {0, 1, 2, 0, 2, 3};
    const auto positions = scoria::attribute(SCORIA_SEMANTIC_POSITION, SCORIA_VERTEX_FORMAT_FLOAT3, corners);
    scoria::MeshDesc desc;
    desc.set_vertices(4, positions);
    desc.set_indices(indices);
    return context.create_mesh(desc);
}

scoria::Material Stage::new_paint(scoria::Vector tint) const {
    scoria::Material material = paint.create_material("paint");
    material.set_vector("_Color", tint);
    return material;
}

scoria::Material Stage::new_tinted() const {
    const scoria::Variant variant(OBJECT_VERT, PAINT_FRAG);
    const scoria::PassDesc pass("Paint", variant);
    return context.create_shader(scoria::ShaderDesc("tinted", pass)).create_material("tinted");
}

scoria::Material Stage::new_screen(const Code &fragment, scoria::Span<ScoriaTextureDefault> defaults) const {
    const scoria::Variant variant(SCREEN_VERT, fragment);
    scoria::PassDesc pass("Screen", variant);
    pass.depth_test = SCORIA_DEPTH_TEST_ALWAYS;
    pass.depth_write = false;
    pass.cull = SCORIA_CULL_MODE_NONE;
    scoria::ShaderDesc desc("screen", pass);
    desc.set_texture_defaults(defaults);
    return context.create_shader(desc).create_material("screen");
}

scoria::Renderer Stage::put(ScoriaMaterial material, float cell) const {
    return context.create_renderer({quad, material, in_cell(cell)});
}

void Stage::clear() const {
    cmd.set_targets(color, depth);
    cmd.clear(SCORIA_CLEAR_COLOR | SCORIA_CLEAR_DEPTH);
}

void Stage::flush() const {
    context.execute(cmd);
    cmd.reset();
}

std::string Stage::picture_of(ScoriaTexture texture) const {
    flush();
    const scoria::Readback readback = context.request_readback(texture);
    context.submit();
    return letters(readback.read<uint32_t>());
}

std::string Stage::draw(const scoria::DrawingSettings &drawing, const scoria::FilteringSettings &filtering) const {
    clear();
    flush();
    context.draw_renderers(context.cull(strip_view()), drawing, filtering);
    return picture_of(color);
}

std::string Stage::draw_screen(ScoriaMaterial material) const {
    cmd.set_targets(color);
    cmd.draw_fullscreen(material, "Screen");
    return picture_of(color);
}
