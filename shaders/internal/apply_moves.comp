#version 450
// Copies each logged transform to its object's slot. No two moves name the same slot.

layout(local_size_x = 128) in;

struct Move { float rows[12]; uint slot; };

layout(binding = 0, std430) writeonly buffer Transforms { vec4 transform_rows[]; };
layout(binding = 1, std430) readonly buffer Moves { Move moves[]; };

layout(push_constant) uniform Job { uint move_count; };

void main() {
    uint index = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * 128u + gl_LocalInvocationIndex;
    if (index < move_count) {
        float m[12] = moves[index].rows;
        uint first = moves[index].slot * 3u;
        transform_rows[first] = vec4(m[0], m[1], m[2], m[3]);
        transform_rows[first + 1u] = vec4(m[4], m[5], m[6], m[7]);
        transform_rows[first + 2u] = vec4(m[8], m[9], m[10], m[11]);
    }
}
