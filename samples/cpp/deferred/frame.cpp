// A deferred frame, written out by hand. Start at draw_frame, at the bottom.
//
// Commands gather in `cmd`, and `flush` queues them behind what the context already has. Every target is a temporary:
// it starts from zero, which for depth is the far plane, and shaders find it by its name. Barriers, descriptors and
// Vulkan pipelines are left to scoria_submit.
#include "frame.h"

#include <algorithm>

#include "check.h"

namespace {

Size halved(Size size, int times) { return {std::max(size.width >> times, 1u), std::max(size.height >> times, 1u)}; }

ScoriaTexture temporary(const Pipeline &p, const std::string &name, Size size, ScoriaFormat format) {
    ScoriaTexture texture;
    check(scoria_cmd_get_temporary(p.cmd, scoria_id(name.c_str()), size.width, size.height, format, &texture));
    return texture;
}

void flush(const Pipeline &p) {
    check(scoria_execute(p.context, p.cmd));
    check(scoria_cmd_reset(p.cmd));
}

// Asks the GPU for the renderers in a frustum. The view is also the one that later full-screen passes see.
ScoriaCullingResults cull(const Pipeline &p, const Matrix &world_to_view, const Matrix &projection,
                          ScoriaWinding front_face = SCORIA_WINDING_COUNTER_CLOCKWISE) {
    ScoriaView view = scoria_view();
    std::copy(world_to_view.begin(), world_to_view.end(), view.view);
    std::copy(projection.begin(), projection.end(), view.projection);
    view.front_face = front_face;
    ScoriaCullingResults visible;
    flush(p);
    check(scoria_cull(p.context, &view, &visible));
    return visible;
}

// Draws everything visible, each with the pass of its shader that has this tag.
void draw_renderers(const Pipeline &p, ScoriaCullingResults visible, const char *pass) {
    const ScoriaId tag = scoria_id(pass);
    ScoriaDrawingSettings drawing = scoria_drawing_settings();
    drawing.pass_tags = &tag;
    drawing.pass_tag_count = 1;
    flush(p);
    check(scoria_draw_renderers(p.context, visible, &drawing, nullptr));
}

void draw_screen(const Pipeline &p, const char *pass, const ScoriaTexture *targets, size_t count = 1) {
    check(scoria_cmd_set_targets(p.cmd, targets, count, nullptr));
    check(scoria_cmd_draw_fullscreen(p.cmd, p.screen, scoria_id(pass)));
}

// A shadow map is Pre-Z as the sun sees it. Globals tell the lighting pass how to look a point up in it.
void draw_shadows(const Pipeline &p) {
    const ScoriaCullingResults casters = cull(p, p.sun.view, p.sun.projection);

    const uint32_t side = std::clamp(p.size.width * 3, 512u, 4096u);
    const ScoriaTexture map = temporary(p, "_ShadowDepth", {side, side / 2}, SCORIA_FORMAT_DEPTH);
    check(scoria_cmd_set_targets(p.cmd, nullptr, 0, &map));
    draw_renderers(p, casters, "DepthOnly");

    ScoriaSampler comparing = scoria_sampler();
    comparing.compare = true;
    check(scoria_cmd_set_global_texture(p.cmd, scoria_id("_ShadowMap"), map, &comparing));
    check(scoria_cmd_set_global_matrix(p.cmd, scoria_id("_WorldToShadow"), p.sun.world_to_shadow.data()));
    check(scoria_cmd_set_global_vector(p.cmd, scoria_id("_ToSun"), &p.sun.to_sun.x, 3));
}

// The heart of it: Pre-Z, GBuffer and lighting into `lit`. Returns the targets that it took, still filled.
auto draw_camera(const Pipeline &p, ScoriaCullingResults visible, Size size, ScoriaTexture lit) {
    // Pre-Z finds the nearest surface of each pixel, reading only positions and shading nothing.
    const ScoriaTexture depth = temporary(p, "_Depth", size, SCORIA_FORMAT_DEPTH);
    check(scoria_cmd_set_targets(p.cmd, nullptr, 0, &depth));
    draw_renderers(p, visible, "DepthOnly");

    // The GBuffer pass tests for equal depth, so each pixel is shaded once. scoria_gbuffer.glsl has the layout.
    const ScoriaTexture gbuffer[] = {temporary(p, "_Albedo", size, SCORIA_FORMAT_RGBA8_SRGB),
                                     temporary(p, "_Normal", size, SCORIA_FORMAT_RGB10A2),
                                     temporary(p, "_Surface", size, SCORIA_FORMAT_RGBA8),
                                     temporary(p, "_Emission", size, SCORIA_FORMAT_R11G11B10F)};
    check(scoria_cmd_set_targets(p.cmd, gbuffer, 4, &depth));
    draw_renderers(p, visible, "GBuffer");

    // Lighting is one triangle, whose cost follows the pixels and not the objects.
    draw_screen(p, "Lighting", &lit);
    return std::array{depth, gbuffer[0], gbuffer[1], gbuffer[2], gbuffer[3]};
}

// Blits filter, so shrinking a picture and growing it again blurs it: a little in _Bloom2, and widely in _Bloom4.
void draw_bloom(const Pipeline &p, ScoriaTexture hdr, Size size) {
    ScoriaTexture levels[7] = {hdr};
    for (int at = 1; at < 7; at++) {
        levels[at] = temporary(p, "_Bloom" + std::to_string(at), halved(size, at), SCORIA_FORMAT_RGBA16F);
        check(scoria_cmd_blit(p.cmd, levels[at - 1], levels[at], false));
    }
    for (const int at : {5, 4, 2}) check(scoria_cmd_blit(p.cmd, levels[at + 1], levels[at], false));
}

// Decodes the GBuffer for the eye, and asks for the pictures as they are at this point of the submit.
Pictures capture_pictures(const Pipeline &p, ScoriaTexture lit) {
    const ScoriaTexture views[] = {temporary(p, "_AlbedoView", p.size, SCORIA_FORMAT_RGBA8_SRGB),
                                   temporary(p, "_NormalView", p.size, SCORIA_FORMAT_RGBA8),
                                   temporary(p, "_DepthView", p.size, SCORIA_FORMAT_RGBA8)};
    draw_screen(p, "Inspect", views, 3);
    flush(p);
    Pictures pictures;
    for (const auto &[name, texture] :
         {std::pair{"lit", lit}, {"albedo", views[0]}, {"normal", views[1]}, {"depth", views[2]}}) {
        check(scoria_request_texture_readback(p.context, texture, 0, 0, &pictures[name]));
    }
    return pictures;
}

} // namespace

Pictures draw_frame(const Pipeline &p, float time, bool capture) {
    Matrix projection = p.camera.projection;
    projection[0] /= float(p.size.width) / float(p.size.height);
    check(scoria_begin_frame(p.context, time));
    draw_shadows(p);

    // The river shows what a camera mirrored in it sees. A mirror turns the winding over.
    const Size small = halved(p.size, 1);
    const ScoriaTexture reflection = temporary(p, "_Reflection", small, SCORIA_FORMAT_RGBA16F);
    const ScoriaCullingResults reflected = cull(p, p.camera.mirrored_view, projection, SCORIA_WINDING_CLOCKWISE);
    for (const ScoriaTexture target : draw_camera(p, reflected, small, reflection)) {
        check(scoria_cmd_release_temporary(p.cmd, target));
    }

    // The main camera draws four pixels for each one of the picture, and the last blit averages them.
    const Size large = {p.size.width * 2, p.size.height * 2};
    const ScoriaTexture hdr = temporary(p, "_Hdr", large, SCORIA_FORMAT_RGBA16F);
    draw_camera(p, cull(p, p.camera.view, projection), large, hdr);
    draw_screen(p, "Water", &hdr);
    draw_bloom(p, hdr, large);

    const ScoriaTexture mapped = temporary(p, "_ToneMapped", large, SCORIA_FORMAT_RGBA8_SRGB);
    const ScoriaTexture picture = temporary(p, "_Picture", p.size, SCORIA_FORMAT_RGBA8_SRGB);
    draw_screen(p, "ToneMap", &mapped);
    check(scoria_cmd_blit(p.cmd, mapped, picture, false));
    flush(p);

    const Pictures pictures = capture ? capture_pictures(p, picture) : Pictures{};
    check(scoria_submit(p.context)); // Only now does anything reach the GPU.
    return pictures;
}
