// Occlusion culling: a pyramid of the farthest depths, and a test of each object's box against it.
//
// A cell of level 0 covers 4×4 pixels, and one of each further level 2×2 cells. Sizes round up, so no pixel is left
// out.

#include "objects.glsl"
#include "view_block.glsl"

layout(binding = 4, std430) buffer History { uint history[]; };
// In order: a bit for each slot that is late, for each that is unoccluded, for each that was early, and the pyramid.
layout(binding = 5, std430) buffer Results { uint results[]; };
layout(binding = 6) uniform sampler2D depth;

layout(push_constant) uniform Job {
    ivec4 viewport; // Each is a corner and a size, in pixels.
    ivec4 area;
    uint object_count;
    uint mask_words;
    uint level; // The one that is being built.
};

ivec2 size_of(uint level) {
    return (area.zw + (4 << level) - 1) >> (level + 2u);
}

uint start_of(uint level) {
    uint start = 3u * mask_words;
    for (uint finer = 0u; finer < level; finer++) {
        start += uint(size_of(finer).x * size_of(finer).y);
    }
    return start;
}

// The farthest depth in these cells of a level, corners included.
float farthest_in(uint level, ivec2 first, ivec2 last) {
    uint start = start_of(level);
    float farthest = 1.0;
    for (int y = first.y; y <= last.y; y++) {
        for (int x = first.x; x <= last.x; x++) {
            farthest = min(farthest, uintBitsToFloat(results[start + uint(y * size_of(level).x + x)]));
        }
    }
    return farthest;
}
