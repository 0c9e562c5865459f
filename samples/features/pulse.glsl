#version 450
// A sonar pulse. A bright front sweeps out from the camera, and behind it the scene is briefly drawn in rings.
#include "scoria.glsl"

struct Pulse {
    vec3 _PulseColor;
    // How far the front has come, and how far behind it the glow lasts, in world units.
    float _PulseRadius;
    float _PulseWidth;
};

SCORIA_MATERIAL(Pulse, 1);
SCORIA_VARYING(0) vec2 uv;

#if defined(SCORIA_VERTEX)
void vertex() {
    uv = scoria_fullscreen();
}
#else
SCORIA_RESOURCE(0) uniform sampler2D _CameraColor;
SCORIA_RESOURCE(1) uniform sampler2D _CameraDepth;

layout(location = 0) out vec4 color;

void fragment() {
    Pulse pulse = scoria_material(0);
    color = texelFetch(_CameraColor, ivec2(gl_FragCoord.xy), 0);
    float depth = texelFetch(_CameraDepth, ivec2(gl_FragCoord.xy), 0).r;
    // Depth is 0 where there is only sky.
    if (depth > 0.0) {
        // This runs from 0 at the front to 1 where the glow ends.
        float behind = (pulse._PulseRadius - length(scoria_view_from_depth(uv, depth))) / pulse._PulseWidth;
        float wake = smoothstep(-0.02, 0.0, behind) * (1.0 - smoothstep(0.0, 1.0, behind));
        float rings = pow(0.5 + 0.5 * cos(25.0 * behind), 8.0);
        float brightness = dot(color.rgb, vec3(0.2126, 0.7152, 0.0722));
        vec3 echo = pulse._PulseColor * (0.5 * brightness + rings * wake * wake);
        color.rgb = mix(color.rgb, echo, 0.8 * wake);
    }
}
#endif
