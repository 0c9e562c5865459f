// Exposure, bloom, tone mapping and dithering.

// Halves the source. The first step also exposes it, and keeps only what is above the threshold.
void bloom_down() {
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < 4; tap++) {
        vec2 offset = vec2(tap & 1, tap >> 1) * 2.0 - 1.0;
        vec3 light = tame(sample_scaled(_DeferredSource, settings._SourceScale, offset).rgb * settings._Exposure);
        float peak = max(light.r, max(light.g, light.b));
        sum += light * max(peak - settings._Threshold, 0.0) / max(peak, 1e-6);
    }
    color = vec4(min(sum / 4.0, 8e3), 0.0);
}

vec3 tent(sampler2D image, float scale) {
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < 4; tap++) {
        sum += sample_scaled(image, scale, vec2(tap & 1, tap >> 1) - 0.5).rgb;
    }
    return sum / 4.0;
}

// The weights are the source's and the target's. Blending multiplies the target by the alpha.
void bloom_up() {
    color = vec4(settings._Weights.x * tent(_DeferredSource, settings._SourceScale), settings._Weights.y);
}

// The Khronos PBR Neutral curve. It takes off the 4% that dielectrics reflect, keeps colours as they are up to a knee,
// and above that eases the brightest channel towards 1, whitening it a little.
vec3 neutral(vec3 light) {
    const float KNEE = 0.76, ROOM = 1.0 - KNEE;
    float toe = min(min(light.r, min(light.g, light.b)), 0.08);
    light -= toe * (1.0 - toe / 0.16);
    float peak = max(light.r, max(light.g, light.b)), excess = max(peak - KNEE, 0.0);
    float eased = min(peak, KNEE) + excess * ROOM / (excess + ROOM), lost = peak - eased;
    return mix(vec3(eased), light * eased / max(peak, 1e-9), 1.0 / (1.0 + 0.15 * lost));
}

// In the order of `ToneMapping`.
vec3 tone_map(vec3 light) {
    switch (settings._ToneMapping) {
    case 1: return neutral(light);
    case 2: return light / (1.0 + light);
    default: return light;
    }
}

// Ordered dithering with a 4×4 Bayer matrix. It gives the light of one of the target's two nearest levels, so the
// device's own rounding, which Vulkan leaves loose, adds no bias. A colour that is on a level stays flat.
vec3 dither(vec3 light) {
    uvec2 pixel = uvec2(gl_FragCoord.xy);
    uint mixed = pixel.x ^ pixel.y;
    uint rank = (mixed & 1u) << 3 | (pixel.y & 1u) << 2 | (mixed & 2u) | (pixel.y & 2u) >> 1;
    light = clamp(light, 0.0, 1.0);
    // The encoded value, and the light's derivative by it.
    vec3 encoded = light, slope = vec3(1.0);
    if (settings._IsSrgb != 0) {
        bvec3 is_linear = lessThan(light, vec3(0.0031308));
        vec3 curve = 1.055 * pow(max(light, 0.0031308), vec3(1.0 / 2.4));
        encoded = mix(curve - 0.055, 12.92 * light, is_linear);
        slope = mix(2.4 * light / curve, vec3(1.0 / 12.92), is_linear);
    }
    vec3 level = floor(encoded * settings._DitherSteps + (float(rank) + 0.5) / 16.0);
    return light + slope * (level / settings._DitherSteps - encoded);
}

// Grades the source, or with neutral settings just scales it to the viewport.
void resolve() {
    vec4 source = sample_scaled(_DeferredSource, 1.0, vec2(0.0));
    vec3 light = tame(source.rgb * settings._Exposure);
    if (settings._BloomIntensity > 0.0) {
        light += settings._BloomIntensity * tent(_DeferredSecondSource, 0.5);
    }
    light = tone_map(light);
    if (settings._DitherSteps > 0.0) {
        light = dither(light);
    }
    color = vec4(light, clamp_by_bits(source.aaa, 1.0).x);
}
