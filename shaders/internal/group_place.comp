#version 450
// Gives each object its entry, and links it to that entry's group.
#include "regroup.glsl"

void main() {
    uint slot = gl_GlobalInvocationID.x, rank = LINK(slot);
    if (rank != UNGROUPED) {
        uint entry = CELL(ENTRY(capacity + slot)) + rank;
        ENTRY(entry) = slot;
        LINK(slot) = entry / GROUP_SIZE;
    }
}
