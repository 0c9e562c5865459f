#version 450
// Builds one level of the pyramid.
#include "occlusion.glsl"

void main() {
    int index = int(invocation_index());
    ivec2 size = size_of(level), cell = ivec2(index % size.x, index / size.x);
    if (cell.y < size.y) {
        float farthest = 1.0;
        if (level == 0u) {
            for (int tap = 0; tap < 16; tap++) {
                ivec2 pixel = min(4 * cell + ivec2(tap % 4, tap / 4), area.zw - 1);
                farthest = min(farthest, texelFetch(depth, area.xy + pixel, 0).r);
            }
        } else {
            farthest = farthest_in(level - 1u, 2 * cell, min(2 * cell + 1, size_of(level - 1u) - 1));
        }
        results[start_of(level) + uint(index)] = floatBitsToUint(farthest);
    }
}
