#version 450
// Stands in where a pass has no fragment shader, and the library has code to add to one.

void main() {}
