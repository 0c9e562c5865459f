#version 450
// Pre-Z needs no fragment stage, but SDL requires one in every pipeline.

void main() {}
