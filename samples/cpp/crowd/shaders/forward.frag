#version 450
// Lights each triangle as the flat facet that it is.
#include "daylight.glsl"

SCORIA_RESOURCE(1) uniform sampler2D _BaseMap;

layout(location = 0) in vec3 world_position;
layout(location = 1) in vec3 color;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 target;

void main() {
    vec3 normal = scoria_direction(cross(dFdy(world_position), dFdx(world_position)));
    target = vec4(lit(color * texture(_BaseMap, uv).rgb, world_position, normal), 1.0);
}
