#version 450
// The GBuffer pass with two textures.
#include "fragment.glsl"

SCORIA_RESOURCE(0) uniform sampler2D _ColorMap;
SCORIA_RESOURCE(1) uniform sampler2D _SurfaceMap;

void main() {
    Material values = scoria_material(instance);
    vec2 uv = bench_uv(world_normal);
    vec4 color = values._Color * textureLod(_ColorMap, uv, 0.0);
    vec4 surface = values._Surface * textureLod(_SurfaceMap, uv, 0.0);
    bench_gbuffer(color, surface, world_normal, out_albedo, out_normal, out_material);
}
