#version 450
// Writes the complement of the interpolated colour.
layout(location = 0) in vec4 color;
layout(location = 0) out vec4 target;

void main() {
    target = vec4(1.0 - color.rgb, color.a);
}
