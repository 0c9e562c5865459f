#version 450
// A triangle that covers the target.
#include "scoria_vertex.glsl"

void main() {
    scoria_fullscreen();
}
