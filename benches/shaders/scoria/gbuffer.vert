#version 450
// The GBuffer pass: hands the normal and the instance on.
#include "scoria_vertex.glsl"
#include "scoria_skin.glsl"
#include "shading.glsl"

SCORIA_POSITION in vec3 position;
SCORIA_NORMAL in vec3 normal;

layout(location = 0) out vec3 world_normal;
layout(location = 1) flat out uint instance;

void main() {
    vec3 posed = position, posed_normal = normal;
    vec4 tangent = vec4(1.0);
    scoria_skin(posed, posed_normal, tangent);
    mat3x4 rows = scoria_object_rows();
    gl_Position = bench_clip_position(scoria_view.view_projection, rows, posed);
    world_normal = bench_world_normal(rows, posed_normal);
    instance = scoria_instance;
}
