// The alpha test of a cut-out, for fragment shaders in HLSL and Slang.
#ifndef SCORIA_CUTOUT_HLSL
#define SCORIA_CUTOUT_HLSL

#include "scoria.hlsl"

#define SCORIA_CUTOUT_MAP Texture2D map, SamplerState map_sampler
#define SCORIA_CUTOUT_ARGUMENTS map, map_sampler
#define scoria_cutout_ddx ddx_fine
#define scoria_cutout_ddy ddy_fine
#define scoria_cutout_first_mip(uv) map.SampleLevel(map_sampler, uv, 0.0)
#define scoria_cutout_biased(uv, bias) map.SampleBias(map_sampler, uv, bias)

float2 scoria_cutout_size(Texture2D map) {
    uint width, height;
    map.GetDimensions(width, height);
    return float2(width, height);
}

#include "scoria/cutout.inc"

#endif
