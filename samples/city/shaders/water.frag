#version 450
// Adds the mirrored camera's picture to the water, broken up by ripples.
#include "screen.glsl"

SCORIA_RESOURCE(5) uniform sampler2D _Reflection;

layout(location = 0) out vec4 color;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (surface_at(pixel).shading_model != WATER) {
        discard;
    }
    vec3 position = position_at(pixel), ray = normalize(position - scoria_view.position.xyz);
    vec2 p = (mat3(scoria_view.view) * position).xz * vec2(0.2, 0.6) + scoria_view.time.x * 0.4;
    float breeze = 0.4 + noise(position.xz * vec2(0.006, 0.02));
    vec2 slope = (vec2(noise(p + 17.0), noise(p) + noise(p * 2.3)) - vec2(0.5, 1.0)) * breeze;
    vec3 sum = vec3(0.0);
    for (float tap = -2.0; tap <= 2.0; tap++) {
        sum += textureLod(_Reflection, uv + slope * vec2(0.003, 0.01) + vec2(0.0, tap * 0.0018), 0.0).rgb;
    }
    float fresnel = 0.12 + 0.88 * pow(clamp(1.0 + ray.y + slope.y * 0.05, 0.0, 1.0), 3.0);
    color = vec4(sum / 5.0 * vec3(0.8, 0.92, 1.0) * fresnel * clearness(position), 1.0);
}
