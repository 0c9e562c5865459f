// Paints the city's textures: façades with some windows lit, and the streets around a block.
#pragma once

#include <algorithm>

#include "model.h"
#include "random.h"

constexpr float LAMP_SPACING = BLOCK / 3; // Lamps stand on both kerbs, half a spacing from each crossing.

// Appends one texel to each of a pattern's maps.
inline void add_texel(Pattern &pattern, Vec3 base, float roughness, float metallic, Vec3 emission) {
    const auto append = [](std::vector<uint8_t> &map, Vec3 value, float exponent) {
        for (const float channel : {value.x, value.y, value.z, 1.0f}) {
            map.push_back(uint8_t(std::pow(std::min(channel, 1.0f), exponent) * 255 + 0.5f));
        }
    };
    append(pattern.base, base, 1 / 2.2f);
    append(pattern.emission, emission, 1 / 2.2f);
    append(pattern.finish, {0, roughness, metallic}, 1);
}

// Each window has 16 texels each way, of which `pier` at both sides and `sill` at the bottom are wall.
struct Facade {
    int pier, sill;
    float wall, glass; // Their brightness.
    int run;           // How many neighbouring windows share a light switch.
};

inline Pattern paint_facade(Facade style, Random &random) {
    constexpr int WINDOWS = Pattern::SIZE / 16;
    const Vec3 lights[] = {{1, 0.5f, 0.16f}, {1, 0.6f, 0.25f}, {1, 0.72f, 0.4f}, {1, 0.42f, 0.1f}, {0.7f, 0.8f, 0.8f}};
    Pattern pattern = {WINDOWS * BAY, WINDOWS * STOREY, {}, {}, {}};
    for (int storey = 0; storey < WINDOWS; storey++) {
        const float occupied = random.chance(0.2f) ? 0.6f : 0.17f;
        Vec3 glow[WINDOWS], light = {0, 0, 0};
        float glass[WINDOWS];
        for (int at = 0; at < WINDOWS; at++) {
            if (at % style.run == 0) light = random.chance(occupied) ? lights[random.below(5)] : Vec3{0, 0, 0};
            glow[at] = light * std::pow(random.between(0.35f, 1), 2.0f);
            glass[at] = style.glass * random.between(0.8f, 1.1f);
        }
        for (int texel = 0; texel < 16 * Pattern::SIZE; texel++) {
            const int x = texel % 16, y = texel / Pattern::SIZE, at = texel % Pattern::SIZE / 16;
            if (x >= style.pier && x < 16 - style.pier && y >= style.sill && y < 14) {
                add_texel(pattern, Vec3{1, 1, 1} * glass[at], 0.2f, 1, glow[at] * (float(y) / 13));
            } else {
                add_texel(pattern, Vec3{1, 1, 1} * (style.wall * random.between(0.85f, 1)), 0.8f, 0, {0, 0, 0});
            }
        }
    }
    return pattern;
}

// The pools of light under the lamps are emission, so that the lighting pass needs only the sun.
inline Pattern paint_streets(Random &random) {
    const auto from_street = [](int at) { return BLOCK / 2 - std::abs((at + 0.5f) / Pattern::SIZE - 0.5f) * BLOCK; };
    Pattern pattern = {BLOCK, BLOCK, {}, {}, {}};
    for (int texel = 0; texel < Pattern::SIZE * Pattern::SIZE; texel++) {
        const float x = from_street(texel % Pattern::SIZE), z = from_street(texel / Pattern::SIZE);
        const float across = std::min(x, z), along = std::max(x, z), kerb = STREET / 2 - 3;
        const bool zebra = along > 8 && along < 11.5f && std::fmod(across, 1.6f) < 0.8f;
        const bool dash = along > 14 && std::abs(across - kerb / 2) < 0.16f && std::fmod(along, 6.0f) < 3;
        Vec3 color = zebra || dash ? Vec3{0.7f, 0.7f, 0.7f} : Vec3{0.04f, 0.04f, 0.05f};
        if (along > 13 && across < 0.25f) color = {0.7f, 0.5f, 0.08f};
        if (across > kerb) color = {0.17f, 0.16f, 0.155f};
        const Vec3 from_lamp = {across - kerb + 2, 7, std::fmod(along, LAMP_SPACING) - LAMP_SPACING / 2};
        const float pool = std::pow(7 / length(from_lamp), 4.0f);
        add_texel(pattern, color * random.between(0.85f, 1), 1, 0, (color + Vec3{0.04f, 0.04f, 0.04f}) * pool);
    }
    return pattern;
}
