#version 450
// Multiplies the interpolated colour by the middle of _Map.
#include "scoria.glsl"

SCORIA_RESOURCE(0) uniform sampler2D _Map;

layout(location = 0) in vec4 color;
layout(location = 0) out vec4 target;

void main() {
    target = color * texture(_Map, vec2(0.5));
}
