#version 450
// Adds bloom and a vignette, and brings the light into the range of a display.
#include "scoria.glsl"

SCORIA_RESOURCE(0) uniform sampler2D _Hdr;
SCORIA_RESOURCE(1) uniform sampler2D _Bloom2;
SCORIA_RESOURCE(2) uniform sampler2D _Bloom4;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec3 light = texture(_Hdr, uv).rgb * 0.86 + texture(_Bloom2, uv).rgb * 0.08 + texture(_Bloom4, uv).rgb * 0.08;
    light *= 1.9 * (1.0 - 0.5 * dot(uv - 0.5, uv - 0.5));
    vec3 curved = pow(light, vec3(1.35)); // An S curve: the power deepens shadows, and the ratio rolls highlights off.
    color = vec4(curved / (curved + 0.75), 1.0);
}
