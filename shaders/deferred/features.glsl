// The built-in features. Each starts from a depth target that holds only the chosen objects.

vec4 tint(float coverage) {
    return vec4(settings._Color.rgb, 1.0) * settings._Color.a * coverage;
}

// Only the chosen objects' nearest surface counts, so none of them can hide itself. Both depths become points, so
// that the bias is a length.
void highlight() {
    float chosen = fetch(_DeferredSource).r, scene = fetch(_CameraDepth).r;
    vec3 in_view = scoria_view_from_depth(uv, chosen) - scoria_view_from_depth(uv, scene);
    vec3 gap = mat3(scoria_view.inverse_view) * in_view;
    color = tint(chosen > 0.0 && scene > chosen && length(gap) > settings._Bias ? 1.0 : 0.0);
}

// The outline is the rim of a Gaussian blur that is steep enough to end at about one distance from any object, however
// thin. Its values then span thirty orders of magnitude, so the targets hold minus their logarithms.
vec4 as_logarithm(float share) {
    return vec4(-log(max(share, 1e-37)));
}

// The share of each small texel that the objects cover.
void outline_mask() {
    int side = int(1.0 / settings._SourceScale + 0.5);
    float sum = 0.0;
    for (int tap = 0; tap < side * side; tap++) {
        vec2 centre = uv * _CameraSize.xy + vec2(tap % side, tap / side) + 0.5 - 0.5 * float(side);
        sum += float(texelFetch(_DeferredSource, ivec2(clamp(centre, vec2(0.0), _CameraSize.xy - 1.0)), 0).r > 0.0);
    }
    color = as_logarithm(sum / float(side * side));
}

// In small texels. With this spread, the blur falls about sevenfold for each of them at the line's rim.
float outline_spread() {
    return sqrt(max(settings._Radius, 1.0));
}

void outline_blur() {
    vec2 sum = vec2(0.0), last = scoria_scaled_size(vec2(settings._SourceScale), _CameraSize) - 1.0;
    float reach = ceil(settings._Radius) + 2.0;
    for (float step = -reach; step <= reach; step++) {
        ivec2 texel = ivec2(clamp(gl_FragCoord.xy + step * settings._Axis, vec2(0.0), last));
        float spreads = step / outline_spread();
        sum += exp(-spreads * spreads) * vec2(exp(-texelFetch(_DeferredSource, texel, 0).r), 1.0);
    }
    color = as_logarithm(sum.x / sum.y);
}

// The line ends where the blur of a straight edge is after the radius. That is half of erfc, in a close bound.
void outline() {
    float spreads = settings._Radius / outline_spread(), slope = spreads + sqrt(spreads * spreads + 4.0 / SCORIA_PI);
    float rim = spreads * spreads + log(sqrt(SCORIA_PI) * slope);
    float blurred = sample_scaled(_DeferredSource, settings._SourceScale, vec2(0.0)).r;
    float pixels_inside = (rim - blurred) * outline_spread() / (slope * settings._SourceScale);
    color = tint(fetch(_DeferredSecondSource).r > 0.0 ? 0.0 : clamp(pixels_inside + 0.5, 0.0, 1.0));
}
