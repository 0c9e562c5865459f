#version 450
// Marks the items in view, and gives each a key that grows with its place in the order.
#include "sort.glsl"

// The sums are those of src/plan/renderers/cpu_culler.rs, to the bit, so that both sorts give one order.
float depth_of(mat3x4 rows, vec3 center) {
    mat4 clip = transpose(relative_to_clip);
    precise vec4 plane = (clip[3].xyz == vec3(0.0) ? -clip[2] : clip[3]) * depth_sign;
    precise vec3 place = to_world(rows, center) - view_origin.xyz;
    precise float depth = (plane.x * place.x + plane.y * place.y) + (plane.z * place.z + plane.w);
    return depth;
}

void main() {
    uint item = invocation_index();
    bool is_seen = false;
    if (item < item_count) {
        uint slot = instance_of(item) & OBJECT_MASK;
        Bounds box = bounds[objects[slot].bounds];
        is_seen = is_in_frustum(bound_view(), transforms[slot], box);
        uint bits = floatBitsToUint(depth_of(transforms[slot], box.center.xyz));
        results[keys_at(2u) + item] = bits > 0x80000000u ? ~bits : bits | 0x80000000u;
    }
    mark(is_seen);
}
