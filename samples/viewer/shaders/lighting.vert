#version 450
// One triangle over the whole window.
#include "scoria_vertex.glsl"

layout(location = 0) out vec2 uv;

void main() {
    uv = scoria_fullscreen();
}
