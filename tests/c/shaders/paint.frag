#version 450
// Writes the interpolated colour.
layout(location = 0) in vec4 color;
layout(location = 0) out vec4 target;

void main() {
    target = color;
}
