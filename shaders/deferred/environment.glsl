// The sky: drawing it, and the two halves of the integral that lights surfaces with it.

const uint SAMPLES = 256u;

// One of an even spread of microfacet normals about +Z, each as likely as the GGX distribution makes it.
vec3 microfacet(uint number, float width) {
    float turn = 2.0 * SCORIA_PI * float(bitfieldReverse(number)) / 4294967296.0;
    float share = (float(number) + 0.5) / float(SAMPLES);
    float height = (1.0 - share) / (1.0 + (width * width - 1.0) * share);
    return vec3(sqrt(max(1.0 - height, 0.0)) * vec2(cos(turn), sin(turn)), sqrt(height));
}

// What a surface reflects of a white sky, by the eye's cosine and the roughness: a factor for its reflectance head on,
// and a term to add.
void reflectance() {
    vec3 to_eye = vec3(sqrt(1.0 - uv.x * uv.x), 0.0, uv.x);
    // The last row is read for every roughness from its centre to 1, and 1 is by far the commonest.
    float roughness = uv.y + dFdy(uv.y) > 1.0 ? 1.0 : uv.y, width = roughness * roughness, square = width * width;
    vec2 sum = vec2(0.0);
    for (uint number = 0u; number < SAMPLES; number++) {
        vec3 halfway = microfacet(number, width);
        float cosine = max(dot(to_eye, halfway), 0.0), light = max(reflect(-to_eye, halfway).z, 0.0);
        float weight = 2.0 * light * cosine / (halfway.z * scoria_masking(square, to_eye.z, light));
        sum += weight * vec2(1.0 - scoria_grazing(cosine), scoria_grazing(cosine));
    }
    color = vec4(sum / float(SAMPLES), 0.0, 1.0);
}

// The nearest texel of the host's sky, clamped from 0 to `most`. An overflowed one counts as the greatest half float,
// and a NaN as black.
vec3 finite_texel(vec3 direction, float most) {
    uvec3 bits = floatBitsToUint(textureLod(_DeferredSkyTexels, direction, 0.0).rgb);
    bits = mix(bits, uvec3(floatBitsToUint(65504.0)), equal(bits, uvec3(INFINITY_BITS)));
    return clamp_by_bits(uintBitsToFloat(bits), most);
}

// A linear filter may make a NaN of an infinity, so next to either the nearest texel is read.
vec3 finite_sky(vec3 direction, float most) {
    vec3 filtered = texture(_DeferredSky, direction).rgb;
    bool is_finite = all(lessThan(floatBitsToUint(filtered) & 0x7FFFFFFFu, uvec3(INFINITY_BITS)));
    return is_finite ? clamp_by_bits(filtered, most) : finite_texel(direction, most);
}

vec3 face_point(vec2 at) {
    return cube_point(uint(settings._Face), at);
}

// Resizes a cube, which may have no mips, with a box filter that weighs texels by the area that it covers. The box is a
// whole number of pixels wide, so every texel keeps its power, and a small, bright sun does too.
void gather_sky() {
    float side = float(textureSize(_DeferredSkyTexels, 0).x), pixel = side / exp2(round(-log2(dFdx(uv.x))));
    float width = pixel * max(round(1.0 / pixel), 1.0);
    vec2 start = gl_FragCoord.xy * pixel - 0.5 * width, end = start + width;
    vec3 sum = vec3(0.0);
    for (float y = floor(start.y); y < end.y; y++) {
        for (float x = floor(start.x); x < end.x; x++) {
            vec2 covered = (min(vec2(x, y) + 1.0, end) - max(vec2(x, y), start)) / width;
            sum += covered.x * covered.y * finite_texel(face_point((vec2(x, y) + 0.5) / side), settings._Greatest);
        }
    }
    color = vec4(sum, 1.0);
}

// A lobe that is narrower than the sky's cells. A binomial blur of the mip of half this size stands for it.
void blur_sky() {
    float mip = sky_mip_with(settings._SourceSide);
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < 16; tap++) {
        vec2 offset = vec2(tap % 4, tap / 4) - 1.5, weight = (4.0 - 2.0 * abs(offset)) / 8.0;
        sum += weight.x * weight.y * textureLod(_DeferredSky, face_point(uv + offset / settings._SourceSide), mip).rgb;
    }
    color = vec4(sum, 1.0);
}

// A cell's light and solid angle, times the GGX distribution and the cosine, for an eye on the normal.
vec4 weigh_cell(uint index, vec3 normal, float square) {
    float cosine = clamp(dot(sky_cells[index].direction.xyz, normal), 0.0, 1.0);
    float spread = (1.0 - cosine) + (1.0 + cosine) * square;
    return sky_cells[index].light_and_solid_angle * (cosine * square / (spread * spread));
}

// Convolves the whole sky with a lobe. Within 30° of its axis, where it is steep, it takes the fine cells.
void filter_sky() {
    vec3 normal = normalize(face_point(uv));
    float width = settings._Roughness * settings._Roughness;
    vec4 sum = vec4(0.0);
    for (uint first = 0u; first < COARSE_CELLS * (1u + FINE_CELLS); first += 1u + FINE_CELLS) {
        if (dot(sky_cells[first].direction.xyz, normal) < 0.866) {
            sum += weigh_cell(first, normal, width * width);
            continue;
        }
        for (uint fine = 1u; fine <= FINE_CELLS; fine++) {
            sum += weigh_cell(first + fine, normal, width * width);
        }
    }
    color = sum / sum.a;
}

void skybox() {
    // From the eye to a point of this pixel, neither divided by its w: either may be infinitely far.
    vec4 eye = scoria_view.clip_to_relative[2];
    vec4 point = scoria_view.clip_to_relative * scoria_uv_to_clip(uv);
    vec3 direction = scoria_direction(point.xyz * eye.w - eye.xyz * point.w);
    color = settings._Color * vec4(finite_sky(direction, 1e30), 1.0);
    color.rgb = min(color.rgb, scoria_brightest);
}
