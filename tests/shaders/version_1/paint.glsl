#version 450
// Paint draws _Color times _Map, slid along X by _Slide. _INVERT draws the complement. Count stores _Count.
#include "scoria.glsl"

struct Paint { mat4 _Matrix; vec4 _Color; vec3 _Three; float _Slide; vec2 _Two; int _Count; };
SCORIA_MATERIAL(Paint, 4);
SCORIA_RESOURCE(0) uniform sampler2D _Map;
SCORIA_VARYING(0) vec4 color;

#if defined(SCORIA_VERTEX)
SCORIA_POSITION in vec3 position;

void main() {
    gl_Position = scoria_object_to_clip(position + vec3(scoria_material(scoria_instance)._Slide, 0.0, 0.0));
    color = scoria_material(scoria_instance)._Color;
}
#elif defined(SCORIA_FRAGMENT)
layout(location = 0) out vec4 target;

void main() {
    target = color * texture(_Map, vec2(0.5));
#ifdef _INVERT
    target = 1.0 - target;
#endif
}
#else
layout(local_size_x = 1) in;
SCORIA_RESOURCE(1) buffer _Result { int result; };

void main() {
    result = scoria_material(0)._Count;
}
#endif
