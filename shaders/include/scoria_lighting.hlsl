// The deferred pipeline's lighting, for fragment shaders in HLSL and Slang. It takes the resource slots from 1000 on.
#ifndef SCORIA_LIGHTING_HLSL
#define SCORIA_LIGHTING_HLSL

#include "scoria_gbuffer.hlsl"

SCORIA_RESOURCE(1000) StructuredBuffer<float4> _CameraLighting;
SCORIA_RESOURCE(1001) StructuredBuffer<float4> _Lights;
SCORIA_RESOURCE(1002) StructuredBuffer<uint> _LightClusters;
SCORIA_RESOURCE(1003) Texture2D _SunShadows;
SCORIA_RESOURCE(1004) TextureCube _Environment;
SCORIA_RESOURCE(1005) Texture2D _Reflectance;
SCORIA_RESOURCE(1006) SamplerComparisonState sampler_SunShadows;
SCORIA_RESOURCE(1007) SamplerState sampler_Environment;
SCORIA_RESOURCE(1008) SamplerState sampler_Reflectance;
SCORIA_RESOURCE(1009) TextureCube _SkyRadiance;
SCORIA_RESOURCE(1010) SamplerState sampler_SkyRadiance;
SCORIA_RESOURCE(1011) Texture2D _SunShadowDepths;
SCORIA_RESOURCE(1012) SamplerState sampler_SunShadowDepths;

#define scoria_lighting_rows _CameraLighting
#define scoria_light_rows _Lights
#define scoria_clusters _LightClusters
#define scoria_lowest_bit firstbitlow
#define scoria_sample_shadow(uv, depth) _SunShadows.SampleCmpLevelZero(sampler_SunShadows, uv, depth)
#define scoria_gather_shadow(uv) _SunShadowDepths.Gather(sampler_SunShadowDepths, uv)
#define scoria_sample_environment(direction, mip) _Environment.SampleLevel(sampler_Environment, direction, mip).rgb
#define scoria_sample_sky(direction, mip) _SkyRadiance.SampleLevel(sampler_SkyRadiance, direction, mip).rgb
#define scoria_sample_reflectance(uv) _Reflectance.SampleLevel(sampler_Reflectance, uv, 0.0).rg

#include "scoria/lighting.inc"

#endif
