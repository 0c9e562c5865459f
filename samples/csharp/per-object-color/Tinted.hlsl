// Gives each object its own _Tint, which is darker on the faces that turn away from +Z.
#include "scoria.hlsl"

// The build generates this include from the class Tinted, in Wall.cs.
#define SCORIA_LAYOUT_Tinted
#include "layouts.inc"

struct Attributes {
    SCORIA_POSITION float3 position : POSITION;
    SCORIA_NORMAL float3 normal : NORMAL;
    SCORIA_INSTANCE uint instance : INSTANCE;
};

struct Varyings {
    float4 position : SV_Position;
    float3 color : COLOR;
};

Varyings vertex(Attributes input) {
    SCORIA_OBJECT_SETUP(input.instance);
    float facing = scoria_normal_to_world(input.instance, input.normal).z;
    Varyings output = { scoria_object_to_clip(input.instance, input.position), _Tint.rgb * lerp(0.3, 1, abs(facing)) };
    return output;
}

float4 fragment(Varyings input) : SV_Target {
    return float4(input.color, 1);
}
