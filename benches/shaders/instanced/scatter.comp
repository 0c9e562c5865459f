#version 450
// Moves this frame's packed transforms to their objects' persistent slots (see `upload.rs`).
#include "resources.glsl"

layout(local_size_x = 64) in;

SCATTER_PARAMETERS uniform Scatter { uint count, transforms_at, indices_at; };
SCATTER_SOURCE readonly buffer Upload { uint words[]; };
SCATTER_TARGET writeonly buffer Transforms { uint transforms[]; };

void main() {
    uint mover = gl_GlobalInvocationID.x;
    if (mover >= count) return;
    uint object = words[indices_at + mover];
    for (uint i = 0; i < 12; i++) transforms[object * 12 + i] = words[transforms_at + mover * 12 + i];
}
