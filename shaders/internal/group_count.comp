#version 450
// Finds each object's cell, and its rank there. Until they are placed, those take the room of the loose entries and
// links.
#include "regroup.glsl"

// The share of the sample that lies below a coordinate.
float share_below(uint axis, float coordinate) {
    uint first = axis * SAMPLES, below = 0u;
    for (uint more = SAMPLES / 2u; more > 0u; more /= 2u) {
        below += below + more + 1u < sample_count && quantiles[first + below + more] < coordinate ? more : 0u;
    }
    float low = quantiles[first + below], gap = max(quantiles[first + below + 1u] - low, 1e-18);
    return (float(below) + clamp((coordinate - low) / gap, 0.0, 1.0)) / float(sample_count - 1u);
}

uint cell_of(vec3 center) {
    vec3 shares = vec3(share_below(0u, center.x), share_below(1u, center.y), share_below(2u, center.z));
    uvec3 digits = uvec3(shares * 65535.0);
    uint cell = 0u;
    for (uint bit = 0u; bit < cell_bits; bit++) {
        uvec3 is_axis = uvec3(equal(uvec3(cell_axes >> 2u * bit & 3u), uvec3(0u, 1u, 2u)));
        uvec3 top = digits >> 15 & is_axis;
        cell = 2u * cell + (top.x | top.y | top.z);
        digits <<= is_axis;
    }
    return cell;
}

void main() {
    uint slot = gl_GlobalInvocationID.x, rank = UNGROUPED;
    if (is_alive(slot)) {
        uint cell = sample_count > 1u ? cell_of(world_center(slot)) : 0u;
        ENTRY(capacity + slot) = cell;
        rank = atomicAdd(CELL(cell), 1u);
    }
    LINK(slot) = rank;
}
