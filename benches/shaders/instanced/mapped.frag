#version 450
// The GBuffer pass with a texture for each material. They are the layers of one array, so that one draw spans them.
#define TEXTURED
#include "fragment.glsl"

#ifdef SDL
TEXTURES uniform sampler2DArray maps;
#else
TEXTURES uniform texture2DArray layers;
SAMPLER uniform sampler filtering;
#define maps sampler2DArray(layers, filtering)
#endif

void main() {
    uint material = instance_material(instance);
    Material values = materials[material];
    vec4 texel = textureLod(maps, vec3(bench_uv(world_normal), material % textureSize(maps, 0).z), 0.0);
    bench_gbuffer(values.color * texel, values.surface, world_normal, out_albedo, out_normal, out_material);
}
