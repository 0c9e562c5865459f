// What the vertex stage of every subject hands to `surface.frag`.
#include "shading.glsl"

layout(location = 0) out vec3 out_normal;
layout(location = 1) flat out uint out_instance;
layout(location = 2) out vec2 out_uv;
layout(location = 3) out vec3 out_tint;
layout(location = 4) out vec3 out_position;

// The position and the normal are posed, in object space. Every attribute of every vertex layout shows in the image.
void write_varyings(uint instance, mat3x4 rows, vec3 position, vec3 normal, vec4 tangent, vec4 color, vec2 uv) {
    out_normal = bench_world_normal(rows, normal);
    out_instance = instance;
    out_uv = uv + tangent.yz * 0.25;
    out_tint = color.rgb * min(1.0 + position.y * 0.5, 1.0);
    out_position = vec4(position, 1.0) * rows;
}
