// The alpha test of a cut-out, for fragment shaders in GLSL. In the other stages this declares nothing.
#include "scoria.glsl"

#if !defined(SCORIA_VERTEX_GLSL) && !defined(SCORIA_COMPUTE) && !defined(SCORIA_CUTOUT_GLSL)
#define SCORIA_CUTOUT_GLSL

#define SCORIA_CUTOUT_MAP sampler2D map
#define SCORIA_CUTOUT_ARGUMENTS map
#define scoria_cutout_ddx dFdxFine
#define scoria_cutout_ddy dFdyFine
#define scoria_cutout_size(map) vec2(textureSize(map, 0))
#define scoria_cutout_first_mip(uv) textureLod(map, uv, 0.0)
#define scoria_cutout_biased(uv, bias) texture(map, uv, bias)

#include "scoria/cutout.inc"

#endif
