// Builds the shapes. All but the box are outlines turned about Y.
#include "shapes.h"

#include "maths.h"

namespace {

struct Vertex {
    Vec3 position, normal;
};

// Each run of `columns` by `rows` vertices is one sheet of quads.
scoria::Mesh create_sheets(scoria::ContextRef context, const std::vector<Vertex> &vertices, uint32_t columns,
                           uint32_t rows) {
    std::vector<uint32_t> indices;
    for (uint32_t at = 0; at < vertices.size(); at++) {
        if (at % columns == columns - 1 || at / columns % rows == rows - 1) continue;
        indices.insert(indices.end(), {at, at + 1, at + columns + 1, at, at + columns + 1, at + columns});
    }
    const ScoriaVertexAttribute attributes[] = {
        attribute(SCORIA_SEMANTIC_POSITION, SCORIA_VERTEX_FORMAT_FLOAT3, scoria::field(vertices, &Vertex::position)),
        attribute(SCORIA_SEMANTIC_NORMAL, SCORIA_VERTEX_FORMAT_FLOAT3, scoria::field(vertices, &Vertex::normal))};
    scoria::MeshDesc desc;
    desc.set_vertices(vertices.size(), attributes);
    desc.set_indices(indices);
    return context.create_mesh(desc);
}

scoria::Mesh create_box(scoria::ContextRef context) {
    std::vector<Vertex> vertices;
    for (const Vec3 out : {Vec3{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}) {
        const Vec3 right = {out.y, out.z, out.x}, up = cross(out, right);
        for (const Vec3 corner : {out - right - up, out + right - up, out - right + up, out + right + up}) {
            vertices.push_back({corner, out});
        }
    }
    return create_sheets(context, vertices, 2, 2);
}

// The outline lies in the XY plane, and goes anticlockwise.
scoria::Mesh create_turned(scoria::ContextRef context, const std::vector<Vertex> &outline, uint32_t sides = 32) {
    std::vector<Vertex> vertices;
    for (const Vertex &point : outline) {
        for (uint32_t side = 0; side <= sides; side++) {
            const Matrix turn = place({0, 0, 0}, {1, 1, 1}, 2 * PI * float(side % sides) / float(sides));
            vertices.push_back({transform(turn, point.position), transform(turn, point.normal)});
        }
    }
    return create_sheets(context, vertices, sides + 1, uint32_t(outline.size()));
}

// Part of a circle, from its lowest point on.
std::vector<Vertex> arc(Vec3 centre, float radius, float sweep, int steps = 20) {
    std::vector<Vertex> outline;
    for (int step = 0; step <= steps; step++) {
        const float angle = sweep * float(step) / float(steps);
        const Vec3 out = {std::sin(angle), -std::cos(angle), 0};
        outline.push_back({centre + out * radius, out});
    }
    return outline;
}

std::vector<Vertex> drum_outline() {
    const Vec3 out = {1, 0, 0}, up = {0, 1, 0}, down = up * -1;
    return {{down, down}, {out + down, down}, {out + down, out}, {out + up, out}, {out + up, up}, {up, up}};
}

} // namespace

Shapes::Shapes(scoria::ContextRef context)
    : box(create_box(context)), ball(create_turned(context, arc({0, 0, 0}, 1, PI))),
      gem(create_turned(context, arc({0, 0, 0}, 1, PI, 3), 6)), drum(create_turned(context, drum_outline(), 48)),
      ring(create_turned(context, arc({1, 0, 0}, 0.09f, 2 * PI), 48)) {}
