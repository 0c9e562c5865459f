#version 450
// Counts what became of the objects of some draws, once the frame is over. It reads what the cull marked, and asks of
// each member what the cull asked. A bucket, or a sorted list, is shared among `slices` workgroups.
#include "objects.glsl"
#include "view_block.glsl"
#include "lod.glsl"

// These have the layouts of cull.glsl, or of sort.glsl.
layout(binding = 6, std430) readonly buffer Members { uint members[]; };
layout(binding = 7, std430) readonly buffer Buckets { Bucket buckets[]; };
layout(binding = 8, std430) readonly buffer Results { uint results[]; };
// A resolve's results, as in occlusion.glsl.
layout(binding = 9, std430) readonly buffer VisibilityMask { uint visibility[]; };

// `Reading` in src/diagnostics/probes.rs.
struct Reading { uint times[4]; uint triangles[2]; uint objects[4]; };
layout(binding = 10, std430) buffer Readings { Reading readings[]; };

const uint FRUSTUM_CULLED = 0u, OCCLUDED = 1u, IN_SIGHT = 2u, DRAWN = 3u;
const uint WHOLE = 0u, EARLY = 1u, LATE = 2u, UNOCCLUDED = 3u, SORTED = 4u;

layout(push_constant) uniform Job {
    uvec3 selection;
    uint kind;
    uint first; // A bucket, or the word where a list starts.
    uint count; // Of buckets, or of items.
    uint slices;
    uint mask_words;
    uint results_at; // The cull's mask, or the sort's count of commands.
    uint has_triangles;
    uint timing;
};

uint own[4] = uint[](0u, 0u, 0u, 0u);
shared uint sums[4];

bool is_in_mask(uint start, uint slot) {
    return (visibility[start + slot / 32u] >> slot % 32u & 1u) != 0u;
}

void count_object(uint slot, bool is_too_small) {
    if (!is_in_frustum(bound_view(), transforms[slot], bounds[objects[slot].bounds])) {
        own[FRUSTUM_CULLED]++;
    } else if (kind != LATE || is_too_small || !is_in_mask(2u * mask_words, slot)) {
        bool is_occluded = (kind == LATE || kind == UNOCCLUDED) && !is_in_mask(mask_words, slot);
        own[is_occluded ? OCCLUDED : IN_SIGHT]++;
    }
}

// A LOD group counts with the levels that are chosen for it, or with its first where it is too small for any.
void count_member(uint slot, uint member) {
    uint choice, lods = lods_of(objects[slot]);
    bool is_too_small = lods != 0u && !choose_lod(lods - 1u, lod_eye, transforms[slot], choice);
    if (is_selected(objects[slot], selection) && (lods == 0u || lod_pixels(is_too_small ? 0u : choice, member) != 0u)) {
        count_object(slot, is_too_small);
    }
}

void count_drawn(uint instances, uint index_count) {
    uint high, low, carry;
    own[DRAWN] += instances;
    own[IN_SIGHT] += kind == EARLY ? instances : 0u;
    if (instances * has_triangles != 0u) {
        umulExtended(index_count / 3u, instances, high, low);
        uaddCarry(atomicAdd(readings[timing].triangles[0], low), low, carry);
        atomicAdd(readings[timing].triangles[1], high + carry);
    }
}

void main() {
    uint lane = gl_LocalInvocationIndex, stride = slices * WORKGROUP;
    uint bucket = invocation_index() / stride, start = invocation_index() % stride;
    if (lane < 4u) {
        sums[lane] = 0u;
    }
    barrier();
    if (kind == SORTED && bucket == 0u) {
        for (uint item = start; item < count; item += stride) {
            count_object(members[first + 2u * item] & OBJECT_MASK, false);
        }
        for (uint command = start; command < results[results_at]; command += stride) {
            count_drawn(results[command * 5u + 1u], results[command * 5u]);
        }
    } else if (kind != SORTED && bucket < count) {
        Bucket range = buckets[first + bucket];
        uint end = range.first_member + range.member_count, drawn = 0u;
        for (uint member = range.first_member + start; member < end; member += stride) {
            drawn += results[results_at + member / 32u] >> member % 32u & 1u;
            if (kind != EARLY && members[member] != FREE) {
                count_member(members[member] & OBJECT_MASK, member);
            }
        }
        count_drawn(drawn, range.index_count);
    }
    for (uint fate = 0u; fate < 4u; fate++) {
        if (own[fate] != 0u) {
            atomicAdd(sums[fate], own[fate]);
        }
    }
    barrier();
    if (lane < 4u && sums[lane] != 0u) {
        atomicAdd(readings[timing].objects[lane], sums[lane]);
    }
}
