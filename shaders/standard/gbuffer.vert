#version 450
#include "scoria_vertex.glsl"
#include "standard.glsl"

SCORIA_POSITION in vec3 position;
SCORIA_NORMAL in vec3 normal;
SCORIA_TANGENT in vec4 tangent;
SCORIA_COLOR in vec4 color;
SCORIA_UV0 in vec2 uv0;
SCORIA_UV1 in vec2 uv1;

layout(location = 0) flat out uint out_instance;
layout(location = 1) invariant out vec4 out_color;
layout(location = 2) invariant out vec2 out_base_uv;
layout(location = 3) out vec3 out_normal;
layout(location = 4) out vec4 out_tangent;
layout(location = 5) out vec4 out_normal_and_roughness_uv;
layout(location = 6) out vec4 out_occlusion_and_emission_uv;

void main() {
    gl_Position = scoria_object_to_clip(position);
    out_instance = scoria_instance;
    out_color = color;
    out_base_uv = MAP_UV(_BaseMap);
    out_normal = scoria_normal_to_world(normal);
    out_tangent = scoria_tangent_to_world(tangent);
    out_normal_and_roughness_uv = vec4(MAP_UV(_NormalMap), MAP_UV(_MetallicRoughnessMap));
    out_occlusion_and_emission_uv = vec4(MAP_UV(_OcclusionMap), MAP_UV(_EmissionMap));
}
