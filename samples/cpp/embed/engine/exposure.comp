#version 450
// Fades each surface into the dark by its depth, and adds the frame to the film.
layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D color;
layout(binding = 1) uniform sampler2D depth;
layout(binding = 2, rgba32f) uniform image2D film;

const vec3 FOG = vec3(0.01, 0.015, 0.04);

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, imageSize(film)))) {
        float nearness = texelFetch(depth, pixel, 0).r; // Scoria's depth is 1 at the near plane, and 0 at the far one.
        vec3 light = mix(FOG, texelFetch(color, pixel, 0).rgb, nearness);
        imageStore(film, pixel, imageLoad(film, pixel) + vec4(light, 1.0));
    }
}
