#version 450
// Writes the material's colour to one word of _Palette for each workgroup, as if the words were a 2×2×2 block.
#include "scoria.glsl"

layout(local_size_x = 1) in;

struct Fill {
    vec4 _Color;
};
SCORIA_MATERIAL(Fill, 4);

SCORIA_RESOURCE(0) writeonly buffer _Palette { uint colors[]; };

void main() {
    colors[gl_WorkGroupID.x + 2 * gl_WorkGroupID.y + 4 * gl_WorkGroupID.z] = packUnorm4x8(scoria_material(0)._Color);
}
