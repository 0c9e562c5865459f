// The contract, declared by hand in HLSL. It draws _Color times _Map, plus the global _Lift and the first of _Extra.
struct Paint {
    float _Unused;
    float4 _Color;
};

[[vk::binding(0, 0)]] cbuffer ScoriaView {
    float4x4 view;
    float4x4 projection;
    float4x4 view_projection;
};
[[vk::binding(1, 0)]] cbuffer ScoriaGlobals { float _Lift; };
[[vk::binding(2, 0)]] StructuredBuffer<float4> transform_rows;
[[vk::binding(0, 1)]] cbuffer ScoriaMaterials { Paint materials[16]; };
[[vk::binding(0, 2)]] Texture2D _Map;
[[vk::binding(1, 2)]] SamplerState sampler_Map;
[[vk::binding(2, 2)]] StructuredBuffer<float> _Extra;

struct Varyings {
    float4 position : SV_Position;
    [[vk::location(0)]] nointerpolation uint instance : INSTANCE;
};

Varyings vert([[vk::location(0)]] float3 position : POSITION, [[vk::location(15)]] uint instance : INSTANCE) {
    uint first = (instance & 0x3FFFFF) * 3;
    float3x4 world = float3x4(transform_rows[first], transform_rows[first + 1], transform_rows[first + 2]);
    Varyings output;
    output.position = mul(view_projection, float4(mul(world, float4(position, 1)), 1));
    output.instance = instance;
    return output;
}

float4 frag(Varyings input) : SV_Target {
    return materials[input.instance >> 22]._Color * _Map.Sample(sampler_Map, float2(0.5, 0.5)) + _Lift + _Extra[0];
}
