#version 450
// Writes the commands. A command's instance count is its end, which its last instance adds, less its start.
#include "sort.glsl"

void main() {
    uint index = invocation_index(), count = SEEN_COUNT;
    if (index < count) {
        uint at = (rank(index + 1u) - 1u) * 5u, instances = 0u;
        if (is_marked(index)) {
            uvec3 geometry = geometry_of(results[items_at(width) + index]);
            results[at] = geometry.x;
            results[at + 2u] = geometry.y;
            results[at + 3u] = geometry.z;
            results[at + 4u] = index;
            instances -= index;
        }
        if (index + 1u == count || is_marked(index + 1u)) {
            instances += index + 1u;
        }
        if (instances != 0u) {
            atomicAdd(results[at + 1u], instances);
        }
    }
    if (index == 0u) {
        COMMAND_COUNT = rank(count);
    }
}
