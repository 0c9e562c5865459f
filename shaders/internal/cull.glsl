// Frustum culling in four dispatches: test, count, scan, scatter. Visible members keep their order, so frames are
// steady.
//
// Members are counted in groups of 128. The rank of a member is the number of visible members before it, and is where
// it goes in the instance list. A bucket's instances therefore run from the rank of its start to the rank of its end.

#include "objects.glsl"
#include "lod.glsl"

#define NO_SIEVE 0xFFFFFFFFu
#define CHOICE_MASK 0x1FFu

layout(binding = 3, std430) readonly buffer Members { uint members[]; };
layout(binding = 4, std430) readonly buffer Buckets { Bucket buckets[]; };
// In order: an indirect command per bucket, the instance list, the pixels of each instance where any fade, four mask
// words per group, a count per group, and a word per object. That is 0 where it is hidden, and else its choice of LOD
// plus 1, below its upper flags. What cull_pack.comp writes comes last.
layout(binding = 5, std430) buffer Results { uint results[]; };
// Holds a bit for each object slot that is in the cull's subset.
layout(binding = 7, std430) readonly buffer Sieve { uint sieve[]; };

layout(push_constant) uniform Job {
    uint layer_mask;
    uint rendering_layer_mask;
    uint required_flags;
    uint kept_bits; // Of each instance. An override material replaces the others.
    uint override_bits;
    uint object_count;
    uint member_count;
    uint bucket_count;
    uint group_count; // Covers one member past the last, so that the end of the array has a rank too.
    uint instances_at;
    uint fades_at; // 0 where nothing fades.
    uint masks_at;
    uint counts_at;
    uint visibility_at;
    uint sieve_at;
    uint list_at; // This and the rest are for sort.glsl and cull_pack.comp.
    uint width;
    uint packed_at;
    float depth_sign;
};

shared uint mask[4];

// Sets a bit for each invocation that is marked, and counts them by group. All invocations call it.
void mark(bool marked) {
    uint index = invocation_index(), group = index / GROUP, lane = index % GROUP;
    if (lane < 4u) {
        mask[lane] = 0u;
    }
    barrier();
    if (marked) {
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

// A bit for each kind of pixel that shows a member.
uint pixels_of(uint index) {
    uint member = members[index], word = member == VACANT ? 0u : results[visibility_at + (member & OBJECT_MASK)];
    return word == 0u ? 0u : lod_pixels((word & CHOICE_MASK) - 1u, index);
}

bool is_marked(uint member) {
    return (results[masks_at + member / 32u] >> (member % 32u) & 1u) != 0u;
}

// How many before it are marked, once the counts have been scanned.
uint rank(uint member) {
    uint group = member / GROUP, word = member / 32u;
    uint before = results[counts_at + group] + bitCount(results[masks_at + word] & ((1u << (member % 32u)) - 1u));
    for (uint earlier = group * 4u; earlier < word; earlier++) {
        before += bitCount(results[masks_at + earlier]);
    }
    return before;
}
