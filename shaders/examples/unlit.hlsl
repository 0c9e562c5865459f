// An unlit shader: a colour times a texture, after a depth pass. unlit_hlsl.toml describes it.
#include "scoria.hlsl"

struct Material { float4 _Color; };
SCORIA_MATERIAL(Material, 1024);
SCORIA_RESOURCE(0) Texture2D _Map;
SCORIA_RESOURCE(1) SamplerState sampler_Map;

struct Attributes {
    SCORIA_POSITION float3 position : POSITION;
    SCORIA_UV0 float2 uv : TEXCOORD0;
    SCORIA_INSTANCE uint instance : INSTANCE;
};

struct Varyings {
    float4 position : SV_Position;
    nointerpolation uint instance : INSTANCE;
    float2 uv : TEXCOORD0;
    SCORIA_POINT_SIZE(size);
};

Varyings vertex(Attributes input) {
    Varyings output = { scoria_object_to_clip(input.instance, input.position), input.instance, input.uv, 1 };
    return output;
}

float4 fragment(Varyings input) : SV_Target {
    return scoria_material(input.instance)._Color * _Map.Sample(sampler_Map, input.uv);
}
