#version 450
// A host's shader, which needs the package's includes.
#include "scoria_vertex.glsl"

void main() {
    scoria_fullscreen();
}
