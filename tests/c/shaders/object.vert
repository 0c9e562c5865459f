#version 450
// Skins a mesh, colours it by its object's _Tint, and slides it along X by its object's _Slide.
#include "scoria_vertex.glsl"
#include "scoria_skin.glsl"
#define SCORIA_LAYOUT_Tinted
#include "layouts.inc"

SCORIA_POSITION in vec3 position;
layout(location = 0) out vec4 color;

void main() {
    SCORIA_OBJECT_SETUP(scoria_instance);
    vec3 posed = position;
    scoria_skin(posed);
    gl_Position = scoria_object_to_clip(posed + vec3(_Slide, 0.0, 0.0));
    color = _Tint;
}
