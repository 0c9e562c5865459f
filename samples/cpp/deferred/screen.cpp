// Builds the screen shader from SPIR-V files.
#include "screen.h"

#include "assets.h"

scoria::Material create_screen_material(scoria::ContextRef context) {
    const std::vector<char> vertex = load_shader("fullscreen.vert");
    const std::vector<char> code[] = {load_shader("lighting.frag"), load_shader("water.frag"),
                                      load_shader("tone_map.frag"), load_shader("inspect.frag")};
    const scoria::Variant lighting(vertex, code[0]), water(vertex, code[1]);
    const scoria::Variant tone_map(vertex, code[2]), inspect(vertex, code[3]);
    scoria::PassDesc passes[] = {{"Lighting", lighting}, {"Water", water}, {"ToneMap", tone_map}, {"Inspect", inspect}};
    passes[1].color_blend.dst = SCORIA_BLEND_FACTOR_ONE; // The reflection adds to what is lit.
    return context.create_shader(scoria::ShaderDesc("Screen", passes)).create_material("screen");
}
