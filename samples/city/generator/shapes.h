// The city's meshes. All are made of one solid: a profile swept around the Y axis.
#pragma once

#include "model.h"

// A point of a profile, where a radius of 1 touches the sides of the unit box.
struct Ring {
    float radius, height;
    size_t submesh = 0; // Of the faces between this ring and the one before.
};

// Adds flat faces, with `base` at the middle of the bottom, which is open. Walls start at `u` in their pattern.
inline void add_solid(Mesh &mesh, Vec3 base, Vec3 size, int sides, const std::vector<Ring> &profile, float u = 0) {
    const auto corner = [&](int side, Ring ring) {
        const float angle = float(2 * side + 1) * PI / float(sides), reach = ring.radius / 2 / std::cos(PI / sides);
        return base + Vec3{std::sin(angle) * reach * size.x, ring.height * size.y, std::cos(angle) * reach * size.z};
    };
    for (int side = 0; side < sides; side++) {
        const float width = length(corner(side + 1, {1, 0}) - corner(side, {1, 0}));
        for (size_t at = 1; at < profile.size(); at++) {
            const Ring low = profile[at - 1], high = profile[at];
            const Vec3 quad[] = {corner(side, low), corner(side + 1, low), corner(side + 1, high), corner(side, high)};
            const Vec3 normal = normalize(cross(quad[1] - quad[0], quad[3] - quad[0]));
            if (mesh.submeshes.size() <= high.submesh) mesh.submeshes.resize(high.submesh + 1);
            const int order[] = {0, 1, 2, 0, 2, 3};
            for (int k = 0; k < (high.radius > 0 ? 6 : 3); k++) {
                mesh.submeshes[high.submesh].push_back(uint16_t(mesh.vertices.size() + order[k]));
            }
            for (int k = 0; k < 4; k++) {
                const Vec3 p = quad[k];
                const float along = k == 1 || k == 2 ? u + width : u;
                mesh.vertices.push_back(normal.y > 0.99f ? Vertex{p, normal, p.x, p.z} : Vertex{p, normal, along, p.y});
            }
        }
        u += width;
    }
}

inline Mesh solid(Vec3 base, Vec3 size, int sides, const std::vector<Ring> &profile, float u = 0) {
    Mesh mesh;
    add_solid(mesh, base, size, sides, profile, u);
    return mesh;
}

inline Mesh unit_solid(int sides, const std::vector<Ring> &profile) {
    return solid({0, 0, 0}, {1, 1, 1}, sides, profile);
}

// It faces +Z. Submeshes: paint, glass, headlights and tail lights.
inline Mesh car_mesh() {
    Mesh car = solid({0, 0.2f, 0}, {2, 1.5f, 4.8f}, 4, {{1, 0}, {1, 0.5f}, {0.7f, 0.6f}, {0.55f, 1, 1}, {0, 1}});
    add_solid(car, {0, 0.5f, 2.4f}, {1.8f, 0.7f, 0.6f}, 4, {{1, 0}, {0, 1, 2}});
    add_solid(car, {0, 0.5f, -2.4f}, {1.8f, 0.7f, 0.6f}, 4, {{1, 0}, {0, 1, 3}});
    return car;
}

// Submeshes: trunk and leaves.
inline Mesh tree_mesh() {
    Mesh tree = solid({0, 0, 0}, {0.08f, 0.3f, 0.08f}, 3, {{1, 0}, {1, 1}});
    for (const Vec3 at : {Vec3{0, 0.5f, 0}, {0.2f, 0.25f, 0.1f}, {-0.18f, 0.33f, 0.14f}, {-0.02f, 0.28f, -0.2f}}) {
        const size_t first = tree.vertices.size();
        add_solid(tree, at, {0.5f, 0.5f, 0.5f}, 5, {{0.5f, 0}, {1, 0.4f, 1}, {0.7f, 0.82f, 1}, {0, 1, 1}});
        for (size_t k = first; k < tree.vertices.size(); k++) {
            tree.vertices[k].normal = normalize(tree.vertices[k].position - at - Vec3{0, 0.2f, 0});
        }
    }
    return tree;
}

// Submeshes: pole and lantern.
inline Mesh lamp_mesh() {
    return solid({0, 0, 0}, {1, 8, 1}, 3, {{0.2f, 0}, {0.15f, 0.9f}, {0.55f, 0.95f, 1}, {0, 1, 1}});
}

// Stretches the unit box into a bar between two points.
inline Matrix bar(Vec3 from, Vec3 to, float thickness) {
    const Vec3 x = normalize(cross(to - from, {0.01f, 0, 1})), z = normalize(cross(x, to - from));
    return from_axes(x * thickness, to - from, z * thickness, from);
}
