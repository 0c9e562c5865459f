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
    float width = uv.y * uv.y, square = width * width;
    vec2 sum = vec2(0.0);
    for (uint number = 0u; number < SAMPLES; number++) {
        vec3 halfway = microfacet(number, width);
        float cosine = max(dot(to_eye, halfway), 0.0), light = max(reflect(-to_eye, halfway).z, 0.0);
        float weight = 2.0 * light * cosine / (halfway.z * scoria_masking(square, to_eye.z, light));
        sum += weight * vec2(1.0 - scoria_grazing(cosine), scoria_grazing(cosine));
    }
    color = vec4(sum / float(SAMPLES), 0.0, 1.0);
}

vec3 face_direction(vec2 at) {
    vec2 p = at * 2.0 - 1.0;
    vec3 faces[6] = {
        vec3(1.0, -p.y, -p.x), vec3(-1.0, -p.y, p.x), vec3(p.x, 1.0, p.y),
        vec3(p.x, -1.0, -p.y), vec3(p.x, -p.y, 1.0), vec3(-p.x, -p.y, -1.0)
    };
    return normalize(faces[settings._Face]);
}

// Shrinks the host's cube, which may have no mips, without skipping a small, bright sun.
void gather_sky() {
    vec2 pixel = vec2(dFdx(uv.x), dFdy(uv.y));
    int taps = clamp(int(ceil(float(textureSize(_DeferredSky, 0).x) * pixel.x / 2.0)), 1, 16);
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < taps * taps; tap++) {
        vec2 offset = (vec2(tap % taps, tap / taps) + 0.5) / float(taps) - 0.5;
        sum += textureLod(_DeferredSky, face_direction(uv + offset * pixel), 0.0).rgb;
    }
    color = vec4(tame(sum / float(taps * taps)), 1.0);
}

// Each sample reads the mip whose texels are as large as the part of the sky that it stands for.
void filter_sky() {
    vec3 normal = face_direction(uv);
    vec3 side = normalize(cross(abs(normal.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0), normal));
    mat3 frame = mat3(side, cross(normal, side), normal);
    float width = settings._Roughness * settings._Roughness, size = float(textureSize(_DeferredSky, 0).x);
    vec4 sum = vec4(0.0);
    for (uint number = 0u; number < SAMPLES; number++) {
        vec3 halfway = microfacet(number, width), to_light = reflect(vec3(0.0, 0.0, -1.0), halfway);
        float spread = halfway.z * halfway.z * (width * width - 1.0) + 1.0;
        float texels = 6.0 * size * size * spread * spread / (width * width * float(SAMPLES));
        sum += max(to_light.z, 0.0) * vec4(textureLod(_DeferredSky, frame * to_light, 0.5 * log2(texels)).rgb, 1.0);
    }
    color = sum / sum.a;
}

void skybox() {
    // From the eye to a point of this pixel, neither divided by its w: either may be infinitely far.
    vec4 eye = scoria_view.inverse_view_projection[2];
    vec4 point = scoria_view.inverse_view_projection * scoria_uv_to_clip(uv);
    vec3 direction = scoria_direction(point.xyz * eye.w - eye.xyz * point.w);
    color = settings._Color * vec4(tame(texture(_DeferredSky, direction).rgb), 1.0);
    color.rgb = min(color.rgb, scoria_brightest);
}
