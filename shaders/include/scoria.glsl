// The shader contract in GLSL, for every stage. docs/shaders.md describes it.
#ifndef SCORIA_GLSL
#define SCORIA_GLSL

// Code that both languages share is written with these.
#define float2 vec2
#define float3 vec3
#define float4 vec4
#define float4x4 mat4
#define uint2 uvec2
#define uint4 uvec4
#define scoria_as_float uintBitsToFloat
#define scoria_mul(matrix, vector) ((matrix) * (vector))
#define scoria_from_rows(x, y, z, w) transpose(mat4(x, y, z, w))
#define scoria_from_columns mat4
#define SCORIA_STATIC

#define SCORIA_MATRIX mat4
#define SCORIA_VIEW_BLOCK layout(set = 0, binding = 0, std140) uniform ScoriaView
#define SCORIA_VIEW_BLOCK_END scoria_view
#include "scoria/common.inc"

layout(set = 0, binding = 3, std430) readonly buffer ScoriaLinks { uvec2 scoria_links[]; };
layout(set = 0, binding = 4, std430) readonly buffer ScoriaData { uvec4 scoria_data[]; };

uint scoria_link_count() { return uint(scoria_links.length()); }

#include "scoria/record.inc"

// Opens the block of global values, which are matched by name: SCORIA_GLOBALS { vec3 _SunColor; };
#define SCORIA_GLOBALS layout(set = 0, binding = 1, std140) uniform ScoriaGlobals

// Declares the shader's material, a struct that every pass must declare alike. `count` of them share a page, and so
// can share a draw; a page holds at most 16 KiB.
#define SCORIA_MATERIAL(Type, count) \
    layout(set = 1, binding = 0, std140) uniform ScoriaMaterials { Type scoria_materials[count]; }

// Places a texture, sampler or buffer, which is matched by name: SCORIA_RESOURCE(0) uniform sampler2D _Map;
#define SCORIA_RESOURCE(slot) layout(set = 2, binding = slot)

// Declares what the vertex stage hands to the fragment stage, once for both: SCORIA_VARYING(0) vec2 uv;
// `scoria shader build` defines the stage's macro.
#if defined(SCORIA_VERTEX)
#define SCORIA_VARYING(slot) layout(location = slot) out
#include "scoria_vertex.glsl"
#elif defined(SCORIA_FRAGMENT)
#define SCORIA_VARYING(slot) layout(location = slot) in
#else
#define SCORIA_VARYING(slot)
#endif

#endif
