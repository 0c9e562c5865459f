#version 450
// Each workgroup turns one cell of _Image yellow: that at x + 2y + 4z.
#include "scoria.glsl"

layout(local_size_x = 1) in;
SCORIA_RESOURCE(0) layout(rgba8) uniform writeonly image2D _Image;

void main() {
    imageStore(_Image, ivec2(gl_WorkGroupID.x + 2 * gl_WorkGroupID.y + 4 * gl_WorkGroupID.z, 0), vec4(1, 1, 0, 1));
}
