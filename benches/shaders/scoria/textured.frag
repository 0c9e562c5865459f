#version 450
// The GBuffer pass with two textures. The meshes have no texture coordinates, so the normal stands in for them.
#include "fragment.glsl"

SCORIA_RESOURCE(0) uniform sampler2D _ColorMap;
SCORIA_RESOURCE(1) uniform sampler2D _SurfaceMap;

void main() {
    Material values = scoria_material(instance);
    vec2 uv = normalize(world_normal).xy * 0.5 + 0.5;
    vec4 color = values._Color * textureLod(_ColorMap, uv, 0.0);
    vec4 surface = values._Surface * textureLod(_SurfaceMap, uv, 0.0);
    bench_gbuffer(color, surface, world_normal, out_albedo, out_normal, out_material);
}
