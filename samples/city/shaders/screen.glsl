// What the screen passes share: the GBuffer's targets, found by their names, and the air of the city.
#include "scoria.glsl"
#include "scoria_gbuffer.glsl"

SCORIA_RESOURCE(0) uniform sampler2D _Depth;
SCORIA_RESOURCE(1) uniform sampler2D _Albedo;
SCORIA_RESOURCE(2) uniform sampler2D _Normal;
SCORIA_RESOURCE(3) uniform sampler2D _Surface;
SCORIA_RESOURCE(4) uniform sampler2D _Emission;

layout(location = 0) in vec2 uv;

const uint WATER = 1u; // A shading model.

ScoriaSurface surface_at(ivec2 pixel) {
    return scoria_unpack_gbuffer(texelFetch(_Albedo, pixel, 0), texelFetch(_Normal, pixel, 0),
                                 texelFetch(_Surface, pixel, 0), texelFetch(_Emission, pixel, 0));
}

vec3 position_at(ivec2 pixel) {
    return scoria_world_from_depth((vec2(pixel) + 0.5) / vec2(textureSize(_Depth, 0)), texelFetch(_Depth, pixel, 0).r);
}

// The share of a point's light that reaches the camera, through haze that thins with height.
float clearness(vec3 position) {
    float reach = distance(position, scoria_view.position.xyz) / 3000.0;
    return exp(-reach * reach * mix(0.4, 1.0, exp(-max(position.y, 0.0) / 160.0)));
}

float hash(vec2 cell) {
    uvec2 bits = uvec2(ivec2(cell)) * uvec2(0x9E3779B1u, 0x85EBCA77u);
    uint mixed = bits.x ^ bits.y;
    return float((mixed ^ mixed >> 15) * 0x2C1B3C6Du >> 8) / 16777216.0;
}

// Smooth, from 0 to 1.
float noise(vec2 p) {
    vec2 cell = floor(p), t = smoothstep(0.0, 1.0, p - cell);
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), t.x), mix(hash(cell + vec2(0, 1)), hash(cell + 1.0), t.x), t.y);
}
