#version 450
// Colours a mesh by its material, and puts each instance two cells further right.
#include "scoria_vertex.glsl"

struct Spread { vec4 _Color; };
SCORIA_MATERIAL(Spread, 4);

SCORIA_POSITION in vec3 position;
layout(location = 0) out vec4 color;

void main() {
    gl_Position = scoria_object_to_clip(position + vec3(2 * gl_InstanceIndex, 0.0, 0.0));
    color = scoria_material(scoria_instance)._Color;
}
