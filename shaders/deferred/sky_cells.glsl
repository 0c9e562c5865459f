// The sky as directional lights, which the rough mips sum exactly. Random samples would hit a small sun by chance.
//
// Each face has 8×8 coarse cells, and each of those is followed by its 4×4 fine cells. A cell's light comes from its
// centroid, weighted by brightness, so a sun keeps its direction in a cell of any size.

const uint COARSE_SIDE = 8u, COARSE_CELLS = 6u * COARSE_SIDE * COARSE_SIDE, FINE_CELLS = 16u;

struct SkyCell {
    vec4 light_and_solid_angle;
    vec4 direction;
};

SCORIA_RESOURCE(2) uniform samplerCube _DeferredSky;

// The point of the cube, from -1 to 1 on each axis, at a face's UV.
vec3 cube_point(uint face, vec2 at) {
    vec2 p = at * 2.0 - 1.0;
    vec3 faces[6] = {
        vec3(1.0, -p.y, -p.x), vec3(-1.0, -p.y, p.x), vec3(p.x, 1.0, p.y),
        vec3(p.x, -1.0, -p.y), vec3(p.x, -p.y, 1.0), vec3(-p.x, -p.y, -1.0)
    };
    return faces[face];
}

// The mip of _DeferredSky that has this side.
float sky_mip_with(float side) {
    return round(log2(float(textureSize(_DeferredSky, 0).x) / side));
}

#ifdef SCORIA_COMPUTE
SCORIA_RESOURCE(9) buffer _DeferredSkyCells { SkyCell sky_cells[]; };

void store_cell(uint index, vec4 light, vec3 moment) {
    sky_cells[index] = SkyCell(light, vec4(scoria_direction(moment), 0.0));
}

// A thread for each coarse cell. A fine cell has 4×4 texels.
void sum_sky_cells() {
    const float SIDE = float(16u * COARSE_SIDE);
    uint cell = gl_GlobalInvocationID.x, face = cell / (COARSE_SIDE * COARSE_SIDE), first = cell * (1u + FINE_CELLS);
    uvec2 corner = 16u * (uvec2(cell, cell / COARSE_SIDE) % COARSE_SIDE);
    float mip = sky_mip_with(SIDE);
    vec4 coarse_light = vec4(0.0);
    vec3 coarse_moment = vec3(0.0);
    for (uint fine = 0u; fine < FINE_CELLS; fine++) {
        vec4 light = vec4(0.0);
        vec3 moment = vec3(0.0);
        for (uint tap = 0u; tap < 16u; tap++) {
            uvec2 texel = corner + 4u * uvec2(fine % 4u, fine / 4u) + uvec2(tap % 4u, tap / 4u);
            vec3 point = cube_point(face, (vec2(texel) + 0.5) / SIDE);
            vec3 radiance = textureLod(_DeferredSky, point, mip).rgb;
            float solid_angle = 4.0 / (SIDE * SIDE * dot(point, point) * length(point));
            light += solid_angle * vec4(radiance, 1.0);
            // A black cell has its centroid in its middle.
            moment += solid_angle * max(radiance.r + radiance.g + radiance.b, 1e-20) * normalize(point);
        }
        store_cell(first + 1u + fine, light, moment);
        coarse_light += light;
        coarse_moment += moment;
    }
    store_cell(first, coarse_light, coarse_moment);
}
#else
SCORIA_RESOURCE(9) readonly buffer _DeferredSkyCells { SkyCell sky_cells[]; };
#endif
