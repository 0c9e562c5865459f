#version 450
// Tests objects, and marks the parts of those that are visible. A workgroup takes one task at a time. Where there are
// no spatial groups, each cull has a task for each 64 slots.
#define WORKGROUP 64u
#include "cull.glsl"

void test(Cull cull, uint slot) {
    uint choice;
    if (!is_visible(cull, slot, choice)) {
        return;
    }
    if (cull.visible_at != NONE) {
        results[cull.visible_at + slot] = objects[slot].flags;
    }
    Membership own = memberships[slot];
    bool has_one = own.bucket < SEVERAL;
    uint count = has_one ? 1u : own.bucket - SEVERAL;
    for (uint part = 0u; part < count && count <= FEW_PARTS; part++) {
        mark(cull.mask_at, has_one ? own : parts[own.member + part], choice);
    }
}

void main() {
    bool has_groups = capacity != 0u;
    uint task_count = has_groups ? results[header_at + 3u] : (slot_count + GROUP_SIZE - 1u) / GROUP_SIZE * cull_count;
    for (uint index = gl_WorkGroupID.x; index < task_count; index += gl_NumWorkGroups.x) {
        uint task = has_groups ? results[tasks_at + index] : index;
        uint entry = task / cull_count * GROUP_SIZE + gl_LocalInvocationIndex;
        uint slot = !has_groups ? entry : entry < entry_count ? ENTRY(entry) : FREE;
        Cull cull = load_cull(task % cull_count);
        if (slot < slot_count) {
            test(cull, slot);
        }
    }
}
