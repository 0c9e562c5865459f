#version 450
// Writes the sorted instances, and marks each that starts a command: neighbours of one submesh share theirs.
#include "sort.glsl"

void main() {
    uint index = invocation_index();
    bool starts = false;
    if (index < SEEN_COUNT) {
        uint item = results[items_at(width) + index];
        results[instances_at + index] = instance_of(item) & kept_bits | override_bits;
        results[index * 5u + 1u] = 0u;
        starts = index == 0u || geometry_of(item) != geometry_of(results[items_at(width) + index - 1u]);
    }
    mark(starts);
}
