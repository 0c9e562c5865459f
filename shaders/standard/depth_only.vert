#version 450
// keywords: _ALPHATEST_ON
// Without cut-out this reads positions alone and no material, so one draw spans every page and texture.
#include "scoria_vertex.glsl"

SCORIA_POSITION in vec3 position;

#ifdef _ALPHATEST_ON
#include "standard.glsl"

SCORIA_COLOR in vec4 color;
SCORIA_UV0 in vec2 uv0;
SCORIA_UV1 in vec2 uv1;

layout(location = 0) flat out uint out_instance;
layout(location = 1) invariant out vec4 out_color;
layout(location = 2) invariant out vec2 out_base_uv;
#endif

void main() {
    gl_Position = scoria_object_to_clip(position);
#ifdef _ALPHATEST_ON
    out_instance = scoria_instance;
    out_color = color;
    out_base_uv = MAP_UV(_BaseMap);
#endif
}
