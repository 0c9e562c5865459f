#version 450
// Decides for each object slot whether it is visible. Going by slot reads the transforms in order, and each once.
#include "cull.glsl"

// src/plan/culler.rs makes the same test.
bool is_in_frustum(mat3x4 rows, Bounds box) {
    // The planes are positive inside the frustum. They need not be of unit length, so an infinite far plane works.
    mat4 clip = transpose(view_projection);
    vec4 planes[6] = vec4[](clip[3] + clip[0], clip[3] - clip[0], clip[3] + clip[1], clip[3] - clip[1], clip[2],
                            clip[3] - clip[2]);
    vec4 center = vec4(vec4(box.center.xyz, 1.0) * rows, 1.0);
    bool outside = false;
    for (int i = 0; i < 6; i++) {
        // How far the oriented box reaches along the plane's normal, plus room for rounding in the sums.
        float reach = dot(abs(mat3(rows) * planes[i].xyz), box.extents.xyz);
        float slack = 1e-6 * (dot(abs(planes[i]), abs(center)) + reach);
        outside = dot(planes[i], center) + reach + slack < 0.0 || outside;
    }
    return !outside;
}

void main() {
    uint slot = invocation_index();
    if (slot < object_count) {
        Object object = objects[slot];
        bool visible = (object.layer_bit & layer_mask) != 0u && (object.rendering_layers & rendering_layer_mask) != 0u
                       && (object.flags & required_flags) == required_flags
                       && is_in_frustum(transforms[slot], bounds[object.bounds]);
        results[visibility_at + slot] = visible ? object.flags : 0u;
    }
}
