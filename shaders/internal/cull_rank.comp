#version 450
// Gives each block of a mask the number of bits that are set before it. One workgroup runs for each cull.
#include "cull.glsl"
#include "scan.glsl"

uint bits_in(uint first) {
    ivec4 counts = bitCount(uvec4(results[first], results[first + 1u], results[first + 2u], results[first + 3u]));
    return counts.x + counts.y + counts.z + counts.w;
}

void main() {
    uint mask_at = load_cull(gl_WorkGroupID.y).mask_at, sum = 0u;
    uvec2 blocks = lane_range(mask_words / 4u);
    for (uint block = blocks.x; block < blocks.y; block++) {
        results[mask_at + mask_words + block] = sum;
        sum += bits_in(mask_at + 4u * block);
    }
    uint before = sum_before_lane(sum);
    for (uint block = blocks.x; block < blocks.y; block++) {
        results[mask_at + mask_words + block] += before;
    }
}
