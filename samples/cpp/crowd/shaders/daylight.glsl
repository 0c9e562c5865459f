// The sun with its shadows, the sky, and haze.
#include "scoria.glsl"

SCORIA_GLOBALS {
    mat4 _WorldToShadow;
    vec3 _ToSun;
};
SCORIA_RESOURCE(0) uniform sampler2DShadow _ShadowMap;

const vec3 SUN = vec3(0.85, 0.76, 0.6);
const vec3 SKY = vec3(0.25, 0.45, 0.85);
const vec3 HAZE = vec3(0.62, 0.75, 0.9);

// Moving the point off its surface, by two texels of the map, keeps that surface from shadowing itself.
float sunshine(vec3 position, vec3 normal) {
    float texels_per_unit = length(_WorldToShadow[0].xy) * float(textureSize(_ShadowMap, 0).x);
    vec3 point = (_WorldToShadow * vec4(position + normal * 2.0 / texels_per_unit, 1.0)).xyz;
    return point == clamp(point, 0.0, 1.0) ? textureLod(_ShadowMap, point, 0.0) : 1.0;
}

vec3 lit(vec3 albedo, vec3 position, vec3 normal) {
    vec3 ambient = mix(vec3(0.26, 0.25, 0.2), vec3(0.4, 0.46, 0.58), normal.y * 0.5 + 0.5);
    vec3 light = ambient + SUN * max(dot(normal, _ToSun), 0.0) * sunshine(position, normal);
    float reach = distance(position, scoria_view.position.xyz) / 220.0;
    return mix(HAZE, albedo * light, exp(-reach * reach));
}
