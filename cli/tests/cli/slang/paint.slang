// Draws (_Turn * _Color) * _Map + _Lift + the first of _Extra. The modules beside it are the work of Slang 2026.12:
//
//   pip install slangpy==0.43.1
//   for stage in vertex fragment shadow; do
//       python slangc.py paint.slang -I ../../../../shaders/include -target spirv -matrix-layout-column-major \
//           -entry $stage -o $stage.spv
//   done
#include "scoria.hlsl"

struct Paint {
    float _Unused;
    float4 _Color;
    float4x4 _Turn;
};

SCORIA_MATERIAL(Paint, 16);
SCORIA_GLOBALS { float _Lift; float4x4 _Shift; };
SCORIA_RESOURCE(0) Texture2D _Map;
SCORIA_RESOURCE(1) SamplerState sampler_Map;
SCORIA_RESOURCE(2) StructuredBuffer<float> _Extra;

struct Varyings {
    float4 position : SV_Position;
    nointerpolation uint instance : INSTANCE;
};

[shader("vertex")]
Varyings vertex(SCORIA_POSITION float3 position : POSITION, SCORIA_INSTANCE uint instance : INSTANCE) {
    return { scoria_object_to_clip(instance, mul(_Shift, float4(position, 1)).xyz), instance };
}

[shader("fragment")]
float4 fragment(Varyings input) : SV_Target {
    let material = scoria_material(input.instance);
    return mul(material._Turn, material._Color) * _Map.Sample(sampler_Map, float2(0.5)) + _Lift + _Extra[0];
}

SCORIA_RESOURCE(3) Texture2D<float> _Shadow;
SCORIA_RESOURCE(4) SamplerComparisonState sampler_Shadow;

// 1 where a depth of 0.5 is nearer than what _Shadow holds.
[shader("fragment")]
float4 shadow() : SV_Target {
    return _Shadow.SampleCmpLevelZero(sampler_Shadow, float2(0.5), 0.5);
}
