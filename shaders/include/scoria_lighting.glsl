// The deferred pipeline's lighting, for fragment shaders in GLSL. It takes the resource slots from 1000 on.
#ifndef SCORIA_LIGHTING_GLSL
#define SCORIA_LIGHTING_GLSL

#include "scoria_gbuffer.glsl"

SCORIA_RESOURCE(1000) readonly buffer _CameraLighting { vec4 scoria_lighting_rows[]; };
SCORIA_RESOURCE(1001) readonly buffer _Lights { vec4 scoria_light_rows[]; };
SCORIA_RESOURCE(1002) readonly buffer _LightClusters { uint scoria_clusters[]; };
SCORIA_RESOURCE(1003) uniform sampler2DShadow _SunShadows;
SCORIA_RESOURCE(1004) uniform samplerCube _Environment;
SCORIA_RESOURCE(1005) uniform sampler2D _Reflectance;
SCORIA_RESOURCE(1009) uniform samplerCube _SkyRadiance;
SCORIA_RESOURCE(1011) uniform sampler2D _SunShadowDepths;

#define scoria_lowest_bit(bits) uint(findLSB(bits))
#define scoria_sample_shadow(uv, depth) textureLod(_SunShadows, vec3(uv, depth), 0.0)
#define scoria_gather_shadow(uv) textureGather(_SunShadowDepths, uv)
#define scoria_sample_environment(direction, mip) textureLod(_Environment, direction, mip).rgb
#define scoria_sample_sky(direction, mip) textureLod(_SkyRadiance, direction, mip).rgb
#define scoria_sample_reflectance(uv) textureLod(_Reflectance, uv, 0.0).rg

#include "scoria/lighting.inc"

#endif
