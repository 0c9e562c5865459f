#version 450
// The GBuffer pass: looks the material up in its page and writes the three targets.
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

void main() {
    Material values = scoria_material(instance);
    bench_gbuffer(values._Color, values._Surface, world_normal, out_albedo, out_normal, out_material);
}
