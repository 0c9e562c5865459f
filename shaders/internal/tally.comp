#version 450
// Counts what became of the objects of some draws, once the frame is over. It reads the commands that were drawn, and
// asks of each member what the cull asked. A bucket, or a sorted list, is shared among `slices` workgroups.
#include "objects.glsl"
#include "lod.glsl"

// These have the layouts of cull.glsl, or of sort.glsl.
layout(binding = 3, std430) readonly buffer Members { uint members[]; };
layout(binding = 4, std430) readonly buffer Buckets { Bucket buckets[]; };
layout(binding = 5, std430) readonly buffer Results { uint results[]; };
// A resolve's results, as in occlusion.glsl.
layout(binding = 7, std430) readonly buffer Sieve { uint sieve[]; };

// `Reading` in src/vulkan/probes.rs.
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
    uint command_count_at;
    uint has_triangles;
    uint stretch;
};

uint own[4] = uint[](0u, 0u, 0u, 0u);
shared uint sums[4];

bool is_in_sieve(uint start, uint slot) {
    return (sieve[start + slot / 32u] >> slot % 32u & 1u) != 0u;
}

void count_object(uint slot, bool is_too_small) {
    if (!is_in_frustum(transforms[slot], bounds[objects[slot].bounds])) {
        own[FRUSTUM_CULLED]++;
    } else if (kind != LATE || is_too_small || !is_in_sieve(2u * mask_words, slot)) {
        bool is_occluded = (kind == LATE || kind == UNOCCLUDED) && !is_in_sieve(mask_words, slot);
        own[is_occluded ? OCCLUDED : IN_SIGHT]++;
    }
}

// A LOD group counts with the levels that are chosen for it, or with its first where it is too small for any.
void count_member(uint slot, uint member) {
    uint choice, lods = lods_of(objects[slot]);
    bool is_too_small = lods != 0u && !choose_lod(lods - 1u, transforms[slot], choice);
    if (is_selected(objects[slot], selection) && (lods == 0u || lod_pixels(is_too_small ? 0u : choice, member) != 0u)) {
        count_object(slot, is_too_small);
    }
}

void count_command(uint command) {
    uint instances = results[command * 5u + 1u], high, low, carry;
    own[DRAWN] += instances;
    own[IN_SIGHT] += kind == EARLY ? instances : 0u;
    if (instances * has_triangles != 0u) {
        umulExtended(results[command * 5u] / 3u, instances, high, low);
        uaddCarry(atomicAdd(readings[stretch].triangles[0], low), low, carry);
        atomicAdd(readings[stretch].triangles[1], high + carry);
    }
}

void main() {
    uint lane = gl_LocalInvocationIndex, stride = slices * GROUP;
    uint bucket = invocation_index() / stride, start = invocation_index() % stride;
    if (lane < 4u) {
        sums[lane] = 0u;
    }
    barrier();
    if (kind == SORTED && bucket == 0u) {
        for (uint item = start; item < count; item += stride) {
            count_object(members[first + 2u * item] & OBJECT_MASK, false);
        }
        for (uint command = start; command < results[command_count_at]; command += stride) {
            count_command(command);
        }
    } else if (kind != SORTED && bucket < count) {
        Bucket range = buckets[first + bucket];
        for (uint place = start; place < range.member_count && kind != EARLY; place += stride) {
            uint member = members[range.first_member + place];
            if (member != VACANT) {
                count_member(member & OBJECT_MASK, range.first_member + place);
            }
        }
        if (start == 0u) {
            count_command(first + bucket);
        }
    }
    for (uint fate = 0u; fate < 4u; fate++) {
        if (own[fate] != 0u) {
            atomicAdd(sums[fate], own[fate]);
        }
    }
    barrier();
    if (lane < 4u && sums[lane] != 0u) {
        atomicAdd(readings[stretch].objects[lane], sums[lane]);
    }
}
