#version 450
// Shows _Map twice across the target, so that its sampler decides what the right half is.
#include "scoria.glsl"

SCORIA_RESOURCE(0) uniform sampler2D _Map;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 target;

void main() {
    target = texture(_Map, uv * vec2(2.0, 1.0));
}
