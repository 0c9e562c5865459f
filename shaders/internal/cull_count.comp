#version 450
// Marks the visible members.
#include "cull.glsl"

void main() {
    uint index = invocation_index();
    mark(index < member_count && pixels_of(index) != 0u);
}
