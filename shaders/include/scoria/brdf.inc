// How a surface reflects light, in GLSL and in HLSL. Include scoria_lighting.glsl or .hlsl, not this file.
// All directions are unit vectors that point away from the surface.

#define SCORIA_PI 3.14159265
#define SCORIA_SHADING_STANDARD 0u
#define SCORIA_SHADING_SKIN 1u
#define SCORIA_SHADING_HAIR 2u
#define SCORIA_SHADING_EYE 3u

// Schlick's weight of the grazing reflectance.
float scoria_grazing(float cosine) {
    float rest = clamp(1.0 - cosine, 0.0, 1.0);
    return rest * rest * rest * rest * rest;
}

// Smith's height-correlated visibility is a half divided by this. `square` is the roughness to the fourth power.
float scoria_masking(float square, float eye, float light) {
    return light * sqrt(square + (1.0 - square) * eye * eye) + eye * sqrt(square + (1.0 - square) * light * light);
}

// The GGX distribution times that visibility. A point of light on a mirror would be infinitely bright, so roughness has
// a floor.
float scoria_specular(float roughness, float3 normal, float3 to_eye, float3 to_light, float3 halfway) {
    float width = max(roughness * roughness, 0.002), square = width * width;
    float facing = dot(normal, halfway), eye = abs(dot(normal, to_eye)), light = abs(dot(normal, to_light));
    // 1 - facing * facing would lose its digits just where the highlight is.
    float3 aside = cross(normal, halfway);
    float spread = facing * facing * square + dot(aside, aside);
    return square / max(2.0 * SCORIA_PI * spread * spread * scoria_masking(square, eye, light), 1e-16);
}

// glTF's metallic-roughness model, times the cosine. `diffuse` takes the cosine's place in the diffuse term. `gain`
// multiplies the metal's.
float3 scoria_metallic_roughness(
    ScoriaSurface s, float3 gain, float3 to_eye, float3 to_light, float3 halfway, float3 diffuse
) {
    float cosine = max(dot(s.normal, to_light), 0.0), grazing = scoria_grazing(dot(to_eye, halfway));
    float specular = scoria_specular(s.roughness, s.normal, to_eye, to_light, halfway) * cosine;
    float fresnel = 0.04 + 0.96 * grazing;
    float3 dielectric = (1.0 - fresnel) * s.albedo * diffuse / SCORIA_PI + fresnel * specular;
    return (1.0 - s.metallic) * dielectric + s.metallic * (s.albedo + (1.0 - s.albedo) * grazing) * gain * specular;
}

// GGX loses the light that bounces between microfacets more than once. This gain gives it back to a metal, tinted by
// one more bounce. `single` is the share of even light that a white metal reflects in one.
float3 scoria_multiple_scattering(float3 albedo, float single) {
    return 1.0 + albedo * (1.0 / max(single, 0.1) - 1.0);
}

// A cosine that reaches `wrap` past the terminator, and gives out as much light in all.
float3 scoria_wrapped(float cosine, float3 wrap) {
    return max(cosine + wrap, float3(0.0, 0.0, 0.0)) / ((1.0 + wrap) * (1.0 + wrap));
}

// A band of light across strands that hang along the world's Y axis. `tilt` shifts it along them.
float scoria_strand_highlight(float3 normal, float3 halfway, float tilt, float sharpness) {
    float3 strand = scoria_direction(float3(0.0, 1.0, 0.0) - normal * normal.y);
    float along = dot(scoria_direction(strand + normal * tilt), halfway);
    return pow(max(1.0 - along * along, 1e-6), sharpness);
}

// The light that leaves towards the eye, for each unit of illuminance from one direction.
float3 scoria_reflect_with_gain(ScoriaSurface s, float3 gain, float3 to_eye, float3 to_light) {
    float3 halfway = scoria_direction(to_eye + to_light);
    float cosine = dot(s.normal, to_light), lit = max(cosine, 0.0);
    if (s.shading_model == SCORIA_SHADING_HAIR) {
        // A white band from the cuticle, and a wider one that has been through the strand.
        float sharpness = 4.0 / max(s.roughness * s.roughness, 0.01);
        float3 bands = 0.1 * scoria_strand_highlight(s.normal, halfway, 0.1, 2.0 * sharpness)
            + 0.3 * s.albedo * scoria_strand_highlight(s.normal, halfway, -0.15, 0.5 * sharpness);
        return s.albedo / SCORIA_PI * scoria_wrapped(cosine, float3(0.5, 0.5, 0.5)) + bands * sqrt(lit);
    }
    float3 diffuse = float3(lit, lit, lit);
    float cornea = 0.0;
    if (s.shading_model == SCORIA_SHADING_SKIN) {
        // Red light travels farthest under the skin.
        diffuse = scoria_wrapped(cosine, float3(0.5, 0.2, 0.12)) * float3(1.5, 1.2, 1.12);
    } else if (s.shading_model == SCORIA_SHADING_EYE) {
        // The cornea glints whatever the roughness, and bends light onto the side that faces away from it.
        float fresnel = 0.04 + 0.96 * scoria_grazing(dot(to_eye, halfway));
        cornea = fresnel * scoria_specular(0.15, s.normal, to_eye, to_light, halfway) * lit;
        diffuse += 1.5 * lit * (1.0 - lit) * max(dot(s.normal, to_eye), 0.0);
    }
    return scoria_metallic_roughness(s, gain, to_eye, to_light, halfway, diffuse) + cornea;
}

// The same with a single bounce, as glTF gives it.
float3 scoria_reflect(ScoriaSurface s, float3 to_eye, float3 to_light) {
    return scoria_reflect_with_gain(s, float3(1.0, 1.0, 1.0), to_eye, to_light);
}
