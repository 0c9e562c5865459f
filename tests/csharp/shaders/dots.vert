#version 450
// Puts each vertex in the middle of the next cell, and each instance four cells further right.
#include "scoria_vertex.glsl"

struct Dots { vec4 _Color; };
SCORIA_MATERIAL(Dots, 4);

layout(location = 0) out vec4 color;

void main() {
    gl_Position = scoria_object_to_clip(vec3(gl_VertexIndex + 4 * gl_InstanceIndex + 0.5, 0.5, 0.0));
    color = scoria_material(scoria_instance)._Color;
}
