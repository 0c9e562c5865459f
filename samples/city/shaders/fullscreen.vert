#version 450
// The vertex shader of every screen pass.
#include "scoria_vertex.glsl"

layout(location = 0) out vec2 uv;

void main() {
    uv = scoria_fullscreen();
}
