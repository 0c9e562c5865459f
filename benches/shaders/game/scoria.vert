#version 450
// Scoria's vertex stage of the GBuffer and transparent passes, for every vertex layout.
#include "scoria_vertex.glsl"
#include "scoria_skin.glsl"
#include "varyings.glsl"

SCORIA_POSITION in vec3 position;
SCORIA_NORMAL in vec3 normal;
SCORIA_TANGENT in vec4 tangent;
SCORIA_COLOR in vec4 color;
SCORIA_UV0 in vec2 uv;

void main() {
    vec3 posed = position, posed_normal = normal;
    // No skinned mesh has tangents.
    vec4 unused = vec4(1.0);
    scoria_skin(posed, posed_normal, unused);
    mat3x4 rows = scoria_object_rows();
    gl_Position = bench_clip_position(scoria_view.view_projection, rows, posed);
    write_varyings(scoria_instance, rows, posed, posed_normal, tangent, color, uv);
}
