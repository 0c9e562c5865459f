// What the fragment stages share: the material, the inputs and the three targets.
#include "scoria.glsl"
#include "shading.glsl"

struct Material {
    vec4 _Color;
    vec4 _Surface;
};

SCORIA_MATERIAL(Material, 512);

layout(location = 0) in vec3 world_normal;
layout(location = 1) flat in uint instance;

layout(location = 0) out vec4 out_albedo;
layout(location = 1) out vec4 out_normal;
layout(location = 2) out vec4 out_material;
