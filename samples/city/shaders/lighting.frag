#version 450
// Lights the GBuffer with a low sun and the sky, and draws the sky where there is no surface.
#include "screen.glsl"

SCORIA_GLOBALS {
    mat4 _WorldToShadow;
    vec3 _ToSun;
};
SCORIA_RESOURCE(5) uniform sampler2DShadow _ShadowMap;

layout(location = 0) out vec4 color;

const vec3 SUN = vec3(4.6, 1.9, 0.55);
const int TAPS = 8;

// Points that fill the unit disc. Each pixel of a 2x2 square takes other ones, and the last blit averages them.
vec2 disc(int tap) {
    ivec2 corner = ivec2(gl_FragCoord.xy) & 1;
    float at = float(tap * 4 + corner.x + corner.y * 2) + 0.5;
    return sqrt(at / float(TAPS * 4)) * vec2(cos(at * 2.39996), sin(at * 2.39996));
}

float sunward(vec3 ray) {
    return max(dot(ray, _ToSun) * 0.5 + 0.5, 0.0);
}

vec3 clear_sky(vec3 ray) {
    float up = max(ray.y, 0.0), glow = pow(sunward(ray), 5.0);
    vec3 horizon = mix(vec3(0.3, 0.2, 0.27), vec3(2.5, 0.95, 0.22), glow);
    vec3 middle = mix(vec3(0.11, 0.17, 0.32), vec3(0.85, 0.58, 0.36), glow);
    vec3 zenith = vec3(0.025, 0.08, 0.21);
    return mix(mix(zenith, middle, exp(-up * up * 16.0)), horizon, exp(-up * 13.0));
}

float cloud(vec2 p) {
    float sum = 0.0;
    for (float weight = 0.5; weight > 0.01; weight *= 0.55) {
        sum += weight * noise(p);
        p = mat2(1.7, 1.2, -1.2, 1.7) * p + 5.0;
    }
    return sum;
}

// Adds clouds, which are bright where they thin out towards the sun, and two ranges of hills.
vec3 sky(vec3 ray) {
    vec2 p = ray.xz / (max(ray.y, 0.0) + 0.07) * vec2(0.55, 0.9) + vec2(3.0, 7.0);
    float density = cloud(p), edge = smoothstep(-0.08, 0.14, density - cloud(p + _ToSun.xz * 0.2));
    vec3 lit = mix(vec3(0.6, 0.25, 0.2), vec3(2.6, 1.05, 0.3), pow(sunward(ray), 4.0));
    vec3 clouds = mix(clear_sky(ray) * vec3(0.72, 0.6, 0.66), lit, edge * 0.8);
    vec3 light = mix(clear_sky(ray), clouds, smoothstep(0.5, 0.72, density) * smoothstep(0.01, 0.09, ray.y));
    for (float range = 1.0; range < 3.0; range++) {
        float ridge = pow(cloud(ray.xz * 5.0 + range * 9.0), 1.5) * 0.06 / range;
        vec3 tint = mix(vec3(1.0), vec3(0.55, 0.6, 0.82), clamp(ray.y / (ridge + 0.006), 0.0, 1.0));
        light = ray.y < ridge ? clear_sky(vec3(ray.x, 0.0, ray.z)) * tint : light;
    }
    return light;
}

// Moving the point off its surface, by more than the filter's radius, keeps that surface from shadowing itself.
float sunlight(vec3 position, vec3 normal) {
    vec2 texel = 1.0 / vec2(textureSize(_ShadowMap, 0));
    vec3 point = (_WorldToShadow * vec4(position + normal * texel.x * 6000.0, 1.0)).xyz;
    float sum = 0.0;
    for (int tap = 0; tap < TAPS; tap += 2) {
        sum += textureLod(_ShadowMap, point + vec3(disc(tap) * texel * 1.4, 0.0), 0.0);
    }
    vec3 outside = abs(point - 0.5);
    return mix(sum * 2.0 / float(TAPS), 0.7, smoothstep(0.47, 0.5, max(outside.x, max(outside.y, outside.z))));
}

// How much sky a point sees: less where the depth buffer has neighbours above its surface, and less near the street.
float openness(vec3 position, vec3 normal) {
    const float RADIUS = 12.0;
    ivec2 size = textureSize(_Depth, 0);
    float pixels = RADIUS * float(size.y) * 1.4 / distance(position, scoria_view.position.xyz), hidden = 0.0;
    for (int tap = 0; tap < TAPS; tap++) {
        vec2 offset = disc(tap);
        vec3 to = position_at(clamp(ivec2(gl_FragCoord.xy + offset * length(offset) * pixels), ivec2(0), size - 1));
        to -= position;
        float gap = length(to) + 0.01;
        hidden += max(dot(to, normal) / gap - 0.1, 0.0) * (1.0 - smoothstep(RADIUS, RADIUS * 2.5, gap));
    }
    return max(1.0 - hidden * 2.0 / float(TAPS), 0.1) * mix(0.65, 1.0, smoothstep(0.0, 60.0, position.y));
}

vec3 shade(ScoriaSurface s, vec3 position, vec3 ray) {
    vec3 halfway = normalize(_ToSun - ray), diffuse = s.albedo * (1.0 - s.metallic);
    vec3 specular = mix(vec3(0.04), s.albedo, s.metallic);
    float alpha2 = pow(s.roughness, 4.0), aligned = max(dot(s.normal, halfway), 0.0);
    float spread = aligned * aligned * (alpha2 - 1.0) + 1.0, facing = max(dot(halfway, _ToSun), 0.3);
    float highlight = min(alpha2 / (4.0 * spread * spread * facing * facing), 0.9); // GGX, kept from glaring.
    vec3 direct = (diffuse + specular * highlight) * SUN * max(dot(s.normal, _ToSun), 0.0);

    vec3 skylight = mix(vec3(0.05, 0.06, 0.11), vec3(0.15, 0.23, 0.42), s.normal.y * 0.5 + 0.5);
    skylight += SUN * 0.05 * pow(sunward(s.normal), 2.0);
    vec3 mirrored = reflect(ray, s.normal);
    mirrored.y += 0.04 + position.y * 0.0005; // Higher windows see more sky and less city.
    vec3 reflection = clear_sky(normalize(mirrored)) * mix(0.3, 1.0, smoothstep(-0.15, 0.1, mirrored.y));
    float grazing = pow(1.0 - min(abs(dot(s.normal, ray)), 1.0), 5.0) * (1.0 - s.roughness);
    vec3 ambient = diffuse * skylight + mix(specular, vec3(1.0), grazing) * reflection;
    return direct * sunlight(position, s.normal) + ambient * s.occlusion * openness(position, s.normal) + s.emission;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 position = position_at(pixel), ray = normalize(position - scoria_view.position.xyz);
    if (texelFetch(_Depth, pixel, 0).r == 0.0) {
        color = vec4(sky(ray), 1.0);
    } else {
        float clear = clearness(position);
        vec3 haze = clear_sky(ray) * mix(vec3(1.0), vec3(0.22, 0.38, 0.75), clear); // Near haze is in shade.
        color = vec4(mix(haze, shade(surface_at(pixel), position, ray), clear), 1.0);
    }
}
