// The passes that read the GBuffer: lighting, and the debug views.

SCORIA_RESOURCE(5) uniform sampler2D _GBuffer0;
SCORIA_RESOURCE(6) uniform sampler2D _GBuffer1;
SCORIA_RESOURCE(7) uniform sampler2D _GBuffer2;
SCORIA_RESOURCE(8) uniform sampler2D _GBuffer3;

ScoriaSurface read_gbuffer() {
#ifdef SCORIA_PASS_CompactLighting
    // It is in the target already.
    vec4 emission = vec4(0.0);
#else
    vec4 emission = fetch(_GBuffer3);
#endif
    return scoria_unpack_gbuffer(fetch(_GBuffer0), fetch(_GBuffer1), fetch(_GBuffer2), emission);
}

void lighting() {
    if (fetch(_GBuffer0).a == 0.0) {
        discard;
    }
    ScoriaSurface surface = read_gbuffer();
    vec3 relative = scoria_relative_from_depth(uv, fetch(_CameraDepth).r);
    color = vec4(scoria_shade_relative(surface, relative) + surface.emission, 1.0);
}

void debug() {
    ScoriaSurface s = read_gbuffer();
    vec3 models[4] = {vec3(0.5), vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), vec3(0.0, 0.0, 1.0)};
    // In the order of `DebugView`.
    vec3 views[8] = {
        vec3(sqrt(fetch(_CameraDepth).r)), s.albedo, s.normal * 0.5 + 0.5, vec3(s.roughness), vec3(s.metallic),
        vec3(s.occlusion), s.emission, s.unlit ? vec3(1.0) : models[s.shading_model]
    };
    bool is_shown = settings._DebugView == 1 || fetch(_GBuffer0).a > 0.0;
    color = vec4(is_shown ? views[settings._DebugView - 1] : vec3(0.0), 1.0);
}
