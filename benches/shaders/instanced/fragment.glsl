// What the fragment stages share: the materials, the inputs and the three targets.
#include "resources.glsl"
#include "shading.glsl"

struct Material {
    vec4 color;
    vec4 surface;
};

MATERIALS readonly buffer Materials { Material materials[]; };

layout(location = 0) in vec3 world_normal;
layout(location = 1) flat in uint instance;

layout(location = 0) out vec4 out_albedo;
layout(location = 1) out vec4 out_normal;
layout(location = 2) out vec4 out_material;
