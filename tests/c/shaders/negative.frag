#version 450
// Writes the complement of a blit's source.
#include "scoria.glsl"

SCORIA_RESOURCE(0) uniform sampler2D _BlitTexture;

layout(location = 0) out vec4 target;

void main() {
    target = vec4(1.0 - texelFetch(_BlitTexture, ivec2(gl_FragCoord.xy), 0).rgb, 1.0);
}
