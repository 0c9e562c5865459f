// A prefix sum by one workgroup, in which each lane takes a range of the counts.

shared uint lane_sums[WORKGROUP];

// The first of this lane's counts, and the one after its last.
uvec2 lane_range(uint count) {
    uint share = (count + WORKGROUP - 1u) / WORKGROUP;
    return min((gl_LocalInvocationIndex + uvec2(0u, 1u)) * share, count);
}

// The sum of what all earlier lanes give. All invocations call it.
uint sum_before_lane(uint own) {
    lane_sums[gl_LocalInvocationIndex] = own;
    barrier();
    uint before = 0u;
    for (uint lane = 0u; lane < gl_LocalInvocationIndex; lane++) {
        before += lane_sums[lane];
    }
    return before;
}
