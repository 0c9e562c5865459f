#version 450
// Writes another material value, global or part of the view to each column.
#include "scoria.glsl"

struct Values {
    int _Int;
    float _Float;
    vec2 _Pair;
    vec3 _Triple;
    mat4 _Matrix;
};
SCORIA_MATERIAL(Values, 4);

SCORIA_GLOBALS {
    int _GlobalInt;
    float _GlobalFloat;
    vec2 _GlobalPair;
    mat4 _GlobalMatrix;
};

layout(location = 1) flat in uint instance;
layout(location = 0) out vec4 target;

void main() {
    Values own = scoria_material(instance);
    vec4 columns[] = {
        vec4(own._Int, own._Float, own._Pair),
        vec4(own._Triple, 0.0),
        own._Matrix[3],
        vec4(_GlobalInt, _GlobalFloat, _GlobalPair),
        _GlobalMatrix[3],
        vec4(scoria_view.time.xy, 0.0, 0.0),
        scoria_view.position,
        vec4(0.0),
    };
    target = columns[int(gl_FragCoord.x)];
}
