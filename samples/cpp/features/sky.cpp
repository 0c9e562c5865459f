// Paints a cube with a gradient, and a glow round the sun.
#include "sky.h"

#include <algorithm>

static Vec3 light_from(Vec3 direction, Vec3 to_sun) {
    const Vec3 zenith = {0.04f, 0.09f, 0.28f}, horizon = {0.6f, 0.4f, 0.32f}, ground = {0.07f, 0.06f, 0.05f};
    const float haze = std::exp(-(direction.y > 0 ? 6 : 25) * std::abs(direction.y));
    const float glow = std::exp(6 * (dot(direction, to_sun) - 1));
    return (direction.y > 0 ? zenith : ground) * (1 - haze) + horizon * haze + Vec3{0.5f, 0.3f, 0.12f} * glow;
}

scoria::Texture create_sky(scoria::ContextRef context, Vec3 to_sun) {
    constexpr int SIDE = 128;
    const auto encode = [](float light) { return uint8_t(255 * std::pow(std::min(light, 1.0f), 1 / 2.2f)); };
    std::vector<uint8_t> texels;
    for (int at = 0; at < 6 * SIDE * SIDE; at++) {
        const float u = (float(at % SIDE) + 0.5f) * 2 / SIDE - 1, v = (float(at / SIDE % SIDE) + 0.5f) * 2 / SIDE - 1;
        const Vec3 faces[] = {{1, -v, -u}, {-1, -v, u}, {u, 1, v}, {u, -1, -v}, {u, -v, 1}, {-u, -v, -1}};
        const Vec3 light = light_from(normalize(faces[at / (SIDE * SIDE)]), normalize(to_sun));
        texels.insert(texels.end(), {encode(light.x), encode(light.y), encode(light.z), 255});
    }
    scoria::TextureDesc desc(SIDE, SIDE, SCORIA_FORMAT_RGBA8_SRGB);
    desc.kind = SCORIA_TEXTURE_KIND_CUBE;
    desc.set_data(texels);
    return context.create_texture(desc);
}
