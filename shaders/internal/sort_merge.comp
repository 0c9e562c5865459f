#version 450
// Merges each two sorted ranges of `width` keys into one, by the merge path method (Green et al., 2012): an invocation
// finds by binary search where its part of the output starts in both ranges, and merges that part key by key.
#include "sort.glsl"

// `MERGED_KEYS` in src/vulkan/culler/sorts.rs.
#define MERGED_KEYS 16u

void main() {
    uint span = min(MERGED_KEYS, 2u * width), place = invocation_index() * span, count = SEEN_COUNT;
    if (place >= count) {
        return;
    }
    uint keys = keys_at(width), start = place & ~(2u * width - 1u);
    uint middle = min(start + width, count), end = min(middle + width, count);
    // Of equal keys, those of the earlier range come first.
    uint left = place - min(place - start, end - middle), high = min(place, middle);
    while (left < high) {
        uint probe = (left + high) / 2u;
        bool is_taken = results[keys + probe] <= results[keys + middle + place - probe - 1u];
        left = is_taken ? probe + 1u : left;
        high = is_taken ? high : probe;
    }
    uint right = middle + place - left;
    // The items follow the keys, so a key past the end can be read, and is never taken.
    uint left_key = results[keys + left], right_key = results[keys + right];
    for (uint last = min(place + span, end); place < last; place++) {
        bool takes_left = right == end || (left < middle && left_key <= right_key);
        uint taken = takes_left ? left++ : right++, next_key = results[keys + taken + 1u];
        results[keys_at(2u * width) + place] = takes_left ? left_key : right_key;
        results[items_at(2u * width) + place] = results[items_at(width) + taken];
        left_key = takes_left ? next_key : left_key;
        right_key = takes_left ? right_key : next_key;
    }
}
