// The scene that the tests draw, with the shaders of tests/c: a strip of eight one-pixel cells, read back as text.
//
// Cell `n` spans X from n to n + 1, and a lesser Z is nearer. "R.G....." is red in cell 0 and green in cell 2; the
// other letters are Blue, Yellow, Magenta, Cyan and White.
#pragma once

#include <array>

#include "check.h"

constexpr uint32_t CELLS = 8;
constexpr uint32_t RED = 0xFF0000FF, GREEN = 0xFF00FF00, BLUE = 0xFFFF0000; // RGBA8 texels.

using Matrix = std::array<float, 16>;
using Code = std::vector<uint32_t>;

extern const Code TEXTURE_FRAG, BUFFER_FRAG, VALUES_FRAG, NEGATIVE_FRAG, FILL_COMP;

constexpr Matrix in_cell(float cell, float z = 0.5f) { return {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, cell, 0, z, 1}; }

scoria::ContextDesc context_desc();
scoria::View strip_view();
std::string letters(const std::vector<uint32_t> &texels);

struct Stage {
    explicit Stage(const scoria::ContextDesc &desc = context_desc());

    scoria::Texture new_target(ScoriaFormat format) const;
    scoria::Mesh new_quad(float width = 1) const;
    scoria::Material new_paint(scoria::Vector color) const;
    // A material that skins its mesh, and takes its colour from the layout Tinted of tests/c/shaders/layouts.inc.
    scoria::Material new_tinted() const;
    // A material whose one pass, Screen, covers the target.
    scoria::Material new_screen(const Code &fragment, scoria::Span<ScoriaTextureDefault> defaults = {}) const;
    scoria::Renderer put(ScoriaMaterial material, float cell) const;

    // Records setting `color` and `depth` as the targets, and clearing them.
    void clear() const;
    // Executes what `cmd` holds, and empties it.
    void flush() const;
    // Each of these submits, and gives the picture.
    std::string picture_of(ScoriaTexture texture) const;
    std::string draw(const scoria::DrawingSettings &drawing = {"Paint"},
                     const scoria::FilteringSettings &filtering = {}) const;
    std::string draw_screen(ScoriaMaterial material) const;

    scoria::Context context;
    scoria::CommandBuffer cmd;
    scoria::Texture color, depth;
    scoria::Mesh quad;
    scoria::Shader paint; // Its pass is Paint. _Color starts white, and the keyword _INVERT draws the complement.
    scoria::Material red, green, blue;
};
