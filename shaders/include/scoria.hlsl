// The shader contract in HLSL and Slang, for every stage. docs/shaders.md describes it.
#ifndef SCORIA_HLSL
#define SCORIA_HLSL

// A matrix takes a vector on its right: mul(scoria_view.view, position).
#define scoria_mul mul
#define scoria_from_rows float4x4
#define scoria_from_columns(x, y, z, w) transpose(float4x4(x, y, z, w))
#define scoria_as_float asfloat
#define SCORIA_STATIC static

#define SCORIA_MATRIX column_major float4x4
#define SCORIA_VIEW_BLOCK struct ScoriaView
#define SCORIA_VIEW_BLOCK_END ; [[vk::binding(0, 0)]] ConstantBuffer<ScoriaView> scoria_view
#include "scoria/common.inc"

// Opens the block of global values, which are matched by name: SCORIA_GLOBALS { float3 _SunColor; };
#define SCORIA_GLOBALS [[vk::binding(1, 0)]] cbuffer ScoriaGlobals

// Declares the shader's material, a struct that every pass must declare alike. `count` of them share a page, and so
// can share a draw; a page holds at most 16 KiB.
#define SCORIA_MATERIAL(Type, count) [[vk::binding(0, 1)]] cbuffer ScoriaMaterials { Type scoria_materials[count]; }

// Places a texture, sampler or buffer, which is matched by name: SCORIA_RESOURCE(0) Texture2D _Map;
// The sampler of _Map is named sampler_Map.
#define SCORIA_RESOURCE(slot) [[vk::binding(slot, 2)]]

// Declare only the attributes that a pass reads: SCORIA_NORMAL float3 normal : NORMAL
// `scoria shader build` goes by the semantic where an input has none of these.
#define SCORIA_POSITION [[vk::location(0)]]
#define SCORIA_NORMAL [[vk::location(1)]]
#define SCORIA_TANGENT [[vk::location(2)]]
#define SCORIA_COLOR [[vk::location(3)]]
#define SCORIA_UV0 [[vk::location(4)]]
#define SCORIA_UV1 [[vk::location(5)]]
#define SCORIA_UV2 [[vk::location(6)]]
#define SCORIA_UV3 [[vk::location(7)]]
// A uint, which selects the object and the material. SV_InstanceID does not.
#define SCORIA_INSTANCE [[vk::location(15)]]

// Declares the vertex output that a pass must write to draw points: SCORIA_POINT_SIZE(size);
#ifdef __SLANG__
#define SCORIA_POINT_SIZE(name) float name : SV_PointSize
#else
#define SCORIA_POINT_SIZE(name) [[vk::builtin("PointSize")]] float name : PSIZE
#endif

[[vk::binding(2, 0)]] StructuredBuffer<float4> scoria_transform_rows;
[[vk::binding(3, 0)]] StructuredBuffer<uint2> scoria_links;
[[vk::binding(4, 0)]] StructuredBuffer<uint4> scoria_data;

uint scoria_link_count() {
    uint count, stride;
    scoria_links.GetDimensions(count, stride);
    return count;
}

#include "scoria/object.inc"
#include "scoria/record.inc"

#endif
