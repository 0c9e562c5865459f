// The shader contract, for vertex shaders: the instance, its transform, and where mesh attributes arrive.
#ifndef SCORIA_VERTEX_GLSL
#define SCORIA_VERTEX_GLSL

#include "scoria.glsl"

// Declare only the attributes that a pass reads: SCORIA_NORMAL in vec3 normal;
#define SCORIA_POSITION layout(location = 0)
#define SCORIA_NORMAL layout(location = 1)
#define SCORIA_TANGENT layout(location = 2)
#define SCORIA_COLOR layout(location = 3)
#define SCORIA_UV0 layout(location = 4)
#define SCORIA_UV1 layout(location = 5)
#define SCORIA_UV2 layout(location = 6)
#define SCORIA_UV3 layout(location = 7)

// The object's slot in the low 22 bits, and the material's slot in its page above them.
layout(location = 15) in uint scoria_instance;

layout(set = 0, binding = 2, std430) readonly buffer ScoriaTransforms { vec4 scoria_transform_rows[]; };

invariant gl_Position;

// The three rows of the object-to-world matrix, as columns: `vec4(p, 1) * rows` is `p` in world space.
mat3x4 scoria_object_rows() {
    uint first = (scoria_instance & 0x3FFFFFu) * 3u;
    return mat3x4(scoria_transform_rows[first], scoria_transform_rows[first + 1u], scoria_transform_rows[first + 2u]);
}

vec3 scoria_object_to_world(vec3 position) {
    return vec4(position, 1.0) * scoria_object_rows();
}

// Passes that must agree in depth all take their position from here.
vec4 scoria_object_to_clip(vec3 position) {
    return scoria_view.view_projection * vec4(scoria_object_to_world(position), 1.0);
}

// -1 where the object is mirrored, else 1.
float scoria_object_handedness() {
    return determinant(mat3(scoria_object_rows())) < 0.0 ? -1.0 : 1.0;
}

// The cofactor matrix is the inverse transpose times the determinant, and exists for flattened objects too.
vec3 scoria_normal_to_world(vec3 normal) {
    mat3 rows = mat3(scoria_object_rows());
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    return scoria_direction(normal * cofactors) * scoria_object_handedness();
}

vec4 scoria_tangent_to_world(vec4 tangent) {
    return vec4(scoria_direction(tangent.xyz * mat3(scoria_object_rows())), tangent.w * scoria_object_handedness());
}

// The whole of a full-screen vertex shader: sets the position, at the far plane, and returns the UV.
vec2 scoria_fullscreen() {
    vec2 uv = vec2(gl_VertexIndex & 2, (gl_VertexIndex << 1) & 2);
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
    return uv;
}

#endif
