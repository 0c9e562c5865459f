#version 450
// The GBuffer pass with a colour for each object.
#include "fragment.glsl"
#define SCORIA_LAYOUT_Painted
#include "layouts.inc"

void main() {
    SCORIA_OBJECT_SETUP(instance);
    bench_gbuffer(_Tint, scoria_material(instance)._Surface, world_normal, out_albedo, out_normal, out_material);
}
