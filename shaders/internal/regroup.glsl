// Keeps the spatial groups up to date: settle for each log of changes, and then decide, count, scan, place and fit.
//
// Regrouping is a counting sort by cell. The order within a cell depends on timing, but no cull's result does.

#include "objects.glsl"

layout(push_constant) uniform Job {
    uint capacity;
    uint slot_count;
    uint view_count;
    uint must_regroup;
    uint block_words; // A log holds four slots at the end of each block.
};

#define GROUPS_BINDING 3
#include "groups.glsl"

bool is_alive(uint slot) {
    return slot < slot_count && objects[slot].flags != 0u;
}

// Its bounding box in the world, with room for the rounding of any other test of it.
Box world_box(uint slot) {
    Bounds box = bounds[objects[slot].bounds];
    mat4x3 axes = transpose(transforms[slot]);
    mat3 sizes = mat3(abs(axes[0]), abs(axes[1]), abs(axes[2]));
    vec3 center = axes * vec4(box.center.xyz, 1.0), extents = sizes * box.extents.xyz;
    vec3 magnitude = abs(axes[3]) + sizes * abs(box.center.xyz) + extents;
    // By its bits, since a driver may assume that no float is a NaN or an infinity.
    if (any(greaterThanEqual(floatBitsToUint(magnitude) & 0x7FFFFFFFu, uvec3(floatBitsToUint(UNBOUNDED / 4.0))))) {
        return Box(vec3(-UNBOUNDED), vec3(UNBOUNDED));
    }
    extents += 1e-6 * magnitude;
    return Box(center - extents, center + extents);
}

vec3 world_center(uint slot) {
    Box box = world_box(slot);
    return 0.5 * (box.least + box.most);
}
