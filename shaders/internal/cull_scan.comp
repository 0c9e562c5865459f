#version 450
// Replaces each group's count with the sum of those before it. One workgroup runs; each lane takes a stretch.
#include "cull.glsl"

shared uint sums[GROUP];

void main() {
    uint lane = gl_LocalInvocationIndex, stretch = (group_count + GROUP - 1u) / GROUP;
    uint first = counts_at + lane * stretch, end = min(first + stretch, counts_at + group_count);
    uint sum = 0u;
    for (uint i = first; i < end; i++) {
        sum += results[i];
    }
    sums[lane] = sum;
    barrier();
    uint before = 0u;
    for (uint i = 0u; i < lane; i++) {
        before += sums[i];
    }
    for (uint i = first; i < end; i++) {
        uint count = results[i];
        results[i] = before;
        before += count;
    }
}
