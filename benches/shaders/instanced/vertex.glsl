// What the vertex stages of both passes share, so that they agree in depth.
#include "resources.glsl"
#include "shading.glsl"

CAMERA uniform Camera { mat4 view_projection; };
TRANSFORMS readonly buffer Transforms { mat3x4 transforms[]; };

layout(location = 0) in uint instance;
layout(location = 1) in vec3 position;

invariant gl_Position;
