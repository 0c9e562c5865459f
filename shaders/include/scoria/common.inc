// What every stage may call, in GLSL and in HLSL. Include scoria.glsl or scoria.hlsl, not this file.

// The current view. Clip space has Y down and depth from 1 (near) to 0 (far), whatever the host's convention.
// The time holds the frame's time in seconds in x, and the time since the frame before in y. The whole seconds and
// their fraction add up to the same time, but stay exact after a float has run out of digits.
// A relative position is a world position minus `origin`, which is near the camera, so it keeps its digits far away.
SCORIA_VIEW_BLOCK {
    SCORIA_MATRIX view;
    SCORIA_MATRIX projection;
    SCORIA_MATRIX view_projection;
    SCORIA_MATRIX inverse_view;
    SCORIA_MATRIX inverse_projection;
    SCORIA_MATRIX inverse_view_projection;
    float4 position;
    float4 time;
    uint whole_seconds;
    float second_fraction;
    float2 reserved;
    float4 reserved_for_culling;
    float4 origin;
    SCORIA_MATRIX relative_to_clip;
    SCORIA_MATRIX clip_to_relative;
} SCORIA_VIEW_BLOCK_END;

// The material of an instance. A vertex shader hands its instance to the fragment shader as a flat uint. A compute pass
// reads scoria_material(0).
#define scoria_material(instance) scoria_materials[uint(instance) >> 22]

// Normalises a vector of any magnitude, and leaves zero as it is.
float3 scoria_direction(float3 v) {
    float largest = max(abs(v.x), max(abs(v.y), abs(v.z)));
    return largest > 0.0 ? normalize(v / largest) : v;
}

float4 scoria_relative_to_clip(float3 relative) {
    return scoria_mul(scoria_view.relative_to_clip, float4(relative, 1.0));
}

float4 scoria_world_to_clip(float3 position) {
    return scoria_relative_to_clip(position - scoria_view.origin.xyz);
}

// The direction from a relative position to the eye, in a perspective or a parallel projection.
float3 scoria_direction_to_eye(float3 relative) {
    // In clip space the eye is the point that depth alone tells from the origin.
    float4 eye = scoria_mul(scoria_view.clip_to_relative, float4(0.0, 0.0, 1.0, 0.0));
    return scoria_direction(eye.xyz - relative * eye.w);
}

// The screen UV of a position in clip space. (0, 0) is the top left.
float2 scoria_clip_to_uv(float4 position) {
    return position.xy / position.w * 0.5 + 0.5;
}

// The screen UV of a fragment, from gl_FragCoord or SV_Position, and a size like _CameraSize: w, h, 1/w, 1/h.
float2 scoria_screen_uv(float4 fragment, float4 size) {
    return fragment.xy * size.zw;
}

// Where a blit samples _BlitTexture for a UV from 0 to 1. `blit_scale` is _BlitScale.
float2 scoria_blit_uv(float2 uv, float4 blit_scale) {
    return min(uv * blit_scale.xy, blit_scale.zw);
}

// The texels that a scaled target uses. `camera_size` is _CameraSize.
float2 scoria_scaled_size(float2 scale, float4 camera_size) {
    return max(ceil(scale * camera_size.xy - 1.0 / 256.0), float2(1.0, 1.0));
}

// Where to sample a scaled target for a UV from 0 to 1, so that filtering stays inside the part that is in use.
// `image_size` is that of the whole image, in texels.
float2 scoria_scaled_uv(float2 uv, float2 scale, float4 camera_size, float2 image_size) {
    float2 used = scoria_scaled_size(scale, camera_size);
    return min(uv * used, used - 0.5) / image_size;
}

// The far plane of an infinite projection has a w of zero; it comes out very far away, but finite.
float3 scoria_unproject(float4x4 inverse, float2 uv, float depth) {
    float4 position = scoria_mul(inverse, float4(uv * 2.0 - 1.0, depth, 1.0));
    return position.xyz / max(abs(position.w), 1e-16) * (position.w < 0.0 ? -1.0 : 1.0);
}

// The relative position of the point at `uv` whose depth-buffer value is `depth`.
float3 scoria_relative_from_depth(float2 uv, float depth) {
    return scoria_unproject(scoria_view.clip_to_relative, uv, depth);
}

// The same in the world.
float3 scoria_world_from_depth(float2 uv, float depth) {
    return scoria_relative_from_depth(uv, depth) + scoria_view.origin.xyz;
}

// The same in view space.
float3 scoria_view_from_depth(float2 uv, float depth) {
    return scoria_unproject(scoria_view.inverse_projection, uv, depth);
}

// How far that point lies ahead of the camera, along its axis, for every kind of projection and either handedness.
float scoria_linear_depth(float2 uv, float depth) {
    // Ahead, w grows in a perspective projection, and depth falls in a parallel one.
    float4 along_z = scoria_mul(scoria_view.projection, float4(0.0, 0.0, 1.0, 0.0));
    float ahead = along_z.w != 0.0 ? along_z.w : -along_z.z;
    return scoria_view_from_depth(uv, depth).z * (ahead < 0.0 ? -1.0 : 1.0);
}

// The UV of a corner of the full-screen triangle, by its vertex index.
float2 scoria_fullscreen_uv(uint vertex) {
    return float2(float(vertex & 2u), float((vertex << 1) & 2u));
}

// The position, at the far plane, of a screen UV.
float4 scoria_uv_to_clip(float2 uv) {
    return float4(uv * 2.0 - 1.0, 0.0, 1.0);
}
