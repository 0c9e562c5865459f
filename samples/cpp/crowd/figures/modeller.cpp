// Every shape is a row of rings, joined by quads and closed at both ends.
#include "modeller.h"

namespace {

Color linear(Rgb color) {
    const auto channel = [&](int shift) { return std::pow(float(color >> shift & 0xFF) / 255, 2.2f); };
    return {channel(16), channel(8), channel(0), 1};
}

} // namespace

Modeller::Modeller(const char *name, const Body &b) {
    figure.name = name;
    const float neck = b.leg + b.torso, limb = 0.04f + b.chest * 0.18f;
    rest[HIPS] = {0, b.leg, 0};
    rest[CHEST] = {0, b.leg + b.torso / 2, 0};
    rest[HEAD] = {0, neck + b.head * 0.8f, 0};
    add_rings(b.shirt,
              {{{0, b.leg - 0.06f, 0}, b.waist * 0.9f, HIPS, HIPS},
               {{0, b.leg + b.torso * 0.3f, 0}, b.waist, HIPS, CHEST},
               {{0, neck - 0.1f, 0}, b.chest, CHEST, CHEST},
               {{0, neck, 0}, b.chest * 0.6f, CHEST, CHEST}},
              b.sides, 0.8f);
    ball(HEAD, b.skin, {}, b.head, b.sides);

    for (const float side : {1.0f, -1.0f}) {
        const auto own = [&](Joint left) { return Joint(side > 0 ? left : left + RIGHT_ARM - LEFT_ARM); };
        const Joint arm = own(LEFT_ARM), forearm = own(LEFT_FOREARM), thigh = own(LEFT_THIGH), shin = own(LEFT_SHIN);
        rest[arm] = {side * (b.chest + limb * 0.4f), neck - 0.08f, 0};
        rest[forearm] = rest[arm] - Vec3{0, b.arm / 2, 0};
        rest[thigh] = {side * b.waist * 0.5f, b.leg, 0};
        rest[shin] = {side * b.waist * 0.5f, b.leg / 2, 0};
        add_limb(b.shirt, arm, forearm, limb);
        add_limb(b.trousers, thigh, shin, limb * 1.25f);

        const float sole = 0.05f - b.leg / 2, eye = side * b.head * 0.35f;
        tube(forearm, b.skin, {0, -b.arm / 2, 0}, {0, -b.arm / 2 - 0.11f, 0}, limb * 0.9f, limb * 0.6f, 4);
        tube(shin, b.trousers, {0, sole, -0.08f}, {0, sole, 0.2f}, limb * 1.2f, limb, 4, 0.7f);
        tube(HEAD, 0x15151A, {eye, 0.03f, b.head * 0.6f}, {eye, 0.03f, b.head * 0.98f}, 0.03f, 0.03f, 4, 1.5f);
    }
}

void Modeller::add_limb(Rgb color, Joint upper, Joint lower, float radius) {
    const Vec3 top = rest[upper], bend = rest[lower], end = bend + (bend - top);
    add_rings(color,
              {{top, radius, upper, upper}, {bend, radius * 0.9f, upper, lower}, {end, radius * 0.75f, lower, lower}},
              5);
}

void Modeller::tube(Joint joint, Rgb color, Vec3 from, Vec3 to, float from_radius, float to_radius, int sides,
                    float depth) {
    const auto ring = [&](Vec3 centre, float radius) { return Ring{rest[joint] + centre, radius, joint, joint}; };
    add_rings(color, {ring(from, from_radius), ring(to, to_radius)}, sides, depth);
}

void Modeller::ball(Joint joint, Rgb color, Vec3 centre, float radius, int sides, float depth) {
    std::vector<Ring> rings;
    for (const float latitude : {-1.1f, -0.4f, 0.4f, 1.1f}) {
        const Vec3 height = {0, radius * std::sin(latitude), 0};
        rings.push_back({rest[joint] + centre + height, radius * std::cos(latitude) * 1.08f, joint, joint});
    }
    add_rings(color, rings, sides, depth);
}

void Modeller::add_rings(Rgb color, const std::vector<Ring> &rings, int sides, float depth) {
    const Vec3 axis = normalize(rings.back().centre - rings.front().centre);
    const Vec3 deep = normalize(cross(axis, std::abs(axis.x) < 0.9f ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
    const Vec3 wide = cross(deep, axis);
    const uint32_t first = uint32_t(figure.vertices.size());
    for (const Ring &ring : rings) {
        for (int side = 0; side < sides; side++) {
            const float angle = 2 * PI * (float(side) + 0.5f) / float(sides);
            const Vec3 outwards = wide * std::cos(angle) + deep * (std::sin(angle) * depth);
            figure.vertices.push_back({ring.centre + outwards * ring.radius, {}, linear(color), {}});
            figure.joints.insert(figure.joints.end(), {ring.joint, ring.second_joint, 0, 0});
            const float second = ring.joint == ring.second_joint ? 0 : 0.5f;
            figure.weights.insert(figure.weights.end(), {1 - second, second, 0, 0});
        }
    }

    const int last = int(rings.size()) - 1;
    const auto at = [&](int ring, int side) { return first + uint32_t(ring * sides + side % sides); };
    std::vector<uint32_t> &indices = figure.indices;
    const auto add = [&](uint32_t a, uint32_t b, uint32_t c) { indices.insert(indices.end(), {a, b, c}); };
    for (int ring = 0; ring < last; ring++) {
        for (int side = 0; side < sides; side++) {
            add(at(ring, side), at(ring, side + 1), at(ring + 1, side + 1));
            add(at(ring, side), at(ring + 1, side + 1), at(ring + 1, side));
        }
    }
    for (int side = 1; side + 1 < sides; side++) {
        add(at(0, 0), at(0, side + 1), at(0, side));
        add(at(last, 0), at(last, side), at(last, side + 1));
    }
}

Character Modeller::finish() {
    figure.parts = {{0, uint32_t(figure.indices.size())}};
    smooth_normals(figure);
    animate(figure, rest);
    return figure;
}
