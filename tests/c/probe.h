// A full-screen shader that shows what reaches it. Its passes are Values, Texture and Buffer; see shaders/.
#ifndef PROBE_H
#define PROBE_H

#include "stage.h"

static const uint32_t screen_vert[] =
#include "screen.vert.inc"
    ;
static const uint32_t values_frag[] =
#include "values.frag.inc"
    ;
static const uint32_t texture_frag[] =
#include "texture.frag.inc"
    ;
static const uint32_t buffer_frag[] =
#include "buffer.frag.inc"
    ;

// A material named "probe", whose shader has this default texture, or none where that is null.
static inline ScoriaMaterial new_probe(Stage *s, const ScoriaTextureDefault *texture) {
    const ScoriaId tags[] = {ID(Values), ID(Texture), ID(Buffer)};
    const ScoriaVariant variants[] = {
        {screen_vert, sizeof screen_vert, values_frag, sizeof values_frag, NULL, 0, NULL, 0},
        {screen_vert, sizeof screen_vert, texture_frag, sizeof texture_frag, NULL, 0, NULL, 0},
        {screen_vert, sizeof screen_vert, buffer_frag, sizeof buffer_frag, NULL, 0, NULL, 0}};
    ScoriaPassDesc passes[COUNT(tags)];
    for (size_t i = 0; i < COUNT(tags); i++) {
        passes[i] = pass_desc(tags[i], &variants[i], 1);
        passes[i].depth_test = SCORIA_DEPTH_TEST_ALWAYS;
        passes[i].depth_write = false;
    }
    ScoriaShaderDesc desc = shader_desc("probes", passes, COUNT(passes));
    desc.texture_defaults = texture;
    desc.texture_default_count = texture != NULL;
    ScoriaShader shader;
    OK(scoria_shader_create(s->context, &desc, &shader));
    const ScoriaMaterial material = new_material(shader, "probe");
    OK(scoria_shader_release(shader));
    return material;
}

static inline void record_probe(Stage *s, ScoriaTexture target, ScoriaMaterial probe, ScoriaId pass) {
    OK(scoria_cmd_set_targets(s->cmd, &target, 1, NULL));
    OK(scoria_cmd_draw_fullscreen(s->cmd, probe, pass));
}

static inline const char *show(Stage *s, ScoriaMaterial probe, ScoriaId pass) {
    record_probe(s, s->color, probe, pass);
    return picture_of(s, s->color);
}

static inline ScoriaSampler nearest(ScoriaWrap wrap) {
    ScoriaSampler sampler = scoria_sampler();
    sampler.min_filter = sampler.mag_filter = sampler.mip_filter = SCORIA_FILTER_NEAREST;
    sampler.wrap_u = wrap;
    return sampler;
}

#endif
