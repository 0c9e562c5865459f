// Builds the shaders from SPIR-V that `glslc -mfmt=c` wrote.
#include "shaders.h"

static const uint32_t SHADOW_VERT[] =
#include "shadow.vert.inc"
    , FORWARD_VERT[] =
#include "forward.vert.inc"
    , FORWARD_FRAG[] =
#include "forward.frag.inc"
    , OUTLINE_VERT[] =
#include "outline.vert.inc"
    , OUTLINE_FRAG[] =
#include "outline.frag.inc"
    , BACKDROP_VERT[] =
#include "backdrop.vert.inc"
    , BACKDROP_FRAG[] =
#include "backdrop.frag.inc"
    ;

scoria::Shader create_character_shader(scoria::ContextRef context) {
    const scoria::Variant shadow(SHADOW_VERT), forward(FORWARD_VERT, FORWARD_FRAG), outline(OUTLINE_VERT, OUTLINE_FRAG);
    scoria::PassDesc passes[] = {{"ShadowCaster", shadow}, {"Forward", forward}, {"Outline", outline}};
    passes[2].cull = SCORIA_CULL_MODE_FRONT; // An outline is the far side of a swollen copy.
    const ScoriaTextureDefault white = {scoria::Id("_BaseMap"), SCORIA_DEFAULT_TEXTURE_WHITE};
    scoria::ShaderDesc desc("Character", passes);
    desc.set_texture_defaults(white);
    return context.create_shader(desc);
}

scoria::Shader create_backdrop_shader(scoria::ContextRef context) {
    const scoria::Variant variant(BACKDROP_VERT, BACKDROP_FRAG);
    const scoria::PassDesc pass("Backdrop", variant);
    return context.create_shader(scoria::ShaderDesc("Backdrop", pass));
}
