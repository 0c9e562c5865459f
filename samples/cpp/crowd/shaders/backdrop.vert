#version 450
// Covers the screen.
#include "scoria_vertex.glsl"

layout(location = 0) out vec2 uv;

void main() {
    uv = scoria_fullscreen();
}
