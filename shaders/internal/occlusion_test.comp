#version 450
// Finds the objects that are in sight, and makes them the history. Every doubt is settled in favour of drawing.
#include "occlusion.glsl"

// By the exponents' bits, since a driver may assume that no float is a NaN or an infinity.
bool is_finite(vec4 value) {
    return all(lessThan(floatBitsToUint(value) & 0x7FFFFFFFu, uvec4(0x7F800000u)));
}

bool is_hidden(mat3x4 rows, Bounds box) {
    mat4x3 axes = transpose(rows);
    vec4 center = view_projection * vec4(axes * vec4(box.center.xyz, 1.0), 1.0);
    mat3x4 edges = mat3x4(view_projection) * mat3(axes);

    // A vertex shader rounds otherwise, by up to this much. A flat object must not be hidden by its own depth.
    vec3 largest = abs(axes[3]);
    for (int axis = 0; axis < 3; axis++) {
        largest += abs(axes[axis]) * (abs(box.center[axis]) + box.extents[axis]);
    }
    mat4 clip = view_projection;
    vec4 doubt = 1e-6 * (mat4(abs(clip[0]), abs(clip[1]), abs(clip[2]), abs(clip[3])) * vec4(largest, 1.0));

    vec2 least = vec2(1.0), most = vec2(-1.0);
    float nearest = 0.0;
    for (int corner = 0; corner < 8; corner++) {
        vec4 point = center + edges * (box.extents.xyz * (vec3(corner & 1, corner >> 1 & 1, corner >> 2) * 2.0 - 1.0));
        float w = point.w - doubt.w;
        // It has overflowed, or reaches the near plane.
        if (!is_finite(point) || !is_finite(doubt) || w <= 0.0 || point.z + doubt.z >= w) {
            return false;
        }
        vec2 place = point.xy / point.w, blur = (doubt.xy + abs(place) * doubt.w) / w;
        least = min(least, place - blur);
        most = max(most, place + blur);
        nearest = max(nearest, (point.z + doubt.z) / w);
    }

    // A pixel more on each side covers snapping to the raster, lines and points.
    vec2 half_size = vec2(viewport.zw) / 2.0, middle = vec2(viewport.xy - area.xy) + half_size;
    ivec2 first = clamp(ivec2(floor(middle + max(least, -1.0) * half_size)) - 1, ivec2(0), area.zw - 1) >> 2;
    ivec2 last = clamp(ivec2(floor(middle + min(most, 1.0) * half_size)) + 1, ivec2(0), area.zw - 1) >> 2;
    uint level = 0u;
    for (; max(last.x - first.x, last.y - first.y) > 3; level++) {
        first >>= 1;
        last >>= 1;
    }
    // The margin is for interpolation, and for a depth target of 24 bits.
    return nearest * 1.0001 + 2e-7 < farthest_in(level, first, last);
}

shared uint in_sight[WORKGROUP / 32u];

void main() {
    uint slot = invocation_index(), lane = gl_LocalInvocationIndex, word = slot / 32u;
    if (lane % 32u == 0u) {
        in_sight[lane / 32u] = 0u;
    }
    barrier();
    if (slot < object_count && is_enabled(objects[slot])) {
        Bounds box = bounds[objects[slot].bounds];
        mat3x4 rows = transforms[slot];
        if (area.z * area.w > 0 && is_in_frustum(bound_view(), rows, box) && !is_hidden(rows, box)) {
            atomicOr(in_sight[lane / 32u], 1u << lane % 32u);
        }
    }
    barrier();
    if (lane % 32u == 0u && word < mask_words) {
        results[word] = in_sight[lane / 32u] & ~history[word];
        results[2u * mask_words + word] = history[word];
        results[mask_words + word] = history[word] = in_sight[lane / 32u];
    }
}
