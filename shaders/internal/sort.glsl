// An exact, stable sort by depth of a list that one draw takes: test, scan, gather, merge, divide, scan, draw.
//
// From `list_at` on, the submit's lists hold each item's instance and kind, and then each kind's index count, first
// index, base vertex and a spare word. The results hold a command and an instance for each item, a mask with a count
// for each workgroup, two totals, and two arrays of keys and items.
#include "objects.glsl"
#include "view_block.glsl"

layout(binding = 4, std430) readonly buffer Lists { uint lists[]; };
layout(binding = 5, std430) buffer Results { uint results[]; };

// `SortJob` in src/vulkan/culler/sorts.rs.
layout(push_constant) uniform Job {
    uint kept_bits; // Of each instance. An override material replaces the others.
    uint override_bits;
    uint list_at;
    uint item_count;
    uint workgroup_count; // Covers one item past the last, so that the end of the list has a rank too.
    uint instances_at;
    uint masks_at;
    uint counts_at;
    uint totals_at;
    uint width;
    float depth_sign;
};

#define COMMAND_COUNT results[totals_at]
#define SEEN_COUNT results[totals_at + 1u]

shared uint mask[4];

// Sets a bit for each invocation that is marked, and counts them by workgroup. All invocations call it.
void mark(bool marked) {
    uint index = invocation_index(), workgroup = index / WORKGROUP, lane = index % WORKGROUP;
    if (lane < 4u) {
        mask[lane] = 0u;
    }
    barrier();
    if (marked) {
        atomicOr(mask[lane / 32u], 1u << (lane % 32u));
    }
    barrier();
    if (lane == 0u && workgroup < workgroup_count) {
        uint count = 0u;
        for (uint word = 0u; word < 4u; word++) {
            results[masks_at + workgroup * 4u + word] = mask[word];
            count += bitCount(mask[word]);
        }
        results[counts_at + workgroup] = count;
    }
}

bool is_marked(uint index) {
    return (results[masks_at + index / 32u] >> (index % 32u) & 1u) != 0u;
}

// How many before it are marked, once the counts have been scanned.
uint rank(uint index) {
    uint workgroup = index / WORKGROUP, word = index / 32u;
    uint before = results[counts_at + workgroup] + bitCount(results[masks_at + word] & ((1u << (index % 32u)) - 1u));
    for (uint earlier = workgroup * 4u; earlier < word; earlier++) {
        before += bitCount(results[masks_at + earlier]);
    }
    return before;
}

uint instance_of(uint item) {
    return lists[list_at + 2u * item];
}

uvec3 geometry_of(uint item) {
    uint at = list_at + 2u * item_count + 4u * lists[list_at + 2u * item + 1u];
    return uvec3(lists[at], lists[at + 1u], lists[at + 2u]);
}

// The keys, and after them their items, while each run of this many is in order. Two arrays take turns.
uint keys_at(uint sorted) {
    return totals_at + 2u + 2u * item_count * (uint(findLSB(sorted)) % 2u);
}

uint items_at(uint sorted) {
    return keys_at(sorted) + item_count;
}
