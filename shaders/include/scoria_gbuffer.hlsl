// Packs and unpacks the standard GBuffer. scoria/gbuffer.inc has the layout.
#ifndef SCORIA_GBUFFER_HLSL
#define SCORIA_GBUFFER_HLSL

#include "scoria.hlsl"
#include "scoria/gbuffer.inc"

#endif
