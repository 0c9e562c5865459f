#version 450
// Copies the marked commands of one run, in order, after their count. The run has `width` buckets from `list_at` on.
#include "cull.glsl"

void main() {
    uint index = invocation_index(), bucket = list_at + index;
    if (index < width && is_marked(bucket)) {
        uint at = packed_at + 1u + (rank(bucket) - rank(list_at)) * 5u;
        for (uint word = 0u; word < 5u; word++) {
            results[at + word] = results[bucket * 5u + word];
        }
    }
    if (index == 0u) {
        results[packed_at] = rank(list_at + width) - rank(list_at);
    }
}
