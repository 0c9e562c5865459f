// Frustum culling in four dispatches: test, count, scan, scatter. Visible members keep their order, so frames are steady.
//
// Members are counted in groups of 128. The rank of a member is the number of visible members before it, and is where
// it goes in the instance list. A bucket's instances therefore run from the rank of its start to the rank of its end.

#define GROUP 128u
#define VACANT 0xFFFFFFFFu
#define OBJECT_MASK 0x3FFFFFu

layout(local_size_x = GROUP) in;

struct Object { uint layer_bit; uint rendering_layers; uint flags; uint bounds; };
struct Bounds { vec4 center; vec4 extents; };
struct Bucket { uint index_count; uint first_index; uint base_vertex; uint first_member; uint member_count; };

layout(binding = 0, std430) readonly buffer Transforms { mat3x4 transforms[]; };
layout(binding = 1, std430) readonly buffer Objects { Object objects[]; };
layout(binding = 2, std430) readonly buffer AllBounds { Bounds bounds[]; };
layout(binding = 3, std430) readonly buffer Members { uint members[]; };
layout(binding = 4, std430) readonly buffer Buckets { Bucket buckets[]; };
// In order: an indirect command per bucket, the instance list, four mask words per group, a count per group, and
// each object's flags where it is visible, or else 0.
layout(binding = 5, std430) buffer Results { uint results[]; };

layout(binding = 6, std140) uniform View { layout(offset = 128) mat4 view_projection; };

layout(push_constant) uniform Job {
    uint layer_mask;
    uint rendering_layer_mask;
    uint required_flags;
    uint kept_bits; // Of each instance. An override material replaces the others.
    uint override_bits;
    uint object_count;
    uint member_count;
    uint bucket_count;
    uint group_count; // Covers one member past the last, so that the end of the array has a rank too.
    uint instances_at;
    uint masks_at;
    uint counts_at;
    uint visibility_at;
};

// Groups are dispatched in rows where they do not fit one axis.
uint invocation_index() {
    return (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * GROUP + gl_LocalInvocationIndex;
}
