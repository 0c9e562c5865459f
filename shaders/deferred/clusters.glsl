// Finds the lights of each cluster. scoria/lights.inc has the layout.
//
// A cluster is where a column, a row and a slice meet. Lights are tested against those 64 slabs, and not against the
// 8,192 clusters, whose bits are then just the bits that their three slabs share.

SCORIA_RESOURCE(1000) readonly buffer _CameraLighting { vec4 scoria_lighting_rows[]; };
SCORIA_RESOURCE(1001) readonly buffer _Lights { vec4 scoria_light_rows[]; };
SCORIA_RESOURCE(1002) buffer _LightClusters { uint scoria_clusters[]; };
SCORIA_RESOURCE(4) buffer _DeferredSlabs { uint slab_bits[]; };

#include "scoria/lights.inc"

layout(local_size_x = 64) in;

const uint SIDE = SCORIA_CLUSTER_SIDE, SLICES = SCORIA_CLUSTER_SLICES;

bool reaches(vec4 plane, vec3 centre, float radius) {
    return dot(plane, vec4(centre, 1.0)) >= -radius * length(plane.xyz);
}

// The slabs are the columns, then the rows, then the slices.
bool touches(uint slab, vec3 centre, float radius) {
    if (slab < 2u * SIDE) {
        vec4 across = scoria_camera_row(slab / SIDE), w = scoria_camera_row(3u);
        float middle = (float(slab % SIDE) + 0.5) * 2.0 / float(SIDE) - 1.0;
        float reach = 1.0 / float(SIDE) + SCORIA_CLUSTER_MARGIN;
        return reaches(across - (middle - reach) * w, centre, radius)
            && reaches((middle + reach) * w - across, centre, radius);
    }
    float along = dot(scoria_slice_plane, vec4(centre, 1.0)), reach = radius * length(scoria_slice_plane.xyz);
    float nearest = min(scoria_slice_at(max(along - reach, 0.0)), float(SLICES) - 0.5);
    float slice = float(slab - 2u * SIDE);
    return nearest < slice + 1.001 && scoria_slice_at(max(along + reach, 0.0)) > slice - 0.001;
}

// A workgroup for each word of lights, with a thread for each slab.
void mark_slabs() {
    uint slab = gl_LocalInvocationIndex, first = 32u * gl_WorkGroupID.x, bits = 0u;
    for (uint light = first; light < min(first + 32u, scoria_light_count); light++) {
        float range = scoria_light_range(light);
        bits |= uint(range == 0.0 || touches(slab, scoria_light_position(light), range)) << (light - first);
    }
    slab_bits[gl_GlobalInvocationID.x] = bits;
}

// A thread for each cluster.
void fill_clusters() {
    uint cluster = gl_GlobalInvocationID.x, words = scoria_words_for(scoria_light_count);
    uint groups = scoria_words_for(words), first = cluster * (groups + words);
    uvec3 slabs = uvec3(cluster % SIDE, SIDE + cluster / SIDE % SIDE, 2u * SIDE + cluster / (SIDE * SIDE));
    for (uint group = 0u; group < groups; group++) {
        uint used = 0u;
        for (uint word = 32u * group; word < min(32u * group + 32u, words); word++) {
            uvec3 at = word * gl_WorkGroupSize.x + slabs;
            uint bits = slab_bits[at.x] & slab_bits[at.y] & slab_bits[at.z];
            if (bits != 0u) {
                scoria_clusters[first + groups + word] = bits;
                used |= 1u << word % 32u;
            }
        }
        scoria_clusters[first + group] = used;
    }
}
