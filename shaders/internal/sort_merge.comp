#version 450
// Merges each two sorted stretches of `width` into one. A key finds its own place, by a search of the other stretch.
#include "sort.glsl"

void main() {
    uint index = invocation_index(), count = SEEN_COUNT;
    if (index < count) {
        uint keys = keys_at(width), key = results[keys + index];
        uint other = min((index ^ width) & ~(width - 1u), count), low = other, high = min(other + width, count);
        // Of equal keys, those of the earlier stretch come first.
        bool is_later = (index & width) != 0u;
        while (low < high) {
            uint middle = (low + high) / 2u, found = results[keys + middle];
            bool is_before = found < key || (found == key && is_later);
            low = is_before ? middle + 1u : low;
            high = is_before ? high : middle;
        }
        uint place = (index & ~width) + (low - other);
        results[keys_at(2u * width) + place] = key;
        results[items_at(2u * width) + place] = results[items_at(width) + index];
    }
}
