#version 450
// The peers' vertex stages. DEPTH reads positions only; TANGENT, COLOR and SKIN say what else the vertex layout has.
#include "resources.glsl"
#include "shading.glsl"

CAMERA uniform Camera { mat4 view_projection; };
TRANSFORMS readonly buffer Transforms { mat3x4 transforms[]; };

layout(location = 0) in uint instance;
layout(location = 1) in vec3 position;

invariant gl_Position;

#ifndef DEPTH
#include "varyings.glsl"
layout(location = 2) in vec3 normal;
layout(location = 3) in vec2 uv;
#endif

#ifdef TANGENT
layout(location = 4) in vec4 tangent;
#else
const vec4 tangent = vec4(1.0, 0.0, 0.0, 1.0);
#endif

#ifdef COLOR
layout(location = 5) in vec4 color;
#else
const vec4 color = vec4(1.0);
#endif

#ifdef SKIN
// The rigs are the first objects, and their bones lie in the same order.
BONES readonly buffer Bones { mat3x4 bones[]; };
layout(location = 6) in uvec2 joints;
layout(location = 7) in vec2 weights;

// The sums are in the order of Scoria's, so that both round alike.
vec3 apply(vec4 x, vec4 y, vec4 z, vec4 vector) { return vec3(dot(x, vector), dot(y, vector), dot(z, vector)); }

vec3 posed_normal(mat3x4 pose, vec3 normal) {
    vec3 x = pose[0].xyz, y = pose[1].xyz, z = pose[2].xyz;
    vec3 scaled = apply(vec4(cross(y, z), 0.0), vec4(cross(z, x), 0.0), vec4(cross(x, y), 0.0), vec4(normal, 0.0));
    return normalize(scaled / max(abs(scaled.x), max(abs(scaled.y), abs(scaled.z))));
}
#endif

void main() {
    uint object = instance_object(instance);
    mat3x4 rows = transforms[object];
#ifdef SKIN
    uvec2 at = object * BONE_COUNT + joints;
    mat3x4 pose = bones[at.x] * weights.x + bones[at.y] * weights.y;
    vec3 posed = apply(pose[0], pose[1], pose[2], vec4(position, 1.0));
#define NORMAL posed_normal(pose, normal)
#else
    vec3 posed = position;
#define NORMAL normal
#endif
    gl_Position = bench_clip_position(view_projection, rows, posed);
#ifndef DEPTH
    write_varyings(instance, rows, posed, NORMAL, tangent, color, uv);
#endif
}
