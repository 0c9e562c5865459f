#version 450
// A shadow takes only the posed position.
#include "scoria_vertex.glsl"
#include "scoria_skin.glsl"

SCORIA_POSITION in vec3 rest_position;

void main() {
    vec3 position = rest_position;
    scoria_skin(position);
    gl_Position = scoria_object_to_clip(position);
}
