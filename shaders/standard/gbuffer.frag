#version 450
// keywords: _ALPHATEST_ON
#include "scoria_gbuffer.glsl"
#include "standard.glsl"

layout(location = 0) flat in uint instance;
layout(location = 1) in vec4 color;
layout(location = 2) in vec2 base_uv;
layout(location = 3) in vec3 normal;
layout(location = 4) in vec4 tangent;
layout(location = 5) in vec4 normal_and_roughness_uv;
layout(location = 6) in vec4 occlusion_and_emission_uv;

layout(location = 0) out vec4 target0;
layout(location = 1) out vec4 target1;
layout(location = 2) out vec4 target2;
layout(location = 3) out vec4 target3;

#define material scoria_material(instance)

// Two-channel formats such as BC5 read blue as 0, which no real map has; Z is then rebuilt. A back face shows the
// reversed normal.
vec3 shading_normal() {
    vec3 texel = texture(_NormalMap, normal_and_roughness_uv.xy).rgb * 2.0 - 1.0;
    float z = texel.z > -1.0 ? texel.z : sqrt(max(1.0 - dot(texel.xy, texel.xy), 1e-8));
    vec2 xy = texel.xy * material._NormalScale;
    vec3 n = scoria_direction(normal), t = scoria_direction(tangent.xyz);
    vec3 mapped = xy.x * t + xy.y * scoria_direction(cross(n, t)) * (tangent.w < 0.0 ? -1.0 : 1.0) + z * n;
    return gl_FrontFacing ? mapped : -mapped;
}

void main() {
    vec4 base = base_color(instance, base_uv, color);
    vec2 roughness_and_metallic = texture(_MetallicRoughnessMap, normal_and_roughness_uv.zw).gb;

    ScoriaSurface surface;
    surface.albedo = base.rgb;
    surface.normal = shading_normal();
    surface.shading_model = uint(material._ShadingModel);
    surface.roughness = material._Roughness * roughness_and_metallic.x;
    surface.metallic = material._Metallic * roughness_and_metallic.y;
    surface.occlusion = mix(1.0, texture(_OcclusionMap, occlusion_and_emission_uv.xy).r, material._OcclusionStrength);
    surface.unlit = material._Unlit != 0;
    surface.emission = material._EmissionColor * texture(_EmissionMap, occlusion_and_emission_uv.zw).rgb;
    scoria_pack_gbuffer(surface, target0, target1, target2, target3);

#ifdef _ALPHATEST_ON
    // Last, because the texture reads above need their neighbours for derivatives.
    if (is_cut_out(instance, base)) {
        discard;
    }
#endif
}
