#version 450
// The GBuffer pass: hands the normal and the instance on.
#include "vertex.glsl"

layout(location = 2) in vec3 normal;

layout(location = 0) out vec3 world_normal;
layout(location = 1) flat out uint drawn;

void main() {
    mat3x4 rows = transforms[instance_object(instance)];
    gl_Position = bench_clip_position(view_projection, rows, position);
    world_normal = bench_world_normal(rows, normal);
    drawn = instance;
}
