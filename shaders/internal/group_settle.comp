#version 450
// Makes each object of a log loose, unless its group's box still holds it.
#include "regroup.glsl"

layout(binding = 4, std430) readonly buffer Log {
    uvec3 workgroups; // The arguments of this dispatch.
    uint logged_count;
    layout(offset = 64) uint logged[];
};

bool is_held(uint slot, uint group) {
    Box own = world_box(slot), outer = load_box(group);
    return all(greaterThanEqual(own.least, outer.least)) && all(lessThanEqual(own.most, outer.most));
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index == 0u) {
        atomicAdd(changes, logged_count);
    }
    if (index < logged_count) {
        uint slot = logged[(index / 4u + 1u) * block_words - 4u + index % 4u], group = LINK(slot);
        bool leaves = group != LOOSE && is_alive(slot) && (group == UNGROUPED || !is_held(slot, group));
        if (leaves && atomicExchange(LINK(slot), LOOSE) != LOOSE) {
            ENTRY(atomicAdd(entry_count, 1u)) = slot;
        }
    }
}
