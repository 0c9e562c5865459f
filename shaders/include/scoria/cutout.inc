// The alpha test of a cut-out, in GLSL and in HLSL. Include scoria_cutout.glsl or scoria_cutout.hlsl, not this file.
//
// Filtered alpha tends to its mean, so a test of it thins sparse leaves and closes small holes. A test of one texel of
// the first mip, drawn evenly from those that the pixel covers, passes as often as the texels do, whatever the cutoff.
// This is stochastic texture filtering (Pharr et al., 2024), with the noise tied to the surface as in hashed alpha
// testing (Wyman and McGuire, 2017). The choice depends only on the UV, so every pass makes the same one.

// Four numbers from 0 to 1. Those of neighbouring keys are spread evenly, since the factors are the square roots of
// primes, as fractions of 2^32.
float4 scoria_cutout_noise(uint2 key) {
    uint4 sum = key.x * uint4(0x6A09E667u, 0x3C6EF372u, 0xBB67AE85u, 0x5BE0CD19u)
                + key.y * uint4(0x510E527Fu, 0x9B05688Cu, 0x1F83D9ABu, 0xA54FF53Au);
    return float4(sum >> 16u) / 65536.0;
}

// Moves a UV to a random point under its pixel. The texture is divided into cells of about a pixel, and the point
// keeps its place in a cell, so that it does not slide from texel to texel with every small movement.
float2 scoria_cutout_scatter(float2 uv, float2 footprint) {
    float2 cells = exp2(round(0.25 - log2(footprint)));
    // A far card has few cells. With finer keys, its copies do not all test the same few texels.
    float4 random = scoria_cutout_noise(uint2(abs(uv) * max(cells, float2(64.0, 64.0))));
    // A random cell under the pixel, or else some would never be tested. It stays in the tile, as the map may clamp.
    float2 moved = uv + (random.zw - 0.5) * footprint;
    return floor(uv) + (floor((moved - floor(moved)) * cells) + random.xy) / cells;
}

// The texel whose alpha is tested against a cutoff. It takes derivatives.
float4 scoria_cutout_texel(SCORIA_CUTOUT_MAP, float2 uv) {
    float2 step_x = scoria_cutout_ddx(uv), step_y = scoria_cutout_ddy(uv), size = scoria_cutout_size(map);
    float2 footprint = clamp(sqrt(step_x * step_x + step_y * step_y), 1.0 / size, float2(1.0, 1.0));
    // 1 along an axis that is minified. The other keeps its UV, and so its smooth edges.
    float2 minified = step(float2(1.4, 1.4), footprint * size);
    // Pixels often lie right between two texels or cells, where rounding would choose.
    precise float2 nudged = uv + 0.01 * footprint;
    precise float2 centre_uv = uv + minified * ((floor(nudged * size) + 0.5) / size - uv);
    float4 centre = scoria_cutout_first_mip(centre_uv);

    // Scattering would fray the edge of a shape that is wider than a pixel, where the blurred alpha is steep.
    float blurred = scoria_cutout_biased(uv, 1.5).a;
    float slope = length(float2(scoria_cutout_ddx(blurred), scoria_cutout_ddy(blurred)));
    if (minified.x + minified.y == 0.0 || blurred <= 0.0 || blurred >= 1.0 || slope > 0.125) return centre;

    // Finer detail may repeat in step with the pixels, whose centres would then all hit it or all miss it.
    precise float2 texel = floor(scoria_cutout_scatter(nudged, footprint) * size);
    precise float2 scattered_uv = uv + minified * ((texel + 0.5) / size - uv);
    float4 scattered = scoria_cutout_first_mip(scattered_uv);
    // A gentle gradient keeps its clean contour too.
    return abs(scattered.a - centre.a) < 0.125 ? centre : scattered;
}

// A cut-out's colour, and the alpha to test against a cutoff. It takes derivatives.
float4 scoria_cutout_sample(SCORIA_CUTOUT_MAP, float2 uv) {
    float4 filtered = scoria_cutout_biased(uv, 0.0), tested = scoria_cutout_texel(SCORIA_CUTOUT_ARGUMENTS, uv);
    // A filtered alpha below the texel's shows that the colours of transparent texels, often black, were mixed in.
    float3 color = filtered.rgb + (tested.rgb - filtered.rgb) * smoothstep(0.05, 0.15, tested.a - filtered.a);
    return float4(color, tested.a);
}
