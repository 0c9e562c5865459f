#version 450
// Copies each logged transform to its object's slot. No two moves name the same slot.

layout(local_size_x = 128) in;

struct Block { mat3x4 rows[4]; uint slots[4]; };

layout(binding = 0, std430) writeonly buffer Transforms { mat3x4 transforms[]; };
layout(binding = 1, std430) readonly buffer Log {
    uvec3 groups; // The arguments of this dispatch.
    uint move_count;
    layout(offset = 64) Block blocks[];
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index < move_count) {
        transforms[blocks[index / 4u].slots[index % 4u]] = blocks[index / 4u].rows[index % 4u];
    }
}
