#version 450
// Sets a bit for each visible member, and counts them by group.
#include "cull.glsl"

shared uint mask[4];

void main() {
    uint index = invocation_index(), group = index / GROUP, lane = index % GROUP;
    if (lane < 4u) {
        mask[lane] = 0u;
    }
    barrier();
    uint member = index < member_count ? members[index] : VACANT;
    if (member != VACANT && results[visibility_at + (member & OBJECT_MASK)] != 0u) {
        atomicOr(mask[lane / 32u], 1u << (lane % 32u));
    }
    barrier();
    if (lane == 0u && group < group_count) {
        uint count = 0u;
        for (uint word = 0u; word < 4u; word++) {
            results[masks_at + group * 4u + word] = mask[word];
            count += bitCount(mask[word]);
        }
        results[counts_at + group] = count;
    }
}
