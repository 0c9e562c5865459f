#version 450
// Writes the complement of a blit's source.
#include "scoria.glsl"

SCORIA_RESOURCE(0) uniform sampler2D _BlitTexture;
SCORIA_GLOBALS { vec4 _BlitScale; };

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 target;

void main() {
    target = 1.0 - texture(_BlitTexture, scoria_blit_uv(uv, _BlitScale));
}
