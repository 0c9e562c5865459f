// The least that writes what the fragment seeds read. It is parsed beside every fragment module, so keep it small.
#version 450
layout(location = 0) out vec2 uv;
layout(location = 1) flat out uint instance;
void main() {}
