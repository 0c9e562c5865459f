#version 450
// The sky, and a mown lawn where a pixel's ray meets the ground.
#include "daylight.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 target;

void main() {
    vec3 eye = scoria_view.position.xyz, ray = normalize(scoria_world_from_depth(uv, 0.001) - eye);
    vec3 ground = eye + ray * eye.y / max(-ray.y, 1e-4);
    float stripe = smoothstep(-0.1, 0.1, sin(length(ground.xz)));
    vec3 lawn = lit(mix(vec3(0.2, 0.3, 0.13), vec3(0.23, 0.34, 0.15), stripe), ground, vec3(0.0, 1.0, 0.0));
    target = vec4(ray.y < 0.0 ? lawn : mix(HAZE, SKY, min(ray.y * 6.0, 1.0)), 1.0);
}
