#version 450
// The GBuffer pass: looks the material up and writes the three targets.
#include "fragment.glsl"

void main() {
    Material values = materials[instance_material(instance)];
    bench_gbuffer(values.color, values.surface, world_normal, out_albedo, out_normal, out_material);
}
