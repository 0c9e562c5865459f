#version 450
// Marks the parts of objects that have too many for one invocation. Each tests its object again, and Y is the cull.
#include "cull.glsl"

void main() {
    Cull cull = load_cull(gl_WorkGroupID.y);
    for (uint index = gl_GlobalInvocationID.x; index < part_count; index += gl_NumWorkGroups.x * WORKGROUP) {
        Membership part = parts[index];
        if (part.bucket < SEVERAL) {
            uint slot = members[part.member] & OBJECT_MASK, choice;
            if (memberships[slot].bucket > SEVERAL + FEW_PARTS && is_visible(cull, slot, choice)) {
                mark(cull.mask_at, part, choice);
            }
        }
    }
}
