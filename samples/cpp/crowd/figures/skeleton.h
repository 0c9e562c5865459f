// The joints that all figures have, and how they move.
#pragma once

#include "character.h"

// A parent comes before its children. The left side is at +X.
enum Joint : uint16_t {
    HIPS, CHEST, HEAD,
    LEFT_ARM, LEFT_FOREARM, LEFT_THIGH, LEFT_SHIN,
    RIGHT_ARM, RIGHT_FOREARM, RIGHT_THIGH, RIGHT_SHIN,
    JOINT_COUNT
};

// Where each joint is at rest, when none is turned and the limbs hang down.
using Skeleton = std::array<Vec3, JOINT_COUNT>;

// Gives a figure its inverse bind poses and its animations.
void animate(Character &figure, const Skeleton &rest);
