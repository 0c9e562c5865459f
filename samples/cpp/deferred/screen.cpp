// Builds the screen shader from SPIR-V files.
#include "screen.h"

#include <iterator>
#include <vector>

#include "assets.h"
#include "check.h"

ScoriaMaterial create_screen_material(ScoriaContext context) {
    using Code = std::vector<char>;
    const Code vertex = load_shader("fullscreen.vert"), lighting = load_shader("lighting.frag");
    const Code water = load_shader("water.frag"), tone_map = load_shader("tone_map.frag");
    const Code inspect = load_shader("inspect.frag");

    ScoriaVariant variants[4], *next = variants;
    const auto pass = [&](const char *tag, const Code &fragment, ScoriaBlendFactor keep = SCORIA_BLEND_FACTOR_ZERO) {
        *next = {vertex.data(), vertex.size(), fragment.data(), fragment.size(), nullptr, 0, nullptr, 0};
        ScoriaPassDesc desc = scoria_pass_desc();
        desc.light_mode = scoria_id(tag);
        desc.variants = next++;
        desc.variant_count = 1;
        desc.depth_test = SCORIA_DEPTH_TEST_ALWAYS;
        desc.depth_write = false;
        desc.cull = SCORIA_CULL_MODE_NONE;
        desc.color_blend.dst = keep;
        return desc;
    };
    const ScoriaPassDesc passes[std::size(variants)] = {pass("Lighting", lighting), pass("ToneMap", tone_map),
                                                        pass("Water", water, SCORIA_BLEND_FACTOR_ONE),
                                                        pass("Inspect", inspect)};

    ScoriaShaderDesc desc = scoria_shader_desc();
    desc.name = "Screen";
    desc.passes = passes;
    desc.pass_count = uint32_t(std::size(passes));
    ScoriaShader shader;
    ScoriaMaterial material;
    check(scoria_shader_create(context, &desc, &shader));
    check(scoria_material_create(shader, "screen", &material));
    return material;
}
