// The shader contract, for every stage. docs/shaders.md describes it.
#ifndef SCORIA_GLSL
#define SCORIA_GLSL

// The current view. Clip space has Y down and depth from 1 (near) to 0 (far), whatever the host's convention.
layout(set = 0, binding = 0, std140) uniform ScoriaView {
    mat4 view;
    mat4 projection;
    mat4 view_projection;
    mat4 inverse_view;
    mat4 inverse_projection;
    mat4 inverse_view_projection;
    vec4 position;
    vec4 time; // x: the frame's time in seconds; y: the time since the frame before
} scoria_view;

// Opens the block of global values, which are matched by name: SCORIA_GLOBALS { vec3 _SunColor; };
#define SCORIA_GLOBALS layout(set = 0, binding = 1, std140) uniform ScoriaGlobals

// Declares the shader's material, a struct that every pass must declare alike. `count` of them share a page, and so
// can share a draw; a page holds at most 16 KiB.
#define SCORIA_MATERIAL(Type, count) \
    layout(set = 1, binding = 0, std140) uniform ScoriaMaterials { Type scoria_materials[count]; }

// The material of an instance. A vertex shader hands `scoria_instance` to its fragment shader as a flat uint.
#define scoria_material(instance) scoria_materials[(instance) >> 22]

// Places a texture, sampler or read-only buffer, which is matched by name: SCORIA_RESOURCE(0) uniform sampler2D _Map;
#define SCORIA_RESOURCE(slot) layout(set = 2, binding = slot)

// Normalises a vector of any magnitude, and leaves zero as it is.
vec3 scoria_direction(vec3 v) {
    float largest = max(abs(v.x), max(abs(v.y), abs(v.z)));
    return largest > 0.0 ? normalize(v / largest) : v;
}

// The world position of the point at `uv` ((0, 0) is the top left) whose depth-buffer value is `depth`.
vec3 scoria_world_from_depth(vec2 uv, float depth) {
    vec4 point = scoria_view.inverse_view_projection * vec4(uv * 2.0 - 1.0, depth, 1.0);
    return point.xyz / point.w;
}

#endif
