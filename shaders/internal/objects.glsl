// What every test of the scene's objects reads: their transforms, their settings and their bounding boxes.

#ifndef WORKGROUP
#define WORKGROUP 128u
#endif
#define FREE 0xFFFFFFFFu
#define OBJECT_MASK 0x3FFFFFu

layout(local_size_x = WORKGROUP) in;

struct Object { uint rendering_layers; uint flags; uint bounds; uint lods_and_layer; };
struct Bounds { vec4 center; vec4 extents; };
struct Bucket { uint index_count; uint first_index; uint base_vertex; uint first_member; uint member_count; };
// What culling needs of a view block.
struct View { mat4 relative_to_clip; vec4 origin; vec4 lod_eye; };

layout(binding = 0, std430) readonly buffer Transforms { mat3x4 transforms[]; };
layout(binding = 1, std430) readonly buffer Objects { Object objects[]; };
layout(binding = 2, std430) readonly buffer AllBounds { Bounds bounds[]; };

// Workgroups are dispatched in rows where they do not fit one axis.
uint invocation_index() {
    return (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * WORKGROUP + gl_LocalInvocationIndex;
}

// The record of its LOD group, counted from 1; or 0.
uint lods_of(Object object) {
    return object.lods_and_layer >> 5;
}

// Whether it is seen, or casts a shadow.
bool is_enabled(Object object) {
    return (object.flags & 3u) != 0u;
}

// The selection is a layer mask, a rendering-layer mask and the flags that are required.
bool is_selected(Object object, uvec3 selection) {
    return (selection.x >> object.lods_and_layer % 32u & 1u) != 0u && (object.rendering_layers & selection.y) != 0u
           && (object.flags & selection.z) == selection.z;
}

// The sums are those of src/scene/renderers/transform_copy.rs, to the bit.
vec3 to_world(mat3x4 rows, vec3 point) {
    mat4x3 axes = transpose(rows);
    precise vec3 place = (axes[0] * point.x + axes[1] * point.y) + (axes[2] * point.z + axes[3]);
    return place;
}

// They are positive inside the frustum. They need not be of unit length, so an infinite far plane works.
vec4[6] frustum_planes(View view) {
    mat4 clip = transpose(view.relative_to_clip);
    return vec4[](clip[3] + clip[0], clip[3] - clip[0], clip[3] + clip[1], clip[3] - clip[1], clip[2],
                  clip[3] - clip[2]);
}

// src/plan/renderers/cpu_culler.rs makes the same test.
bool is_in_frustum(View view, mat3x4 rows, Bounds box) {
    vec4 planes[6] = frustum_planes(view);
    precise vec3 translation = transpose(rows)[3] - view.origin.xyz;
    vec4 center = vec4(box.center.xyz * mat3(rows) + translation, 1.0);
    bool outside = false;
    for (int i = 0; i < 6; i++) {
        // How far the oriented box reaches along the plane's normal, plus room for rounding in the sums.
        float reach = dot(abs(mat3(rows) * planes[i].xyz), box.extents.xyz);
        float slack = 1e-6 * (dot(abs(planes[i]), abs(center)) + reach);
        outside = dot(planes[i], center) + reach + slack < 0.0 || outside;
    }
    return !outside;
}
