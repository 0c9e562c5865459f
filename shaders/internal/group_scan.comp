#version 450
// Replaces each cell's count with its first entry, and fills up the last group with free entries.
#include "regroup.glsl"
#include "scan.glsl"

void main() {
    uvec2 cells = lane_range(1u << cell_bits);
    uint sum = 0u;
    for (uint cell = cells.x; cell < cells.y; cell++) {
        sum += CELL(cell);
    }
    uint before = sum_before_lane(sum);
    for (uint cell = cells.x; cell < cells.y; cell++) {
        uint count = CELL(cell);
        CELL(cell) = before;
        before += count;
    }
    if (gl_LocalInvocationIndex == WORKGROUP - 1u) {
        for (; before % GROUP_SIZE != 0u; before++) {
            ENTRY(before) = FREE;
        }
        entry_count = before;
        group_count = before / GROUP_SIZE;
        fit_workgroups.x = (before / GROUP_SIZE + WORKGROUP - 1u) / WORKGROUP;
    }
}
