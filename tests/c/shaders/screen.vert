#version 450
// Covers the target.
#include "scoria_vertex.glsl"

layout(location = 0) out vec2 uv;
layout(location = 1) flat out uint instance;

void main() {
    uv = scoria_fullscreen();
    instance = scoria_instance;
}
