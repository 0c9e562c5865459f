#version 450
// Poses a mesh, and gives it the colour that its record starts with. With no record of the material's _Signature, it
// has the material's colour less the bytes of its user value.
#include "scoria_vertex.glsl"
#include "scoria_skin.glsl"

struct Object {
    vec4 _Color;
    uint _Signature;
};
SCORIA_MATERIAL(Object, 4);

SCORIA_POSITION in vec3 position;
layout(location = 0) out vec4 color;

void main() {
    vec3 posed = position;
    scoria_skin(posed);
    gl_Position = scoria_object_to_clip(posed);
    uint record = scoria_record(scoria_instance, scoria_material(scoria_instance)._Signature);
    color = record != 0u ? scoria_record_float4(record, 1u)
                         : scoria_material(scoria_instance)._Color - unpackUnorm4x8(scoria_user_value(scoria_instance));
}
