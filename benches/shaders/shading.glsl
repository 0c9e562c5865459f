// The vertex and fragment arithmetic of every subject. It declares no resources, so that each API binds its own.
// `rows` is an object's row-major 3x4 matrix: rows[i] is row i, with the translation in w.
#ifndef BENCH_SHADING_GLSL
#define BENCH_SHADING_GLSL

vec4 bench_clip_position(mat4 view_projection, mat3x4 rows, vec3 position) {
    return view_projection * vec4(vec4(position, 1.0) * rows, 1.0);
}

// The cofactor matrix is the inverse transpose up to a scale, which the fragment stage normalises away.
vec3 bench_world_normal(mat3x4 rows, vec3 normal) {
    vec3 x = rows[0].xyz, y = rows[1].xyz, z = rows[2].xyz;
    return normal * mat3(cross(y, z), cross(z, x), cross(x, y));
}

// The meshes have no texture coordinates, so the normal stands in for them.
vec2 bench_uv(vec3 world_normal) {
    return normalize(world_normal).xy * 0.5 + 0.5;
}

// `color` and `surface` are the material's two values; the outputs are colour targets 0, 1 and 2.
void bench_gbuffer(vec4 color, vec4 surface, vec3 world_normal, out vec4 albedo, out vec4 normal, out vec4 material) {
    albedo = color;
    normal = vec4(normalize(world_normal) * 0.5 + 0.5, 1.0);
    material = surface;
}

#endif
