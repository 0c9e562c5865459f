// A skinned surface with its own values for each object, lit by the ready pipeline.
#include "scoria_lighting.hlsl"
#include "scoria_skin.hlsl"
#define SCORIA_LAYOUT_Tinted
#include "layouts.inc"

struct Material { float _Roughness; };
SCORIA_MATERIAL(Material, 1024);

struct Varyings {
    float4 position : SV_Position;
    nointerpolation uint instance : INSTANCE;
    float3 world : WORLD;
};

Varyings vertex(SCORIA_POSITION float3 position : POSITION, SCORIA_JOINTS float4 joints : JOINTS,
                SCORIA_WEIGHTS float4 weights : WEIGHTS, SCORIA_INSTANCE uint instance : INSTANCE) {
    scoria_skin(instance, joints, weights, position);
    position.x += scoria_get_Slide(instance);
    Varyings output = { scoria_object_to_clip(instance, position), instance, scoria_object_to_world(instance, position) };
    return output;
}

float4 fragment(Varyings input) : SV_Target {
    SCORIA_OBJECT_SETUP(input.instance);
    float roughness = scoria_material(input.instance)._Roughness;
    ScoriaSurface surface = { _Tint.rgb, float3(0, 0, 1), 0u, roughness, 0.0, 1.0, false, float3(0, 0, 0) };
    return float4(scoria_shade(surface, input.world), 1.0);
}
