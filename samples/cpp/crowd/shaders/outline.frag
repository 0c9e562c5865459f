#version 450
// An outline is not lit.
layout(location = 0) flat in vec4 color;
layout(location = 0) out vec4 target;

void main() {
    target = color;
}
