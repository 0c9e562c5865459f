#version 450
// Repeats the colours of _Palette across the target.
#include "scoria.glsl"

SCORIA_RESOURCE(0) readonly buffer _Palette { uint colors[]; };

layout(location = 0) out vec4 target;

void main() {
    target = unpackUnorm4x8(colors[int(gl_FragCoord.x) % colors.length()]);
}
