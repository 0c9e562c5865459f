// Packs and unpacks the standard GBuffer. scoria/gbuffer.inc has the layout.
#ifndef SCORIA_GBUFFER_GLSL
#define SCORIA_GBUFFER_GLSL

#include "scoria.glsl"
#include "scoria/gbuffer.inc"

#endif
