#version 450
// Lights the GBuffer with a sky and two lamps that follow the camera, or shows one of its channels.
#include "scoria.glsl"
#include "scoria_gbuffer.glsl"

// As `Channel` in options.rs.
const int LIT = 1, ALBEDO = 2, NORMAL = 3, SURFACE = 4, EMISSION = 5;

SCORIA_GLOBALS { int _Channel; };

SCORIA_RESOURCE(0) uniform sampler2D _GBuffer0;
SCORIA_RESOURCE(1) uniform sampler2D _GBuffer1;
SCORIA_RESOURCE(2) uniform sampler2D _GBuffer2;
SCORIA_RESOURCE(3) uniform sampler2D _GBuffer3;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

const vec3 BACKDROP = vec3(0.03, 0.035, 0.045);

// The light from all around that a surface gathers about a direction. The rougher it is, the softer the horizon.
vec3 sky(vec3 direction, float roughness) {
    float softness = mix(0.05, 1.0, roughness);
    return mix(vec3(0.10, 0.09, 0.08), vec3(0.36, 0.40, 0.46), smoothstep(-softness, softness, direction.y));
}

// Lambert's diffuse term and a GGX highlight, for a lamp in a direction given in view space.
vec3 lamp(ScoriaSurface s, vec3 diffuse, vec3 specular, vec3 to_eye, vec3 direction) {
    vec3 to_lamp = normalize(mat3(scoria_view.inverse_view) * direction);
    vec3 halfway = scoria_direction(to_lamp + to_eye);
    float width = pow(max(s.roughness, 0.08), 4.0), facing = dot(s.normal, halfway);
    float spread = facing * facing * (width - 1.0) + 1.0;
    return (diffuse + specular * width / (4.0 * spread * spread)) * max(dot(s.normal, to_lamp), 0.0);
}

vec3 lit(ScoriaSurface s) {
    vec4 on_near_plane = scoria_view.inverse_projection * vec4(uv * 2.0 - 1.0, 1.0, 1.0);
    vec3 to_eye = -scoria_direction(mat3(scoria_view.inverse_view) * on_near_plane.xyz / on_near_plane.w);
    vec3 diffuse = s.albedo * (1.0 - s.metallic), specular = mix(vec3(0.04), s.albedo, s.metallic);
    vec3 ambient = diffuse * sky(s.normal, 1.0) + specular * sky(reflect(-to_eye, s.normal), s.roughness);
    vec3 key = lamp(s, diffuse, specular, to_eye, vec3(-0.5, 0.6, 0.7));
    vec3 fill = lamp(s, diffuse, specular, to_eye, vec3(0.8, -0.1, 0.4));
    return ambient * s.occlusion + 0.65 * key + 0.15 * fill + s.emission;
}

// Undoes the window's sRGB encoding, so that numbers that are not colours show as they do in the PNG files.
vec3 as_data(vec3 values) {
    return mix(values / 12.92, pow((values + 0.055) / 1.055, vec3(2.4)), greaterThan(values, vec3(0.04045)));
}

vec3 shown(ScoriaSurface s) {
    switch (_Channel) {
    case ALBEDO: return s.albedo;
    case NORMAL: return as_data(s.normal * 0.5 + 0.5);
    case SURFACE: return as_data(vec3(s.roughness, s.metallic, s.occlusion));
    case EMISSION: return s.emission;
    default: return s.unlit ? s.albedo : lit(s);
    }
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 albedo = texelFetch(_GBuffer0, pixel, 0);
    ScoriaSurface surface = scoria_unpack_gbuffer(albedo, texelFetch(_GBuffer1, pixel, 0),
                                                  texelFetch(_GBuffer2, pixel, 0), texelFetch(_GBuffer3, pixel, 0));
    color = vec4(albedo.a > 0.0 ? shown(surface) : BACKDROP, 1.0);
}
