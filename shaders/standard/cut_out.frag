#version 450
// The DepthOnly pass of materials with _ALPHATEST_ON. The others have no fragment shader.
#include "standard.glsl"

layout(location = 0) flat in uint instance;
layout(location = 1) in vec4 color;
layout(location = 2) in vec2 base_uv;

void main() {
    if (is_cut_out(instance, base_color(instance, base_uv, color))) {
        discard;
    }
}
