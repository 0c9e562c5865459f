#version 450
// The deferred pipeline's own passes. deferred.toml lists them, and each file below does one job.
#include "scoria.glsl"

// Each draw gives the few of these that it reads, so the pipeline takes no names from the host's globals.
struct Settings {
    vec4 _Color;
    vec2 _Axis;
    vec2 _Weights;
    float _SourceScale;
    float _SourceSide;
    float _Greatest;
    float _Exposure;
    float _Threshold;
    float _BloomIntensity;
    float _Roughness;
    float _Bias;
    float _Radius;
    float _DitherSteps;
    int _IsSrgb;
    int _Face;
    int _ToneMapping;
    int _DebugView;
};

SCORIA_MATERIAL(Settings, 1);
#define settings scoria_material(0)

SCORIA_VARYING(0) vec2 uv;

#if defined(SCORIA_VERTEX)
void vertex() {
    uv = scoria_fullscreen();
}
#elif defined(SCORIA_COMPUTE)
#include "clusters.glsl"
#include "sky_cells.glsl"
#else
#include "scoria_lighting.glsl"

SCORIA_GLOBALS { vec4 _CameraSize; };

SCORIA_RESOURCE(0) uniform sampler2D _DeferredSource;
SCORIA_RESOURCE(1) uniform sampler2D _DeferredSecondSource;
SCORIA_RESOURCE(3) uniform sampler2D _CameraDepth;
// _DeferredSky again, unfiltered.
SCORIA_RESOURCE(10) uniform samplerCube _DeferredSkyTexels;

layout(location = 0) out vec4 color;

#define fetch(image) texelFetch(image, ivec2(gl_FragCoord.xy), 0)

// Samples a scaled target, `offset` of its texels from this fragment.
vec4 sample_scaled(sampler2D image, float scale, vec2 offset) {
    vec2 at = uv + offset / scoria_scaled_size(vec2(scale), _CameraSize);
    return textureLod(image, scoria_scaled_uv(at, vec2(scale), _CameraSize, vec2(textureSize(image, 0))), 0.0);
}

const uint INFINITY_BITS = 0x7F800000u;

// Clamps from 0 to `most`, and makes a NaN 0. A driver may assume that no float is a NaN or an infinity, so this
// compares bits: those of a NaN and of every negative number are greater than those of infinity.
vec3 clamp_by_bits(vec3 value, float most) {
    uvec3 bits = floatBitsToUint(value);
    return uintBitsToFloat(mix(min(bits, floatBitsToUint(most)), uvec3(0u), greaterThan(bits, uvec3(INFINITY_BITS))));
}

// Light that a half float cannot hold, or that is a NaN, must not spread over the image.
vec3 tame(vec3 light) {
    return clamp_by_bits(light, 6e4);
}

#include "sky_cells.glsl"
#include "environment.glsl"
#include "features.glsl"
#include "gbuffer.glsl"
#include "post.glsl"
#endif
