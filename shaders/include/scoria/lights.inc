// The deferred pipeline's lights, in GLSL and in HLSL. Include scoria_lighting.glsl or .hlsl, not this file.
//
// A camera's frustum is cut into clusters: columns and rows across the image, and slices along its depth. A cluster has
// a bit for each light, so none can overflow. Before those words comes a summary, with a bit for each that is not zero.

#define SCORIA_CLUSTER_SIDE 16u
#define SCORIA_CLUSTER_SLICES 32u
// How far past the image's edge its outermost clusters reach, in clip space.
#define SCORIA_CLUSTER_MARGIN 0.002

// What _CameraLighting holds, in rows of four floats. `CameraLighting` in src/deferred/lighting.rs writes them. Its
// planes and matrices take positions that are measured from `scoria_lighting_origin`, which is the camera's place.
#define scoria_to_sun scoria_lighting_rows[0].xyz
#define scoria_light_count uint(scoria_lighting_rows[0].w)
#define scoria_sun_color scoria_lighting_rows[1].rgb
#define scoria_cascade_count uint(scoria_lighting_rows[1].w)
#define scoria_ambient_color scoria_lighting_rows[2].rgb
#define scoria_slice_growth scoria_lighting_rows[2].w
#define scoria_shadow_tile(cascade) scoria_lighting_rows[12u + 5u * (cascade)]
#define scoria_brightest scoria_lighting_rows[28].x
#define scoria_sharp_mips scoria_lighting_rows[28].y
#define scoria_shadow_depth_bias scoria_lighting_rows[28].z
#define scoria_shadow_normal_bias scoria_lighting_rows[28].w
#define scoria_lighting_origin scoria_lighting_rows[29].xyz
#define scoria_shadow_softness scoria_lighting_rows[29].w
#define scoria_slice_plane scoria_lighting_rows[30]
#define scoria_camera_row(row) scoria_lighting_rows[31u + (row)]
#define scoria_shadow_row(cascade, row) scoria_lighting_rows[35u + 4u * (cascade) + (row)]

// _Lights holds three rows for each, which `Light::rows` writes.
#define scoria_light_position(light) (scoria_light_rows[3u * (light)].xyz - scoria_lighting_origin)
#define scoria_light_range(light) scoria_light_rows[3u * (light)].w
#define scoria_light_color(light) scoria_light_rows[3u * (light) + 1u].rgb
#define scoria_light_direction(light) scoria_light_rows[3u * (light) + 2u].xyz
#define scoria_light_cone(light) float2(scoria_light_rows[3u * (light) + 1u].w, scoria_light_rows[3u * (light) + 2u].w)

uint scoria_words_for(uint bits) {
    return (bits + 31u) / 32u;
}

// Slices grow with their distance. `along` goes from 0, before the nearest light, to 1, behind the farthest.
float scoria_slice_at(float along) {
    return log2(1.0 + scoria_slice_growth * along) / log2(1.0 + scoria_slice_growth) * float(SCORIA_CLUSTER_SLICES);
}
