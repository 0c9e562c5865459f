#version 450
// Swells a posed character, and gives it the colour that is its own.
#include "scoria_vertex.glsl"
#include "scoria_skin.glsl"

// This selects a layout of the generated include.
#define SCORIA_LAYOUT_Character
#include "layouts.inc"

SCORIA_POSITION in vec3 rest_position;
SCORIA_NORMAL in vec3 rest_normal;

layout(location = 0) flat out vec4 color;

const float WIDTH = 0.03;
const float SETBACK = 0.3; // Away from the camera, so that only the silhouette shows.

void main() {
    // After this, the layout's properties are plain variables.
    SCORIA_OBJECT_SETUP(scoria_instance);
    color = _OutlineColor;

    vec3 position = rest_position, normal = rest_normal;
    vec4 unused_tangent = vec4(1.0);
    scoria_skin(position, normal, unused_tangent);
    vec3 swollen = scoria_object_to_world(position) + scoria_normal_to_world(normal) * WIDTH;
    gl_Position = scoria_world_to_clip(swollen + normalize(swollen - scoria_view.position.xyz) * SETBACK);
}
