#version 450
// Writes to a buffer, so that each dispatch must wait for the last one.
#include "scoria.glsl"

layout(local_size_x = 1) in;

struct Count { mat4 _Matrix; };
SCORIA_MATERIAL(Count, 256);
SCORIA_RESOURCE(0) buffer _Counter { uint count; };

void main() {
    count += 1u + uint(scoria_material(0)._Matrix[0][0]);
}
