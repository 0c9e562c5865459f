#version 450
#include "scoria.glsl"
#define SCORIA_LAYOUT_Swelling
#include "layouts.inc"

SCORIA_POSITION in vec3 position;

void main() {
    SCORIA_OBJECT_SETUP(scoria_instance);
    gl_Position = scoria_object_to_clip(position * _Swell);
}
