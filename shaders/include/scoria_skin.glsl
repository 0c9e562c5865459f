// Skinning in GLSL. Outside the vertex stage this declares nothing.
#include "scoria.glsl"

#if defined(SCORIA_VERTEX_GLSL) && !defined(SCORIA_SKIN_GLSL)
#define SCORIA_SKIN_GLSL

layout(location = 8) in vec4 scoria_joints;
layout(location = 9) in vec4 scoria_weights;

// A pipeline for meshes without a skin has none of this code.
layout(constant_id = 1000) const bool scoria_mesh_has_skin = false;

#include "scoria/skin.inc"

void scoria_skin(inout vec3 position) {
    scoria_skin(scoria_instance, scoria_joints, scoria_weights, position);
}

void scoria_skin(inout vec3 position, inout vec3 normal, inout vec4 tangent) {
    scoria_skin(scoria_instance, scoria_joints, scoria_weights, position, normal, tangent);
}

#endif
