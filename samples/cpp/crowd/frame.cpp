// Nothing here knows of animation or of per-object values. Each draw_renderers is one draw call for the whole crowd.
#include "frame.h"

#include <algorithm>

#include "crowd.h"
#include "shaders.h"

namespace {

void flush(const Pipeline &p) {
    p.context.execute(p.cmd);
    p.cmd.reset();
}

void draw_shadows(const Pipeline &p, Size picture) {
    const Vec3 to_sun = normalize({-0.6f, 0.9f, 0.6f});
    const float span = 2 * Crowd::RADIUS + 8;
    const Matrix view = look_at(to_sun * (span / 2), {0, 0, 0}), projection = orthographic(span, span, span);
    const uint32_t side = std::clamp(picture.width * 3, 512u, 4096u);
    const scoria::TextureRef map = p.cmd.get_temporary("_ShadowDepth", side, side, SCORIA_FORMAT_DEPTH);
    p.cmd.set_targets({}, map);
    flush(p);
    p.context.draw_renderers(p.context.cull({view, projection}), {"ShadowCaster"});

    // A texture's V runs down, and stored depth is 1 at the near plane.
    const Matrix clip_to_map = place({0.5f, 0.5f, 1}, {0.5f, -0.5f, -1});
    scoria::Sampler comparing;
    comparing.compare = true;
    p.cmd.set_global_texture("_ShadowMap", map, comparing);
    p.cmd.set_global_matrix("_WorldToShadow", multiply(clip_to_map, multiply(projection, view)));
    p.cmd.set_global_vector("_ToSun", to_sun);
}

scoria::TextureRef multisampled(const Pipeline &p, scoria::Id name, Size size, ScoriaFormat format) {
    scoria::TemporaryDesc desc(size.width, size.height, format);
    desc.samples = 4;
    return p.cmd.get_temporary(name, desc);
}

} // namespace

Pipeline::Pipeline(scoria::ContextRef owner)
    : context(owner), cmd(context.acquire_command_buffer("frame")),
      backdrop(create_backdrop_shader(context).create_material("backdrop")) {}

void Pipeline::draw(const Matrix &world_to_view, ScoriaTexture picture, Size size) const {
    draw_shadows(*this, size);

    const Matrix projection = perspective(0.6f, float(size.width) / float(size.height), 0.5f, 1000);
    const scoria::CullingResults visible = context.cull({world_to_view, projection});
    const scoria::TextureRef color = multisampled(*this, "_Color", size, SCORIA_FORMAT_RGBA8_SRGB);
    cmd.set_targets(color, multisampled(*this, "_Depth", size, SCORIA_FORMAT_DEPTH));
    cmd.draw_fullscreen(backdrop, "Backdrop");
    flush(*this);
    context.draw_renderers(visible, {"Forward"});
    context.draw_renderers(visible, {"Outline"});

    const auto resolved = cmd.get_temporary("_Resolved", size.width, size.height, SCORIA_FORMAT_RGBA8_SRGB);
    cmd.resolve(color, resolved);
    cmd.blit(resolved, picture);
    flush(*this);
}
