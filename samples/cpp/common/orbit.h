// A camera that goes round a point, and stays above it.
#pragma once

#include <algorithm>

#include "maths.h"

struct Orbit {
    Vec3 eye, focus;
    float nearest = 50, farthest = 5000; // The distances that a zoom stops at.

    // Turns by two angles, and multiplies the distance.
    void move(float yaw, float pitch, float zoom) {
        const Vec3 offset = eye - focus;
        const float reach = std::clamp(length(offset) * zoom, nearest, farthest);
        yaw += std::atan2(offset.x, offset.z);
        pitch = std::clamp(pitch + std::asin(offset.y / length(offset)), 0.02f, 1.5f);
        eye = focus + Vec3{std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)} * reach;
    }
};
