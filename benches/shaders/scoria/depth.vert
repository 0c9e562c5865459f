#version 450
// Pre-Z: positions only.
#include "scoria_vertex.glsl"
#include "scoria_skin.glsl"
#include "shading.glsl"

SCORIA_POSITION in vec3 position;

void main() {
    vec3 posed = position;
    scoria_skin(posed);
    gl_Position = bench_clip_position(scoria_view.view_projection, scoria_object_rows(), posed);
}
