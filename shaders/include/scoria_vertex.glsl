// The shader contract in GLSL, for vertex shaders: the instance, its transform, and where mesh attributes arrive.
#include "scoria.glsl"

#ifndef SCORIA_VERTEX_GLSL
#define SCORIA_VERTEX_GLSL

// Declare only the attributes that a pass reads: SCORIA_NORMAL in vec3 normal;
#define SCORIA_POSITION layout(location = 0)
#define SCORIA_NORMAL layout(location = 1)
#define SCORIA_TANGENT layout(location = 2)
#define SCORIA_COLOR layout(location = 3)
#define SCORIA_UV0 layout(location = 4)
#define SCORIA_UV1 layout(location = 5)
#define SCORIA_UV2 layout(location = 6)
#define SCORIA_UV3 layout(location = 7)

layout(location = 15) in uint scoria_instance;

layout(set = 0, binding = 2, std430) readonly buffer ScoriaTransforms { vec4 scoria_transform_rows[]; };

invariant gl_Position;

#include "scoria/object.inc"

// The instance is a global here, so each function has a form without it.
mat4 scoria_object_matrix() { return scoria_object_matrix(scoria_instance); }
vec3 scoria_object_to_world(vec3 position) { return scoria_object_to_world(scoria_instance, position); }
vec3 scoria_object_to_relative(vec3 position) { return scoria_object_to_relative(scoria_instance, position); }
vec3 scoria_world_to_object(vec3 position) { return scoria_world_to_object(scoria_instance, position); }
float scoria_object_handedness() { return scoria_object_handedness(scoria_instance); }
vec3 scoria_normal_to_world(vec3 normal) { return scoria_normal_to_world(scoria_instance, normal); }
vec4 scoria_tangent_to_world(vec4 tangent) { return scoria_tangent_to_world(scoria_instance, tangent); }

// The three rows of the object-to-world matrix, as columns: `vec4(p, 1) * rows` is `p` in world space.
mat3x4 scoria_object_rows() { return mat3x4(transpose(scoria_object_matrix())); }

// This one also sets the point size to 1, so that the pass can draw points. Set another size after it.
vec4 scoria_object_to_clip(vec3 position) {
    gl_PointSize = 1.0;
    return scoria_object_to_clip(scoria_instance, position);
}

// The whole of a full-screen vertex shader: sets the position, at the far plane, and returns the UV.
vec2 scoria_fullscreen() {
    vec2 uv = scoria_fullscreen_uv(uint(gl_VertexIndex));
    gl_Position = scoria_uv_to_clip(uv);
    return uv;
}

#endif
