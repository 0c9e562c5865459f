#version 450
// Shows a global value, so that a draw depends on the commands that set it.
#include "scoria.glsl"

SCORIA_GLOBALS { float _Level; };

layout(location = 0) out vec4 color;

void main() {
    color = vec4(_Level);
}
