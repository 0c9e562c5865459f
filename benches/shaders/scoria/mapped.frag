#version 450
// The GBuffer pass with a texture that differs between materials.
#include "fragment.glsl"

SCORIA_RESOURCE(0) uniform sampler2D _ColorMap;

void main() {
    Material values = scoria_material(instance);
    vec4 texel = textureLod(_ColorMap, bench_uv(world_normal), 0.0);
    bench_gbuffer(values._Color * texel, values._Surface, world_normal, out_albedo, out_normal, out_material);
}
