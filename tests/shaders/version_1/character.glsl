#version 450
// A skinned surface with its own values for each object, lit by the ready pipeline.
#include "scoria_lighting.glsl"
#include "scoria_skin.glsl"
#define SCORIA_LAYOUT_Tinted
#include "layouts.inc"

struct Material { float _Roughness; };
SCORIA_MATERIAL(Material, 1024);

SCORIA_VARYING(0) flat uint instance;
SCORIA_VARYING(1) vec3 world;

#ifdef SCORIA_VERTEX
SCORIA_POSITION in vec3 position;

void vertex() {
    vec3 posed = position;
    scoria_skin(posed);
    posed.x += scoria_get_Slide(scoria_instance);
    gl_Position = scoria_object_to_clip(posed);
    world = scoria_object_to_world(posed);
    instance = scoria_instance;
}
#else
layout(location = 0) out vec4 color;

void fragment() {
    SCORIA_OBJECT_SETUP(instance);
    float roughness = scoria_material(instance)._Roughness;
    ScoriaSurface surface = { _Tint.rgb, vec3(0, 0, 1), 0u, roughness, 0.0, 1.0, false, vec3(0) };
    color = vec4(scoria_shade(surface, world), 1.0);
}
#endif
