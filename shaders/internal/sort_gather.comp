#version 450
// Moves the items in view, and their keys, to the front.
#include "sort.glsl"

void main() {
    uint item = invocation_index();
    if (item < item_count && is_marked(item)) {
        uint place = rank(item);
        results[keys_at(1u) + place] = results[keys_at(2u) + item];
        results[items_at(1u) + place] = item;
    }
    if (item == 0u) {
        SEEN_COUNT = rank(item_count);
    }
}
