#version 450
// Marks the visible members.
#include "cull.glsl"

void main() {
    uint index = invocation_index();
    uint member = index < member_count ? members[index] : VACANT;
    mark(member != VACANT && results[visibility_at + (member & OBJECT_MASK)] != 0u);
}
