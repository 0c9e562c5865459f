// A seeded generator that gives the same numbers on every platform, as the standard distributions do not.
//
// C++ leaves the order of operands and of arguments open, so draw once in a statement, or inside one pair of braces.
#pragma once

#include <cstdint>

struct Random {
    uint64_t state;

    // From 0 up to `count`, by Knuth's linear congruence.
    int below(int count) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        return int((state >> 32) * uint64_t(count) >> 32);
    }

    float between(float low, float high) { return low + (high - low) * (float(below(1 << 24)) / (1 << 24)); }
    bool chance(float probability) { return between(0, 1) < probability; }
};
