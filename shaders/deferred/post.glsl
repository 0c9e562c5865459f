// Exposure, bloom and tone mapping.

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

// Grades the source, or with neutral settings just scales it to the viewport.
void resolve() {
    vec4 source = sample_scaled(_DeferredSource, 1.0, vec2(0.0));
    vec3 light = tame(source.rgb * settings._Exposure);
    if (settings._BloomIntensity > 0.0) {
        light += settings._BloomIntensity * tent(_DeferredSecondSource, 0.5);
    }
    color = vec4(tone_map(light), clamp_by_bits(source.aaa, 1.0).x);
}
