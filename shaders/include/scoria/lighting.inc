// The deferred pipeline's lighting, in GLSL and in HLSL. Include scoria_lighting.glsl or .hlsl, not this file.

#include "scoria/brdf.inc"
#include "scoria/lights.inc"
#include "scoria/shadows.inc"

// The mip of _Environment that is filtered for a roughness of 1, and so for diffuse light too. _SkyRadiance ends
// in the same mips, after `scoria_sharp_mips` larger ones.
#define SCORIA_ROUGHEST_MIP 4.0

// One of the lights, with the falloff and the cone of KHR_lights_punctual. A directional one has no range.
float3 scoria_light(uint light, ScoriaSurface s, float3 gain, float3 from_camera, float3 to_eye) {
    float3 to_light = -scoria_light_direction(light);
    float share = 1.0, range = scoria_light_range(light);
    if (range > 0.0) {
        float3 offset = scoria_light_position(light) - from_camera;
        float square = max(dot(offset, offset), 1e-12), reach = square / (range * range);
        float3 off_axis = offset / sqrt(square) - to_light;
        to_light = offset / sqrt(square);
        // Half the squared chord is 1 - cos, with the digits that the cosine of a narrow cone would lose.
        float2 cone = scoria_light_cone(light);
        float in_cone = clamp(max(cone.x + cone.y, 1.0) - 0.5 * dot(off_axis, off_axis) * cone.x, 0.0, 1.0);
        share = max(1.0 - reach * reach, 0.0) / square * in_cone * in_cone;
    }
    if (share <= 0.0) {
        return float3(0.0, 0.0, 0.0);
    }
    return scoria_reflect_with_gain(s, gain, to_eye, to_light) * scoria_light_color(light) * share;
}

uint scoria_first_bits(uint count) {
    return ~0u >> (32u - min(count, 32u));
}

// The lights of the point's cluster. A pass with a view of its own can see outside them all, and then takes every
// light.
float3 scoria_clustered_lights(ScoriaSurface s, float3 gain, float3 from_camera, float3 to_eye) {
    float4 place = float4(from_camera, 1.0);
    float w = dot(scoria_camera_row(3u), place);
    float2 clip = float2(dot(scoria_camera_row(0u), place), dot(scoria_camera_row(1u), place));
    bool is_inside = max(abs(clip.x), abs(clip.y)) < w * (1.0 + SCORIA_CLUSTER_MARGIN);
    float2 cell = clamp((clip / max(w, 1e-20) * 0.5 + 0.5) * float(SCORIA_CLUSTER_SIDE), 0.0, 15.5);
    float slice = min(scoria_slice_at(max(dot(scoria_slice_plane, place), 0.0)), float(SCORIA_CLUSTER_SLICES) - 0.5);
    uint cluster = (uint(slice) * SCORIA_CLUSTER_SIDE + uint(cell.y)) * SCORIA_CLUSTER_SIDE + uint(cell.x);

    uint count = scoria_light_count, words = scoria_words_for(count), groups = scoria_words_for(words);
    uint first = cluster * (groups + words);
    float3 sum = float3(0.0, 0.0, 0.0);
    for (uint group = 0u; group < groups; group++) {
        uint used = is_inside ? scoria_clusters[first + group] : scoria_first_bits(words - 32u * group);
        for (; used != 0u; used &= used - 1u) {
            uint word = 32u * group + scoria_lowest_bit(used);
            uint bits = is_inside ? scoria_clusters[first + groups + word] : scoria_first_bits(count - 32u * word);
            for (; bits != 0u; bits &= bits - 1u) {
                sum += scoria_light(32u * word + scoria_lowest_bit(bits), s, gain, from_camera, to_eye);
            }
        }
    }
    return sum;
}

// The mip of _SkyRadiance for a roughness. Below 0.25, each mip has half the GGX width of the next.
float scoria_sky_mip(float roughness) {
    float steps = roughness * SCORIA_ROUGHEST_MIP, width = steps * steps * exp2(scoria_sharp_mips);
    return steps >= 1.0 ? scoria_sharp_mips + steps : min(width, 1.0) + log2(max(width, 1.0));
}

// The environment's light. Its integral is split in two: the filtered radiance, and a table of the reflectance.
float3 scoria_ambient(ScoriaSurface s, float3 gain, float3 to_eye, float roughness, float2 table) {
    float3 glossy = scoria_sample_sky(reflect(-to_eye, s.normal), scoria_sky_mip(roughness));
    float3 diffuse = scoria_sample_sky(s.normal, scoria_sharp_mips + SCORIA_ROUGHEST_MIP);
    float fresnel = 0.04 * table.x + table.y;
    float3 dielectric = (1.0 - fresnel) * s.albedo * diffuse + fresnel * glossy;
    float3 metal = (s.albedo * table.x + table.y) * gain * glossy;
    return ((1.0 - s.metallic) * dielectric + s.metallic * metal) * scoria_ambient_color * s.occlusion;
}

// All the light that a surface at this relative position sends to the eye, but for its emission.
float3 scoria_shade_relative(ScoriaSurface s, float3 relative) {
    if (s.unlit) {
        return s.albedo;
    }
    float3 to_eye = scoria_direction_to_eye(relative);
    precise float3 between_origins = scoria_view.origin.xyz - scoria_lighting_origin;
    float3 from_camera = relative + between_origins;
    float gloss_roughness = s.shading_model == SCORIA_SHADING_EYE ? min(s.roughness, 0.15) : s.roughness;
    float2 table = scoria_sample_reflectance(float2(abs(dot(s.normal, to_eye)), gloss_roughness));
    float3 gain = scoria_multiple_scattering(s.albedo, table.x + table.y);
    float3 sun = scoria_reflect_with_gain(s, gain, to_eye, scoria_to_sun) * scoria_sun_color;
    if (dot(sun, sun) > 0.0) {
        sun *= 1.0 - scoria_sun_shadow(from_camera, s.normal);
    }
    float3 light = sun + scoria_ambient(s, gain, to_eye, gloss_roughness, table);
    light += scoria_clustered_lights(s, gain, from_camera, to_eye);
    // The camera's colour target must hold the result.
    return min(light, float3(scoria_brightest, scoria_brightest, scoria_brightest));
}

// The same, at a world position.
float3 scoria_shade(ScoriaSurface s, float3 position) {
    return scoria_shade_relative(s, position - scoria_view.origin.xyz);
}
