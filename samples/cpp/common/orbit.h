// A camera that goes round a point, and stays above it.
#pragma once

#include <algorithm>

#include "maths.h"

struct Orbit {
    Vec3 eye, focus;

    // Turns by two angles, and multiplies the distance.
    void move(float yaw, float pitch, float zoom) {
        const Vec3 offset = eye - focus;
        const float reach = std::clamp(length(offset) * zoom, 50.0f, 5000.0f);
        yaw += std::atan2(offset.x, offset.z);
        pitch = std::clamp(pitch + std::asin(offset.y / length(offset)), 0.02f, 1.5f);
        eye = focus + Vec3{std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)} * reach;
    }
};
