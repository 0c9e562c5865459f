#version 450
// Poses a character. The one call serves baked clips, cross-fades and live bones alike.
#include "scoria_vertex.glsl"
#include "scoria_skin.glsl"

SCORIA_POSITION in vec3 rest_position;
SCORIA_COLOR in vec4 vertex_color;
SCORIA_UV0 in vec2 vertex_uv;

layout(location = 0) out vec3 world_position;
layout(location = 1) out vec3 color;
layout(location = 2) out vec2 uv;

void main() {
    vec3 position = rest_position;
    scoria_skin(position);
    gl_Position = scoria_object_to_clip(position);
    world_position = scoria_object_to_world(position);
    color = vertex_color.rgb;
    uv = vertex_uv;
}
