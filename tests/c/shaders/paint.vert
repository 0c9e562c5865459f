#version 450
// Colours a mesh by its vertices and its material, and slides it along X by the material's _Slide.
#include "scoria_vertex.glsl"

struct Paint {
    vec4 _Color;
    float _Slide;
};
SCORIA_MATERIAL(Paint, 16);

SCORIA_POSITION in vec3 position;
SCORIA_COLOR in vec4 tint;
layout(location = 0) out vec4 color;

void main() {
    gl_Position = scoria_object_to_clip(position + vec3(scoria_material(scoria_instance)._Slide, 0.0, 0.0));
    color = tint * scoria_material(scoria_instance)._Color;
}
