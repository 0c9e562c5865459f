// The built-in features. Each starts from a depth target that holds only the chosen objects.

vec4 tint(float coverage) {
    return vec4(settings._Color.rgb, 1.0) * settings._Color.a * coverage;
}

// Only the chosen objects' nearest surface counts, so none of them can hide itself. Both depths become points, so
// that the bias is a length.
void highlight() {
    float chosen = fetch(_DeferredSource).r, scene = fetch(_CameraDepth).r;
    vec3 gap = mat3(scoria_view.inverse_view) * (scoria_view_from_depth(uv, chosen) - scoria_view_from_depth(uv, scene));
    color = tint(chosen > 0.0 && scene > chosen && length(gap) > settings._Bias ? 1.0 : 0.0);
}

// The share of each small texel that the objects cover.
void outline_mask() {
    int side = int(1.0 / settings._SourceScale);
    float sum = 0.0;
    for (int tap = 0; tap < side * side; tap++) {
        vec2 centre = uv * _CameraSize.xy + vec2(tap % side, tap / side) + 0.5 - 0.5 * float(side);
        sum += float(texelFetch(_DeferredSource, ivec2(clamp(centre, vec2(0.0), _CameraSize.xy - 1.0)), 0).r > 0.0);
    }
    color = vec4(sum / float(side * side));
}

// A tent along one axis.
void outline_blur() {
    vec2 sum = vec2(0.0);
    for (float step = -floor(settings._Radius); step <= settings._Radius; step++) {
        float covered = sample_scaled(_DeferredSource, settings._SourceScale, step * settings._Axis).r;
        sum += (1.0 - abs(step) / settings._Radius) * vec2(covered, 1.0);
    }
    color = vec4(sum.x / sum.y);
}

// Halfway along its radius from a straight edge, the tent has fallen to an eighth. The line ends there, with a soft rim.
void outline() {
    float blurred = sample_scaled(_DeferredSource, settings._SourceScale, vec2(0.0)).r;
    color = tint(fetch(_DeferredSecondSource).r > 0.0 ? 0.0 : smoothstep(0.06, 0.16, blurred));
}
