#version 450
// An unlit shader: a colour times a texture, after a depth pass. unlit_glsl.toml describes it.
#include "scoria.glsl"

struct Material { vec4 _Color; };
SCORIA_MATERIAL(Material, 1024);
SCORIA_RESOURCE(0) uniform sampler2D _Map;

SCORIA_VARYING(0) flat uint instance;
SCORIA_VARYING(1) vec2 uv;

#ifdef SCORIA_VERTEX
SCORIA_POSITION in vec3 position;
SCORIA_UV0 in vec2 uv0;

void vertex() {
    gl_Position = scoria_object_to_clip(position);
    instance = scoria_instance;
    uv = uv0;
}
#else
layout(location = 0) out vec4 color;

void fragment() {
    color = scoria_material(instance)._Color * texture(_Map, uv);
}
#endif
