#version 450
// Replaces each workgroup's count with the sum of those before it.
#include "sort.glsl"
#include "scan.glsl"

void main() {
    uvec2 words = counts_at + lane_range(workgroup_count);
    uint sum = 0u;
    for (uint word = words.x; word < words.y; word++) {
        sum += results[word];
    }
    uint before = sum_before_lane(sum);
    for (uint word = words.x; word < words.y; word++) {
        uint count = results[word];
        results[word] = before;
        before += count;
    }
}
