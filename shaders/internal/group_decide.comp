#version 450
// Decides whether to regroup: once culls have wasted as much on loose objects at rest as regrouping would cost.
//
// It then lays out the cells. Along each axis they divide a sample of the objects evenly, so that neither empty space
// nor a few distant objects make them coarse.
#include "regroup.glsl"

// Regrouping takes about as long as testing each object this many times.
#define REGROUPING_COST 8u

shared bool is_due;
shared vec4 samples[SAMPLES];
shared float sorted[3][SAMPLES];

void decide() {
    uint loose = entry_count - group_count * GROUP_SIZE;
    uint wasted = wasted_tests + (loose - min(loose, changes)) * clamp(view_count, 1u, 256u);
    is_due = must_regroup != 0u || wasted > REGROUPING_COST * slot_count;
    wasted_tests = is_due ? 0u : wasted;
    changes = 0u;
    slot_workgroups = uvec4(is_due ? capacity / WORKGROUP : 0u, 1u, 1u, 0u);
    scan_workgroups = uvec4(is_due, 1u, 1u, 0u);
    fit_workgroups = uvec4(0u, 1u, 1u, 0u);
}

// The centre of an object among this lane's share of the slots. W is 0 where none was found.
vec4 take_sample(uint lane) {
    uint share = (slot_count + SAMPLES - 1u) / SAMPLES;
    for (uint attempt = 0u; attempt < 64u; attempt++) {
        uint slot = lane * share + ((lane * 64u + attempt) * 0x9E3779B1u >> 8) % share;
        if (is_alive(slot)) {
            return vec4(world_center(slot), 1.0);
        }
    }
    return vec4(0.0);
}

// Each bit of a cell's number halves the axis along which the objects are then farthest apart.
void choose_axes(uint count) {
    // Roots keep a few wide gaps from counting for much.
    vec3 spacing = vec3(0.0);
    for (uint rank = 1u; rank < count; rank++) {
        for (uint axis = 0u; axis < 3u; axis++) {
            spacing[axis] += sqrt(sqrt(sorted[axis][rank] - sorted[axis][rank - 1u]));
        }
    }
    uint axes = 0u;
    for (uint bit = 0u; bit < 16u; bit++) {
        uint axis = spacing.x >= max(spacing.y, spacing.z) ? 0u : spacing.y >= spacing.z ? 1u : 2u;
        spacing[axis] *= sqrt(sqrt(0.5));
        axes |= axis << 2u * bit;
    }
    cell_axes = axes;
    sample_count = count;
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    if (lane == 0u) {
        decide();
    }
    barrier();
    if (!is_due) {
        return;
    }
    vec4 own = take_sample(lane);
    samples[lane] = own;
    barrier();
    uvec3 ranks = uvec3(0u);
    uint count = 0u;
    for (uint other = 0u; other < SAMPLES; other++) {
        vec4 found = samples[other];
        bvec3 is_before = other < lane ? lessThanEqual(found.xyz, own.xyz) : lessThan(found.xyz, own.xyz);
        ranks += uvec3(is_before) * uint(found.w);
        count += uint(found.w);
    }
    for (uint axis = 0u; axis < 3u && own.w != 0.0; axis++) {
        sorted[axis][ranks[axis]] = quantiles[axis * SAMPLES + ranks[axis]] = own[axis];
    }
    barrier();
    uint bits = min(findMSB(capacity / 8u), 16u);
    for (uint cell = lane; cell < 1u << bits; cell += WORKGROUP) {
        CELL(cell) = 0u;
    }
    if (lane == 0u) {
        cell_bits = bits;
        choose_axes(count);
    }
}
