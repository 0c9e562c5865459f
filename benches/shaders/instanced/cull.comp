#version 450
// Tests each object's sphere against the frustum, and appends the survivors to their mesh's indirect draw.
#include "resources.glsl"

layout(local_size_x = 64) in;

struct Draw {
    uint index_count, instance_count, first_index, vertex_offset, first_instance;
};

CULL_PLANES uniform Frustum { vec4 planes[6]; };
CULL_INPUT(0) readonly buffer Transforms { mat3x4 transforms[]; };
// Each object's instance and mesh.
CULL_INPUT(1) readonly buffer Objects { uvec2 objects[]; };
CULL_OUTPUT(0) buffer Draws { Draw draws[]; };
CULL_OUTPUT(1) writeonly buffer Visible { uint visible[]; };

void main() {
    uint object = gl_GlobalInvocationID.x;
    if (object >= objects.length()) return;

    mat3x4 rows = transforms[object];
    vec4 center = vec4(rows[0].w, rows[1].w, rows[2].w, 1.0);
    vec4 scales = rows[0] * rows[0] + rows[1] * rows[1] + rows[2] * rows[2];
    float radius = sqrt(max(scales.x, max(scales.y, scales.z)));
    float nearest = dot(planes[0], center);
    for (int i = 1; i < 6; i++) nearest = min(nearest, dot(planes[i], center));
    if (nearest < -radius) return;

    uint instance = objects[object].x, mesh = objects[object].y;
    visible[draws[mesh].first_instance + atomicAdd(draws[mesh].instance_count, 1)] = instance;
}
