#version 450
// Makes a task of each group that a cull may see. An invocation takes one node, and Y is the cull.
#include "cull.glsl"

// It allows for more rounding than the test of any object in the box does.
bool may_see(View view, Box box) {
    vec4 planes[6] = frustum_planes(view);
    vec3 least = box.least - view.origin.xyz, most = box.most - view.origin.xyz;
    vec4 magnitude = vec4(max(abs(least), abs(most)), 1.0);
    bool outside = false;
    for (int i = 0; i < 6; i++) {
        vec4 farthest = vec4(mix(least, most, greaterThan(planes[i].xyz, vec3(0.0))), 1.0);
        outside = dot(planes[i], farthest) + 1e-5 * dot(abs(planes[i]), magnitude) < 0.0 || outside;
    }
    return !outside || box.most.x >= UNBOUNDED;
}

void main() {
    uint node = gl_GlobalInvocationID.x, number = gl_WorkGroupID.y;
    uint first = node * NODE_GROUPS, end = min(first + NODE_GROUPS, (entry_count + GROUP_SIZE - 1u) / GROUP_SIZE);
    View view = load_cull(number).view;
    if (first >= end || (end <= group_count && !may_see(view, load_box(NODE_BOXES + node)))) {
        return;
    }
    uint seen = 0u;
    for (uint group = first; group < end; group++) {
        seen |= group >= group_count || may_see(view, load_box(group)) ? 1u << group - first : 0u;
    }
    if (seen != 0u) {
        uint task = atomicAdd(results[header_at + 3u], bitCount(seen));
        atomicMax(results[header_at], min(task + bitCount(seen), 65535u));
        results[header_at + 1u] = results[header_at + 2u] = 1u;
        for (; seen != 0u; seen &= seen - 1u) {
            results[tasks_at + task++] = (first + findLSB(seen)) * cull_count + number;
        }
    }
}
