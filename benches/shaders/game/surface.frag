#version 450
// The template of every fragment shader of the game. SHADER is its number, and DETAIL its keyword, 0 or 1.
//
// The number's two digits in base 5 choose a pattern and a finish, so that no two shaders have the same code. The first
// TRANSPARENT_SHADERS are lit and blended, and the others write the GBuffer.
#include "shading.glsl"

struct Material {
    vec4 _Color;
    vec4 _Surface;
#ifndef SCORIA
    // X is the layer of its texture.
    uvec4 texture;
#endif
};

struct Light {
    vec4 position_and_range;
    vec4 color;
};

layout(location = 0) in vec3 world_normal;
layout(location = 1) flat in uint instance;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec3 tint;
layout(location = 4) in vec3 world_position;

#ifdef SCORIA
#include "scoria.glsl"
SCORIA_MATERIAL(Material, 512);
SCORIA_RESOURCE(0) uniform sampler2D _ColorMap;
#define LIGHTS SCORIA_RESOURCE(1)
#define MATERIAL scoria_material(instance)
#define TEXEL(at) textureLod(_ColorMap, at, 0.0)
#else
#include "resources.glsl"
MATERIALS readonly buffer Materials { Material materials[]; };
#ifdef SDL
TEXTURES uniform sampler2DArray maps;
#else
TEXTURES uniform texture2DArray layers;
SAMPLER uniform sampler filtering;
#define maps sampler2DArray(layers, filtering)
#endif
#define MATERIAL materials[instance_material(instance)]
#define TEXEL(at) textureLod(maps, vec3(at, MATERIAL.texture.x), 0.0)
#endif

float pattern(vec2 at) {
#if SHADER % 5 == 0
    return step(0.5, fract(at.x));
#elif SHADER % 5 == 1
    return abs(step(0.5, fract(at.x)) - step(0.5, fract(at.y)));
#elif SHADER % 5 == 2
    return step(0.35, length(fract(at) - 0.5));
#elif SHADER % 5 == 3
    return abs(fract(at.x + at.y) * 2.0 - 1.0);
#else
    return smoothstep(0.2, 0.8, fract(at.y));
#endif
}

vec3 finish(vec3 albedo, float mask, vec3 normal) {
#if SHADER / 5 == 0
    return albedo * (0.75 + 0.25 * mask);
#elif SHADER / 5 == 1
    return mix(albedo, albedo.gbr, 0.5 * mask);
#elif SHADER / 5 == 2
    return mix(albedo, vec3(0.9), mask * smoothstep(0.5, 0.9, normal.y));
#elif SHADER / 5 == 3
    return mix(albedo * albedo, albedo, mask);
#else
    return mix(albedo, vec3(dot(albedo, vec3(0.2, 0.7, 0.1))), mask);
#endif
}

vec4 surface_color() {
    vec4 color = MATERIAL._Color;
    vec3 albedo = color.rgb * tint * TEXEL(uv).rgb;
#if DETAIL
    albedo *= 0.5 + 0.5 * TEXEL(uv * 4.0).g;
#endif
    return vec4(finish(albedo, pattern(uv * float(2 + SHADER)), normalize(world_normal)), color.a);
}

#if SHADER < TRANSPARENT_SHADERS
LIGHTS readonly buffer _Lights {
    uint light_count;
    Light lights[];
};

layout(location = 0) out vec4 out_color;

void main() {
    vec3 normal = normalize(world_normal), light = vec3(0.5);
    for (uint i = 0u; i < light_count; i++) {
        vec3 towards = lights[i].position_and_range.xyz - world_position;
        float reach = max(1.0 - length(towards) / lights[i].position_and_range.w, 0.0);
        light += lights[i].color.rgb * reach * abs(dot(normal, normalize(towards)));
    }
    out_color = surface_color() * vec4(light, 1.0);
}
#else
layout(location = 0) out vec4 out_albedo;
layout(location = 1) out vec4 out_normal;
layout(location = 2) out vec4 out_material;

void main() {
    bench_gbuffer(surface_color(), MATERIAL._Surface, world_normal, out_albedo, out_normal, out_material);
}
#endif
