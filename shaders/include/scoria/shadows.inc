// The sun's shadows, in GLSL and in HLSL. Include scoria_lighting.glsl or .hlsl, not this file.
//
// Percentage-closer filtering needs a bias of a few texels, which lets the sun through thin walls. So a second test
// finds contact shadows: it rebuilds the caster's surface from the four nearest texels, and needs hardly any bias.
// Casters are drawn with no bias, so that this surface is the true one.

// The share of a cascade's side over which it blends into the next, and over which shadows fade out where none follows.
#define SCORIA_CASCADE_BLEND 0.1
#define SCORIA_SHADOW_FADE 0.02

// The depths of the four texels round a corner, row by row.
float4 scoria_depths_round(float2 corner, float2 atlas_size) {
    return scoria_gather_shadow(corner / atlas_size).wzxy;
}

// The least steep of these slopes where all lean one way, and else 0: the minmod limiter. It passes over silhouettes.
float scoria_common_slope(float4 slopes) {
    float2 least = min(slopes.xy, slopes.zw), most = max(slopes.xy, slopes.zw);
    return max(max(min(least.x, least.y), -max(most.x, most.y)), 0.0);
}

// The shadow in one cascade, from 0 to 1, at a position in the atlas's texels. `depth_scale` takes depth to texels, and
// `normal_slope` is how many the surface gains over a diagonal step, going by its normal.
float scoria_cascade_shadow(float2 texel, float depth, float depth_scale, float normal_slope, float2 atlas_size) {
    // How far the nearest texels, and those diagonally next to them, lie before the point.
    float2 corner = floor(texel + 0.5), between = texel + 0.5 - corner;
    float4 inner = (scoria_depths_round(corner, atlas_size) - depth) * depth_scale;
    float4 outer = (scoria_depths_round(corner + 2.0 * step(0.5, between) - 1.0, atlas_size) - depth) * depth_scale;
    float4 across = float4(inner.yw - inner.xz, outer.yw - outer.xz);
    float4 down = float4(inner.zw - inner.xy, outer.zw - outer.xy);

    // A normal map hides the surface's true slope, which the shadow map shows.
    float slope = max(normal_slope, scoria_common_slope(across) + scoria_common_slope(down));
    float bias = slope * (1.0 + 0.5 * scoria_shadow_softness) + 1.5 + scoria_shadow_depth_bias;
    float gaps = ceil(scoria_shadow_softness), spacing = scoria_shadow_softness / max(gaps, 1.0), lit = 0.0;
    for (float y = 0.0; y <= gaps; y++) {
        for (float x = 0.0; x <= gaps; x++) {
            float2 tap = texel + (float2(x, y) - 0.5 * gaps) * spacing;
            lit += scoria_sample_shadow(tap / atlas_size, min(depth + bias / depth_scale, 1.0));
        }
    }
    lit /= (gaps + 1.0) * (gaps + 1.0);

    // How far the point is behind the rebuilt surface: along the light, and at right angles to that surface.
    float2 row_weights = float2(1.0 - between.y, between.y), column_weights = float2(1.0 - between.x, between.x);
    float behind = dot(float2(dot(inner.xy, column_weights), dot(inner.zw, column_weights)), row_weights);
    float thickness = behind / length(float3(dot(across.xy, row_weights), dot(down.xy, column_weights), 1.0));
    // For a caster well past the filter's bias, the filter is right by itself and keeps its soft edge. The least gap
    // counts, unless that texel may show the point's own surface.
    float2 least = min(inner.xy, inner.zw), most = max(inner.xy, inner.zw);
    float past_bias = (min(least.x, least.y) > slope + 0.5 ? min(least.x, least.y) : max(most.x, most.y)) - bias;
    float contact = clamp(4.0 * (thickness - scoria_shadow_depth_bias) + 1.0, 0.0, 1.0)
                    * clamp(2.0 - past_bias / 8.0, 0.0, 1.0);
    return 1.0 - lit * (1.0 - contact);
}

// The shadow at a position from the camera, from 0 to 1. The first cascade that holds it blends into the later ones.
float scoria_sun_shadow(float3 from_camera, float3 normal) {
    float3 lift = scoria_shadow_normal_bias * length(cross(normal, scoria_to_sun)) * normal;
    float sum = 0.0, weight = 0.0, fade = 0.0;
    for (uint cascade = 0u; cascade < scoria_cascade_count && weight < 1.0; cascade++) {
        // A texel's side in the world, the texels in a depth of 1, and the cascade's width and height.
        float4 sizes = scoria_shadow_row(cascade, 3u);
        float4 lifted = float4(from_camera + sizes.x * lift, 1.0);
        float4 to_u = scoria_shadow_row(cascade, 0u), to_v = scoria_shadow_row(cascade, 1u);
        float2 uv = float2(dot(to_u, lifted), dot(to_v, lifted));
        float depth = dot(scoria_shadow_row(cascade, 2u), lifted);
        // No tap may reach the next cascade in the atlas.
        float2 margins = 0.5 - abs(uv - 0.5) - (2.5 + 0.5 * scoria_shadow_softness) / sizes.zw;
        float inside = min(min(margins.x, margins.y), depth * sizes.y / sizes.z);
        if (inside > 0.0) {
            float4 tile = scoria_shadow_tile(cascade);
            float2 atlas_size = round(sizes.zw / tile.zw), texel = tile.xy * atlas_size + uv * sizes.zw;
            float2 lean = abs(float2(dot(to_u.xyz, normal), dot(to_v.xyz, normal))) * sizes.zw * sizes.x;
            float slope = (lean.x + lean.y) / max(abs(dot(normal, scoria_to_sun)), 0.1);
            float share = (1.0 - weight) * min(inside / SCORIA_CASCADE_BLEND, 1.0);
            sum += share * scoria_cascade_shadow(texel, min(depth, 1.0), sizes.y, slope, atlas_size);
            weight = inside < SCORIA_CASCADE_BLEND ? weight + share : 1.0;
            fade = max(fade, min(inside / SCORIA_SHADOW_FADE, 1.0));
        }
    }
    return weight > 0.0 ? min(fade * sum / weight, 1.0) : 0.0;
}
