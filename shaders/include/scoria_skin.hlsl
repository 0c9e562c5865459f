// Skinning in HLSL and Slang.
#ifndef SCORIA_SKIN_HLSL
#define SCORIA_SKIN_HLSL

#include "scoria.hlsl"

// Declare both as float4, and hand them to scoria_skin as they come.
#define SCORIA_JOINTS [[vk::location(8)]]
#define SCORIA_WEIGHTS [[vk::location(9)]]

// A pipeline for meshes without a skin has none of this code.
[[vk::constant_id(1000)]] const bool scoria_mesh_has_skin = false;

#include "scoria/skin.inc"

#endif
