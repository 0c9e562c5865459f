#version 450
// Writes to a buffer, so that each dispatch must wait for the last one.
#include "scoria.glsl"

layout(local_size_x = 1) in;

SCORIA_RESOURCE(0) buffer _Counter { uint count; };

void main() {
    count++;
}
