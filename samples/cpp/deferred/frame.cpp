// A deferred frame, written out by hand. Start at draw_frame, near the bottom.
//
// Commands gather in `cmd`, and `flush` queues them behind what the context already has. Every target is a temporary:
// it starts from zero, which for depth is the far plane, and shaders find it by its name. Barriers, descriptors and
// Vulkan pipelines are left to the submit.
#include "frame.h"

#include <algorithm>

using scoria::CullingResults, scoria::TextureRef;

namespace {

Size halved(Size size, int times) { return {std::max(size.width >> times, 1u), std::max(size.height >> times, 1u)}; }

TextureRef temporary(const Pipeline &p, scoria::Id name, Size size, ScoriaFormat format) {
    return p.cmd.get_temporary(name, size.width, size.height, format);
}

void flush(const Pipeline &p) {
    p.context.execute(p.cmd);
    p.cmd.reset();
}

// Draws what is visible and passes the filter, each with the pass of its shader that has this tag.
void draw_renderers(const Pipeline &p, CullingResults visible, scoria::Id pass,
                    const scoria::FilteringSettings &filter = {}) {
    flush(p);
    p.context.draw_renderers(visible, {pass}, filter);
}

void draw_screen(const Pipeline &p, scoria::Id pass, scoria::Span<ScoriaTexture> targets) {
    p.cmd.set_targets(targets);
    p.cmd.draw_fullscreen(p.screen, pass);
}

// A shadow map is the depth of the casters that the sun sees. Globals tell the lighting pass how to look a point up.
void draw_shadows(const Pipeline &p, CullingResults camera, Size picture) {
    const scoria::Scope scope = p.cmd.scope("Shadows"); // Captures, profiles and error messages show the name.
    const CullingResults sunlit = p.context.cull_shadows({p.sun.view, p.sun.projection}, camera);
    const uint32_t side = std::clamp(picture.width * 3, 512u, 4096u);
    const TextureRef map = temporary(p, "_ShadowDepth", {side, side / 2}, SCORIA_FORMAT_DEPTH);
    p.cmd.set_targets({}, map);
    scoria::FilteringSettings casters;
    casters.shadow_casters = true;
    draw_renderers(p, sunlit, "ShadowCaster", casters);

    scoria::Sampler comparing;
    comparing.compare = true;
    p.cmd.set_global_texture("_ShadowMap", map, comparing);
    p.cmd.set_global_matrix("_WorldToShadow", p.sun.world_to_shadow);
    p.cmd.set_global_vector("_ToSun", p.sun.to_sun);
}

// The heart of it: Pre-Z, GBuffer and lighting into `lit`. Returns the targets that it took, still filled.
auto draw_camera(const Pipeline &p, const char *name, CullingResults visible, Size size, TextureRef lit) {
    const scoria::Scope scope = p.cmd.scope(name);

    // Pre-Z finds the nearest surface of each pixel, reading only positions and shading nothing.
    const TextureRef depth = temporary(p, "_Depth", size, SCORIA_FORMAT_DEPTH);
    p.cmd.set_targets({}, depth);
    draw_renderers(p, visible, "DepthOnly");

    // The GBuffer pass tests for equal depth, so each pixel is shaded once. scoria_gbuffer.glsl has the layout.
    const TextureRef gbuffer[] = {temporary(p, "_Albedo", size, SCORIA_FORMAT_RGBA8_SRGB),
                                  temporary(p, "_Normal", size, SCORIA_FORMAT_RGB10A2),
                                  temporary(p, "_Surface", size, SCORIA_FORMAT_RGBA8),
                                  temporary(p, "_Emission", size, SCORIA_FORMAT_R11G11B10F)};
    p.cmd.set_targets(gbuffer, depth);
    draw_renderers(p, visible, "GBuffer");

    // Lighting is one triangle, whose cost follows the pixels and not the objects.
    draw_screen(p, "Lighting", lit);
    return std::array{depth, gbuffer[0], gbuffer[1], gbuffer[2], gbuffer[3]};
}

// Blits filter, so shrinking a picture and growing it again blurs it: a little in _Bloom2, and widely in _Bloom4.
void draw_bloom(const Pipeline &p, TextureRef hdr, Size size) {
    const scoria::Scope scope = p.cmd.scope("Bloom");
    TextureRef levels[7] = {hdr};
    for (int at = 1; at < 7; at++) {
        levels[at] = temporary(p, "_Bloom" + std::to_string(at), halved(size, at), SCORIA_FORMAT_RGBA16F);
        p.cmd.blit(levels[at - 1], levels[at]);
    }
    for (const int at : {5, 4, 2}) p.cmd.blit(levels[at + 1], levels[at]);
}

} // namespace

void draw_frame(const Pipeline &p, float time, ScoriaTexture picture, Size size) {
    Matrix projection = p.camera.projection;
    projection[0] /= float(size.width) / float(size.height);
    p.context.begin_frame(time);

    // A cull asks the GPU for the renderers in a frustum. Full-screen passes see the view that was last drawn.
    const CullingResults visible = p.context.cull({p.camera.view, projection});
    draw_shadows(p, visible, size);

    // The river shows what a camera mirrored in it sees. A mirror turns the winding over.
    scoria::View mirrored(p.camera.mirrored_view, projection);
    mirrored.front_face = SCORIA_WINDING_CLOCKWISE;
    const Size half = halved(size, 1);
    const TextureRef reflection = temporary(p, "_Reflection", half, SCORIA_FORMAT_RGBA16F);
    for (const TextureRef target : draw_camera(p, "Reflection", p.context.cull(mirrored), half, reflection)) {
        p.cmd.release_temporary(target);
    }

    // The main camera draws four pixels for each one of the picture, and the last blit averages them.
    const Size large = {size.width * 2, size.height * 2};
    const TextureRef hdr = temporary(p, "_Hdr", large, SCORIA_FORMAT_RGBA16F);
    draw_camera(p, "Camera", visible, large, hdr);
    draw_screen(p, "Water", hdr);
    draw_bloom(p, hdr, large);

    const TextureRef mapped = temporary(p, "_ToneMapped", large, SCORIA_FORMAT_RGBA8_SRGB);
    draw_screen(p, "ToneMap", mapped);
    p.cmd.blit(mapped, picture);
    flush(p);
}

// A frame that ends in warm_up instead of submit draws nothing. It covers every renderer, in view or not.
void warm_up(const Pipeline &p) {
    const Size any = {64, 64};
    draw_frame(p, 0, temporary(p, "_Picture", any, SCORIA_FORMAT_RGBA8_SRGB), any);
    p.context.warm_up();
}

// Decodes the GBuffer for the eye. A readback takes a target as it is at its point of the submit.
std::map<std::string, scoria::Readback> capture_pictures(const Pipeline &p, ScoriaTexture picture, Size size) {
    const TextureRef albedo = temporary(p, "_AlbedoView", size, SCORIA_FORMAT_RGBA8_SRGB);
    const TextureRef normal = temporary(p, "_NormalView", size, SCORIA_FORMAT_RGBA8);
    const TextureRef depth = temporary(p, "_DepthView", size, SCORIA_FORMAT_RGBA8);
    draw_screen(p, "Inspect", {albedo, normal, depth});
    flush(p);

    std::map<std::string, scoria::Readback> pictures;
    pictures["lit"] = p.context.request_readback(picture);
    pictures["albedo"] = p.context.request_readback(albedo);
    pictures["normal"] = p.context.request_readback(normal);
    pictures["depth"] = p.context.request_readback(depth);
    return pictures;
}
