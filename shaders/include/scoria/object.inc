// The object's transform, for vertex shaders in GLSL and in HLSL. Include scoria.glsl or scoria.hlsl, not this file.
// An instance has the object's slot in its low 22 bits, and the material's slot in its page above them.

// The three rows of an object-to-world matrix.
struct ScoriaRows {
    float4 x;
    float4 y;
    float4 z;
};

ScoriaRows scoria_object_rows(uint instance) {
    uint first = (instance & 0x3FFFFFu) * 3u;
    ScoriaRows rows = {
        scoria_transform_rows[first], scoria_transform_rows[first + 1u], scoria_transform_rows[first + 2u]
    };
    return rows;
}

// The object-to-world matrix.
float4x4 scoria_object_matrix(uint instance) {
    ScoriaRows rows = scoria_object_rows(instance);
    return scoria_from_rows(rows.x, rows.y, rows.z, float4(0.0, 0.0, 0.0, 1.0));
}

float3 scoria_apply(ScoriaRows rows, float4 v) {
    return float3(dot(rows.x, v), dot(rows.y, v), dot(rows.z, v));
}

// The rows of the cofactor matrix, which is the inverse transpose times the determinant. Flattened objects have it too.
ScoriaRows scoria_cofactors(ScoriaRows rows) {
    ScoriaRows cofactors = {
        float4(cross(rows.y.xyz, rows.z.xyz), 0.0),
        float4(cross(rows.z.xyz, rows.x.xyz), 0.0),
        float4(cross(rows.x.xyz, rows.y.xyz), 0.0)
    };
    return cofactors;
}

float scoria_determinant(ScoriaRows rows) {
    return dot(rows.x.xyz, cross(rows.y.xyz, rows.z.xyz));
}

float3 scoria_object_to_world(uint instance, float3 position) {
    return scoria_apply(scoria_object_rows(instance), float4(position, 1.0));
}

// The view's origin comes off the translation first, while that is exact.
float3 scoria_object_to_relative(uint instance, float3 position) {
    ScoriaRows rows = scoria_object_rows(instance);
    precise float3 translation = float3(rows.x.w, rows.y.w, rows.z.w) - scoria_view.origin.xyz;
    rows.x.w = translation.x;
    rows.y.w = translation.y;
    rows.z.w = translation.z;
    return scoria_apply(rows, float4(position, 1.0));
}

// Not for a flattened object, which has no inverse.
float3 scoria_world_to_object(uint instance, float3 position) {
    ScoriaRows rows = scoria_object_rows(instance);
    ScoriaRows cofactors = scoria_cofactors(rows);
    float3 offset = position - float3(rows.x.w, rows.y.w, rows.z.w);
    return (offset.x * cofactors.x + offset.y * cofactors.y + offset.z * cofactors.z).xyz / scoria_determinant(rows);
}

// Passes that must agree in depth all take their position from here.
float4 scoria_object_to_clip(uint instance, float3 position) {
    return scoria_relative_to_clip(scoria_object_to_relative(instance, position));
}

// -1 where the object is mirrored, else 1.
float scoria_object_handedness(uint instance) {
    return scoria_determinant(scoria_object_rows(instance)) < 0.0 ? -1.0 : 1.0;
}

float3 scoria_normal_to_world(uint instance, float3 normal) {
    float3 scaled = scoria_apply(scoria_cofactors(scoria_object_rows(instance)), float4(normal, 0.0));
    return scoria_direction(scaled) * scoria_object_handedness(instance);
}

float4 scoria_tangent_to_world(uint instance, float4 tangent) {
    float3 scaled = scoria_apply(scoria_object_rows(instance), float4(tangent.xyz, 0.0));
    return float4(scoria_direction(scaled), tangent.w * scoria_object_handedness(instance));
}
