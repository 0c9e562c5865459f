#version 450
// Writes each marked command to its place in its run. An invocation takes one word, and Y is the draw list.
#include "cull.glsl"

// The first range that ends after a position, or the count of ranges.
uint find_range(DrawList list, uint position) {
    uint low = 0u, high = list.range_count;
    while (low < high) {
        uint middle = (low + high) / 2u;
        bool is_earlier = load_range(list, middle).end <= position;
        low = is_earlier ? middle + 1u : low;
        high = is_earlier ? high : middle;
    }
    return low;
}

void write_command(uint at, uint mask_at, Bucket bucket) {
    uint first = rank(mask_at, bucket.first_member);
    results[at] = bucket.index_count;
    results[at + 1u] = rank(mask_at, bucket.first_member + bucket.member_count) - first;
    results[at + 2u] = bucket.first_index;
    results[at + 3u] = bucket.base_vertex;
    results[at + 4u] = first;
}

void main() {
    DrawList list = load_list(gl_WorkGroupID.y);
    uint word = gl_GlobalInvocationID.x;
    uint bits = member_words + word < mask_words ? results[list.mask_at + member_words + word] : 0u;
    if (bits == 0u) {
        return;
    }
    uint number = find_range(list, 32u * word), offsets_at = list.results_at + list.range_count;
    for (uint order = command_rank(list.mask_at, 32u * word); bits != 0u; bits &= bits - 1u, order++) {
        uint position = 32u * word + findLSB(bits);
        while (number < list.range_count && load_range(list, number).end <= position) {
            number++;
        }
        if (number < list.range_count && load_range(list, number).first <= position) {
            uint place = results[offsets_at + number] + order;
            write_command(offsets_at + list.range_count + 5u * place, list.mask_at, buckets[position]);
        }
    }
}
