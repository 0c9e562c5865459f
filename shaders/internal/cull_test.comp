#version 450
// Sets a bit for each visible member, and counts them by group.
#include "cull.glsl"

shared uint mask[4];

bool is_visible(uint member) {
    if (member == VACANT) {
        return false;
    }
    uint slot = member & OBJECT_MASK;
    Object object = objects[slot];
    if ((object.layer_bit & layer_mask) == 0u) {
        return false;
    }
    Bounds box = bounds[object.bounds];
    mat3x4 rows = mat3x4(transform_rows[slot * 3u], transform_rows[slot * 3u + 1u], transform_rows[slot * 3u + 2u]);
    vec4 center = vec4(vec4(box.center.xyz, 1.0) * rows, 1.0);
    // The frustum's planes are positive inside it. They need not be of unit length, so an infinite far plane works.
    mat4 clip = transpose(view_projection);
    vec4 planes[6] = vec4[](clip[3] + clip[0], clip[3] - clip[0], clip[3] + clip[1], clip[3] - clip[1], clip[2],
                            clip[3] - clip[2]);
    bool inside = true;
    for (int i = 0; i < 6; i++) {
        // How far the oriented box reaches along the plane's normal, plus room for rounding in the sums.
        float reach = dot(abs(mat3(rows) * planes[i].xyz), box.extents.xyz);
        float slack = 1e-6 * (dot(abs(planes[i]), abs(center)) + reach);
        inside = inside && !(dot(planes[i], center) + reach + slack < 0.0);
    }
    return inside;
}

void main() {
    uint group = group_index(), lane = gl_LocalInvocationIndex, index = group * GROUP + lane;
    if (lane < 4u) {
        mask[lane] = 0u;
    }
    barrier();
    if (index < member_count && is_visible(members[index])) {
        atomicOr(mask[lane / 32u], 1u << (lane % 32u));
    }
    barrier();
    if (lane == 0u && group < group_count) {
        uint count = 0u;
        for (uint word = 0u; word < 4u; word++) {
            results[masks_at + group * 4u + word] = mask[word];
            count += bitCount(mask[word]);
        }
        results[counts_at + group] = count;
    }
}
