#version 450
// Shows the GBuffer at half its size: albedo, world normals as colours, and distance from white (near) to black.
#include "screen.glsl"

layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 normal;
layout(location = 2) out vec4 depth;

void main() {
    albedo = normal = depth = vec4(0.0);
    for (int corner = 0; corner < 4; corner++) {
        ivec2 pixel = ivec2(gl_FragCoord.xy) * 2 + ivec2(corner & 1, corner >> 1);
        ScoriaSurface surface = surface_at(pixel);
        float weight = texelFetch(_Depth, pixel, 0).r > 0.0 ? 0.25 : 0.0;
        albedo.rgb += weight * surface.albedo;
        normal.rgb += weight * (surface.normal * 0.5 + 0.5);
        depth.rgb += weight * pow(300.0 / distance(position_at(pixel), scoria_view.position.xyz), 0.8);
    }
}
