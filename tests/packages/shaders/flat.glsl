#version 450
#include "scoria.glsl"
#include "scale.inc"

SCORIA_POSITION in vec3 position;

void main() {
    gl_Position = scoria_object_to_clip(position * SCALE);
}
