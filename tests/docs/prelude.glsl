#version 450
// The names that the manual's fragments of GLSL take for granted.
#include "scoria_gbuffer.glsl"

uint instance;
vec3 vertex_position, vertex_normal, world_position;
vec4 vertex_tangent, color;
float alpha;
ScoriaSurface surface;
