#version 450
// Pre-Z: positions only.
#include "vertex.glsl"

void main() {
    gl_Position = bench_clip_position(view_projection, transforms[instance_object(instance)], position);
}
