#version 450
// Moves each visible member to its rank in the instance list, and writes each bucket's indirect command.
#include "cull.glsl"

void main() {
    uint index = invocation_index();
    if (index < member_count && is_marked(index)) {
        uint place = rank(index);
        results[instances_at + place] = members[index] & kept_bits | override_bits;
        if (fades_at != 0u) {
            results[fades_at + place] = pixels_of(index);
        }
    }
    if (index < bucket_count) {
        Bucket bucket = buckets[index];
        uint first = rank(bucket.first_member), at = index * 5u;
        results[at] = bucket.index_count;
        results[at + 1u] = rank(bucket.first_member + bucket.member_count) - first;
        results[at + 2u] = bucket.first_index;
        results[at + 3u] = bucket.base_vertex;
        results[at + 4u] = first;
    }
}
