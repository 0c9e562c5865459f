// The standard shader's material, and what its passes must compute alike. It follows glTF's metallic-roughness model.
#include "scoria.glsl"

// Each map has a scale and offset (_ST), a rotation in radians, and a UV set, 0 or 1.
struct StandardMaterial {
    vec4 _BaseColor;
    vec3 _EmissionColor;
    float _Cutoff;
    vec4 _BaseMap_ST;
    vec4 _NormalMap_ST;
    vec4 _MetallicRoughnessMap_ST;
    vec4 _OcclusionMap_ST;
    vec4 _EmissionMap_ST;
    float _BaseMap_Rotation;
    float _NormalMap_Rotation;
    float _MetallicRoughnessMap_Rotation;
    float _OcclusionMap_Rotation;
    float _EmissionMap_Rotation;
    int _BaseMap_UVSet;
    int _NormalMap_UVSet;
    int _MetallicRoughnessMap_UVSet;
    int _OcclusionMap_UVSet;
    int _EmissionMap_UVSet;
    float _Metallic;
    float _Roughness;
    float _NormalScale;
    float _OcclusionStrength;
    int _ShadingModel;
    int _Unlit;
};

SCORIA_MATERIAL(StandardMaterial, 93);

SCORIA_RESOURCE(0) uniform sampler2D _BaseMap;
SCORIA_RESOURCE(1) uniform sampler2D _NormalMap;
SCORIA_RESOURCE(2) uniform sampler2D _MetallicRoughnessMap;
SCORIA_RESOURCE(3) uniform sampler2D _OcclusionMap;
SCORIA_RESOURCE(4) uniform sampler2D _EmissionMap;

// Scales, rotates, then offsets, as KHR_texture_transform does.
vec2 transform_uv(vec2 uv, vec4 st, float rotation) {
    float s = sin(rotation), c = cos(rotation);
    return mat2(c, -s, s, c) * (uv * st.xy) + st.zw;
}

// For vertex shaders that declare `uv0` and `uv1`.
#define MAP_UV(map) transform_uv(scoria_material(scoria_instance).map##_UVSet == 0 ? uv0 : uv1, \
    scoria_material(scoria_instance).map##_ST, scoria_material(scoria_instance).map##_Rotation)

vec4 base_color(uint instance, vec2 uv, vec4 vertex_color) {
    precise vec4 color = scoria_material(instance)._BaseColor * texture(_BaseMap, uv) * vertex_color;
    return color;
}

bool is_cut_out(uint instance, vec4 color) {
    return color.a < scoria_material(instance)._Cutoff;
}
