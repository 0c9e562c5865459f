#version 450
// The GBuffer pass: looks the material up in its page and writes the three targets.
#include "fragment.glsl"

void main() {
    Material values = scoria_material(instance);
    bench_gbuffer(values._Color, values._Surface, world_normal, out_albedo, out_normal, out_material);
}
