#version 450
// The standard shader, for glTF's metallic-roughness model. standard.toml describes its passes.
#include "scoria.glsl"
#include "scoria_cutout.glsl"
#include "scoria_gbuffer.glsl"
#include "scoria_skin.glsl"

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

#define material scoria_material(instance)
#define RELATIVE_EYE (scoria_view.position.xyz - scoria_view.origin.xyz)

#if defined(SCORIA_PASS_ForwardOpaque) || defined(SCORIA_PASS_ForwardTransparent)
#define IS_FORWARD
#endif
#if defined(SCORIA_PASS_GBuffer) || defined(IS_FORWARD)
#define READS_SURFACE
#endif

// Without cut-out a depth pass reads positions alone and no material, so one draw spans every page and texture.
#if defined(READS_SURFACE) || defined(_ALPHATEST_ON)
#define READS_BASE_COLOR
SCORIA_VARYING(0) flat uint instance;
SCORIA_VARYING(1) vec4 color;
SCORIA_VARYING(2) vec2 base_uv;
#endif

#ifdef READS_SURFACE
SCORIA_VARYING(3) vec3 normal; // Zero asks for the face's own.
SCORIA_VARYING(4) vec4 tangent;
SCORIA_VARYING(5) vec4 normal_and_roughness_uv;
SCORIA_VARYING(6) vec4 occlusion_and_emission_uv;
SCORIA_VARYING(7) vec3 from_eye;
#endif

#ifdef SCORIA_VERTEX

SCORIA_POSITION in vec3 vertex_position;

#ifdef READS_BASE_COLOR
SCORIA_COLOR in vec4 vertex_color;
SCORIA_UV0 in vec2 uv0;
SCORIA_UV1 in vec2 uv1;

// Every pass must cut out the same pixels.
invariant color, base_uv;
#endif

#ifdef READS_SURFACE
SCORIA_NORMAL in vec3 vertex_normal;
SCORIA_TANGENT in vec4 vertex_tangent;
#endif

// Scales, rotates, then offsets, as KHR_texture_transform does.
vec2 transform_uv(vec2 uv, vec4 st, float rotation) {
    float s = sin(rotation), c = cos(rotation);
    return mat2(c, -s, s, c) * (uv * st.xy) + st.zw;
}

#define MAP_UV(map) transform_uv(material.map##_UVSet == 0 ? uv0 : uv1, material.map##_ST, material.map##_Rotation)

void vertex() {
    vec3 position = vertex_position;
#ifdef READS_SURFACE
    vec3 posed_normal = vertex_normal;
    vec4 posed_tangent = vertex_tangent;
    scoria_skin(position, posed_normal, posed_tangent);
#else
    scoria_skin(position);
#endif
    gl_Position = scoria_object_to_clip(position);
#ifdef READS_BASE_COLOR
    instance = scoria_instance;
    color = vertex_color;
    base_uv = MAP_UV(_BaseMap);
#endif
#ifdef READS_SURFACE
#ifdef _FLAT_NORMALS_ON
    normal = vec3(0.0);
#else
    normal = scoria_normal_to_world(posed_normal);
#endif
    tangent = scoria_tangent_to_world(posed_tangent);
    normal_and_roughness_uv = vec4(MAP_UV(_NormalMap), MAP_UV(_MetallicRoughnessMap));
    occlusion_and_emission_uv = vec4(MAP_UV(_OcclusionMap), MAP_UV(_EmissionMap));
    from_eye = scoria_object_to_relative(position) - RELATIVE_EYE;
#endif
}

#else

vec4 base_color() {
#ifdef _ALPHATEST_ON
    vec4 texel = scoria_cutout_sample(_BaseMap, base_uv);
#else
    vec4 texel = texture(_BaseMap, base_uv);
#endif
    precise vec4 base = material._BaseColor * texel * color;
    return base;
}

void cut_out(vec4 base) {
    if (base.a < material._Cutoff) {
        discard;
    }
}

void depth_fragment() {
    cut_out(base_color());
}

#ifdef READS_SURFACE
// The normal of the triangle's front, as it is posed. Skinning bends a vertex's normal away from that.
vec3 face_normal(vec3 step_x, vec3 step_y) {
    vec3 to_eye = scoria_direction_to_eye(RELATIVE_EYE + from_eye);
    vec3 across = cross(scoria_direction(step_x), scoria_direction(step_y));
    // Lines and points have no face, so they look at the eye.
    across = dot(across, across) < 1e-8 ? to_eye : across;
    // The steps do not tell the side: one reverses where the next pixel lies past the face's horizon.
    return scoria_direction((dot(across, to_eye) >= 0.0) == gl_FrontFacing ? across : -across);
}

// A pipeline for meshes with tangents has none of the code that derives them.
layout(constant_id = 47301) const bool mesh_lacks_tangents = false;

// The tangent that MikkTSpace would give: along +U, with a sign that points the bitangent up the map, along -V. Each
// matrix holds the steps to the next pixel in X and in Y. UVs that span no area give `fallback`.
vec4 tangent_from_uvs(vec3 n, mat2x3 position_steps, vec2 uv, mat2 uv_steps, vec4 fallback) {
    // Rounding makes even a constant UV step a little.
    float area = determinant(uv_steps), noise = 1e-7 * length(uv) * (length(uv_steps[0]) + length(uv_steps[1]));
    vec3 along_u = position_steps * vec2(uv_steps[1].y, -uv_steps[0].y) * sign(area);
    vec3 along_v = position_steps * vec2(-uv_steps[1].x, uv_steps[0].x) * sign(area);
    vec3 t = scoria_direction(along_u - n * dot(n, along_u));
    return abs(area) > noise ? vec4(t, dot(cross(n, t), along_v) > 0.0 ? -1.0 : 1.0) : fallback;
}

// Two-channel formats such as BC5 read blue as 0, which no real map has; Z is then rebuilt. A back face shows the
// reversed normal.
vec3 shading_normal() {
    vec2 uv = normal_and_roughness_uv.xy;
    vec3 texel = texture(_NormalMap, uv).rgb * 2.0 - 1.0;
    float z = texel.z > -1.0 ? texel.z : sqrt(max(1.0 - dot(texel.xy, texel.xy), 1e-8));
    vec2 xy = texel.xy * material._NormalScale;
    vec3 n = scoria_direction(normal);
    vec4 t = vec4(scoria_direction(tangent.xyz), tangent.w);
    vec3 step_x = dFdx(from_eye), step_y = dFdy(from_eye);
    if (n == vec3(0.0)) {
        n = face_normal(step_x, step_y);
        t.xyz = scoria_direction(t.xyz - n * dot(n, t.xyz));
    }
    if (mesh_lacks_tangents) {
        mat2 uv_steps = mat2(dFdx(uv), dFdy(uv));
        // The flat normal of a material without a map needs no tangent.
        if (dot(xy, xy) > 1e-8) {
            t = tangent_from_uvs(n, mat2x3(step_x, step_y), uv, uv_steps, t);
        }
    }
    vec3 mapped = xy.x * t.xyz + xy.y * scoria_direction(cross(n, t.xyz)) * (t.w < 0.0 ? -1.0 : 1.0) + z * n;
    return gl_FrontFacing ? mapped : -mapped;
}

ScoriaSurface read_surface(vec4 base) {
    vec2 roughness_and_metallic = texture(_MetallicRoughnessMap, normal_and_roughness_uv.zw).gb;

    ScoriaSurface surface;
    surface.albedo = base.rgb;
    surface.normal = shading_normal();
    surface.shading_model = uint(material._ShadingModel);
    surface.roughness = material._Roughness * roughness_and_metallic.x;
    surface.metallic = material._Metallic * roughness_and_metallic.y;
    surface.occlusion = mix(1.0, texture(_OcclusionMap, occlusion_and_emission_uv.xy).r, material._OcclusionStrength);
    surface.unlit = material._Unlit != 0;
    surface.emission = material._EmissionColor * texture(_EmissionMap, occlusion_and_emission_uv.zw).rgb;
    return surface;
}
#endif

#ifdef SCORIA_PASS_GBuffer
layout(location = 0) out vec4 target0;
layout(location = 1) out vec4 target1;
layout(location = 2) out vec4 target2;
layout(location = 3) out vec4 target3;

void gbuffer_fragment() {
    vec4 base = base_color();
    scoria_pack_gbuffer(read_surface(base), target0, target1, target2, target3);
#ifdef _ALPHATEST_ON
    // Last, because the texture reads above need their neighbours for derivatives.
    cut_out(base);
#endif
}
#endif

#ifdef IS_FORWARD
#include "scoria_lighting.glsl"

layout(location = 0) out vec4 lit;

void forward_fragment() {
    vec4 base = base_color();
    ScoriaSurface surface = read_surface(base);
    surface.normal = scoria_direction(surface.normal);
    surface.shading_model &= 3u;
    lit = vec4(scoria_shade_relative(surface, RELATIVE_EYE + from_eye) + surface.emission, 1.0);
#ifdef SCORIA_PASS_ForwardTransparent
    lit *= clamp(base.a, 0.0, 1.0);
#endif
#ifdef _ALPHATEST_ON
    cut_out(base);
#endif
}
#endif

#endif
