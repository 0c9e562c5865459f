// The camera is orthographic and sees from -1 to 1 in Y, so each pixel can be worked out by hand.
#include "spiral.h"

#include "maths.h"

namespace {

constexpr int COUNT = 60;
constexpr float STEP = 0.45f; // The angle from one square to the next.

Matrix pose(int square, float time) {
    const float along = float(square) / COUNT, angle = float(square) * STEP + time;
    const float radius = 0.8f - 0.75f * along, half_side = 0.16f - 0.14f * along;
    const Vec3 centre = {radius * std::cos(angle), radius * std::sin(angle), -0.05f - 0.9f * along};
    return place(centre, {half_side, half_side, 1});
}

} // namespace

Spiral::Spiral(scoria::ContextRef in) : context(in), cmd(in.acquire_command_buffer("spiral")) {
    const Vec3 corners[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
    const auto positions = scoria::attribute(SCORIA_SEMANTIC_POSITION, SCORIA_VERTEX_FORMAT_FLOAT3, corners);
    scoria::MeshDesc desc;
    desc.set_vertices(std::size(corners), positions);
    const scoria::Mesh mesh = context.create_mesh(desc);
    const scoria::Shader standard = context.standard_shader();

    for (int square = 0; square < COUNT; square++) {
        const auto wave = [&](float phase) { return std::pow(0.5f + 0.5f * std::cos(square * STEP + phase), 2.0f); };
        const scoria::Material material = standard.create_material("square");
        material.set_vector("_BaseColor", {wave(0), wave(2), wave(4), 1});
        squares.push_back(context.create_renderer({mesh, material, pose(square, 0)}));
    }
}

void Spiral::draw(float time, ScoriaTexture albedo, ScoriaTexture depth, Size size) {
    for (int square = 0; square < COUNT; square++) squares[square].set_transform(pose(square, time));
    const auto unused = [&](scoria::Id name, ScoriaFormat format) {
        return cmd.get_temporary(name, size.width, size.height, format);
    };

    context.begin_frame(time);
    const auto visible = context.cull({place({0, 0, 0}), orthographic(2.0f * size.width / size.height, 2, 1)});
    cmd.reset();
    cmd.set_targets({albedo, unused("_Normal", SCORIA_FORMAT_RGB10A2), unused("_Surface", SCORIA_FORMAT_RGBA8),
                     unused("_Emission", SCORIA_FORMAT_R11G11B10F)},
                    depth);
    cmd.clear(SCORIA_CLEAR_COLOR | SCORIA_CLEAR_DEPTH);
    context.execute(cmd);
    context.draw_renderers(visible, {"GBuffer"});
}
