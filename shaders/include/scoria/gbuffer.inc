// The standard GBuffer, in GLSL and in HLSL, in four targets.
//
//   0  RGBA8 sRGB   albedo; alpha is 1 where a surface was drawn
//   1  RGB10A2      octahedral world normal in red and green, and 5 more bits of each in blue; shading model in alpha
//   2  RGBA8        roughness, metallic, occlusion; alpha is 1 where the surface is unlit
//   3  R11G11B10F   emission; the ready pipeline widens it for an exposure far from 1

struct ScoriaSurface {
    float3 albedo;
    float3 normal;
    uint shading_model; // 0 to 3
    float roughness;
    float metallic;
    float occlusion;
    bool unlit;
    float3 emission;
};

// A lit surface that is half rough, not metal, and gives no light.
ScoriaSurface scoria_surface(float3 albedo, float3 normal) {
    ScoriaSurface surface = {albedo, scoria_direction(normal), 0u, 0.5, 0.0, 1.0, false, float3(0.0, 0.0, 0.0)};
    return surface;
}

// Folds the lower half of the octahedron over the upper half; doing it twice undoes it.
float2 scoria_fold(float2 p) {
    return (1.0 - abs(p.yx)) * float2(p.x >= 0.0 ? 1.0 : -1.0, p.y >= 0.0 ? 1.0 : -1.0);
}

float2 scoria_encode_normal(float3 n) {
    float2 p = n.xy / max(abs(n.x) + abs(n.y) + abs(n.z), 1e-20);
    return (n.z < 0.0 ? scoria_fold(p) : p) * 0.5 + 0.5;
}

float3 scoria_decode_normal(float2 encoded) {
    float2 p = encoded * 2.0 - 1.0;
    float z = 1.0 - abs(p.x) - abs(p.y);
    return normalize(float3(z < 0.0 ? scoria_fold(p) : p, z));
}

// Rounds an encoded normal to 10 bits each, which would show as steps in a mirror. The third value holds what was lost,
// as two signed numbers of 5 bits that count thirtieths of a step.
float3 scoria_split_normal(float2 encoded) {
    float2 steps = round(encoded * 1023.0);
    uint2 rest = uint2((encoded * 1023.0 - steps) * 30.0 + 32.5) & 31u;
    return float3(steps, float(rest.x | rest.y << 5)) / 1023.0;
}

float2 scoria_join_normal(float3 split) {
    uint bits = uint(split.z * 1023.0 + 0.5);
    return split.xy + (float2((uint2(bits, bits >> 5) + 16u) & 31u) - 16.0) / (30.0 * 1023.0);
}

void scoria_pack_gbuffer(
    ScoriaSurface s, out float4 target0, out float4 target1, out float4 target2, out float4 target3
) {
    target0 = float4(s.albedo, 1.0);
    target1 = float4(scoria_split_normal(scoria_encode_normal(s.normal)), float(s.shading_model & 3u) / 3.0);
    target2 = float4(s.roughness, s.metallic, s.occlusion, s.unlit ? 1.0 : 0.0);
    target3 = float4(s.emission, 1.0);
}

ScoriaSurface scoria_unpack_gbuffer(float4 target0, float4 target1, float4 target2, float4 target3) {
    ScoriaSurface surface = {
        target0.rgb, scoria_decode_normal(scoria_join_normal(target1.rgb)), uint(round(target1.a * 3.0)),
        target2.r, target2.g, target2.b, target2.a > 0.5, target3.rgb
    };
    return surface;
}
