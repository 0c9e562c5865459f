// Each motion is a function from an angle, which goes round once in a cycle, to a pose.
#include "skeleton.h"

#include <algorithm>

namespace {

constexpr Joint PARENTS[JOINT_COUNT] = {
    HIPS, HIPS, CHEST, CHEST, LEFT_ARM, HIPS, LEFT_THIGH, CHEST, RIGHT_ARM, HIPS, RIGHT_THIGH,
};

struct Pose {
    // In radians. Pitch swings a hanging limb backwards, and roll swings it to the left.
    struct Turn {
        float pitch, yaw, roll;
    } turns[JOINT_COUNT];
    float lift; // Of the hips, as a share of their height.
};

Pose idle(float angle) {
    Pose pose = {};
    pose.turns[CHEST] = {0.03f * std::sin(2 * angle), 0.1f * std::sin(angle), 0.04f * std::cos(angle)};
    pose.turns[HEAD].yaw = 0.5f * std::sin(angle);
    pose.turns[LEFT_ARM].roll = 0.18f + 0.04f * std::sin(2 * angle);
    pose.turns[RIGHT_ARM].roll = -pose.turns[LEFT_ARM].roll;
    pose.turns[LEFT_FOREARM].pitch = pose.turns[RIGHT_FOREARM].pitch = -0.25f;
    return pose;
}

Pose walk(float angle) {
    const float swing = std::sin(angle), pace = std::cos(angle);
    Pose pose = {};
    pose.turns[CHEST] = {0.06f, 0.15f * swing, 0};
    pose.turns[LEFT_THIGH].pitch = 0.55f * swing - 0.1f;
    pose.turns[RIGHT_THIGH].pitch = -0.55f * swing - 0.1f;
    pose.turns[LEFT_SHIN].pitch = 0.1f + std::max(-pace, 0.0f);
    pose.turns[RIGHT_SHIN].pitch = 0.1f + std::max(pace, 0.0f);
    pose.turns[LEFT_ARM] = {-0.6f * swing, 0, 0.15f};
    pose.turns[RIGHT_ARM] = {0.6f * swing, 0, -0.15f};
    pose.turns[LEFT_FOREARM].pitch = pose.turns[RIGHT_FOREARM].pitch = -0.5f;
    pose.lift = -0.08f * swing * swing;
    return pose;
}

Pose wave(float angle) {
    Pose pose = idle(0);
    pose.turns[CHEST].roll = -0.1f + 0.04f * std::sin(angle);
    pose.turns[HEAD].roll = -0.12f;
    pose.turns[LEFT_ARM].roll = 1.9f + 0.15f * std::sin(angle);
    pose.turns[LEFT_FOREARM] = {0, 0, 0.6f + 0.5f * std::sin(angle)};
    return pose;
}

Pose jump(float angle) {
    const float flight = std::max(std::sin(angle), 0.0f), crouch = std::max(-std::sin(angle), 0.0f);
    Pose pose = {};
    pose.turns[CHEST].pitch = 0.3f * crouch;
    pose.turns[LEFT_ARM].roll = 1.4f + std::sin(angle);
    pose.turns[RIGHT_ARM].roll = -pose.turns[LEFT_ARM].roll;
    pose.turns[LEFT_THIGH] = {-0.7f * crouch, 0, 0.25f * flight};
    pose.turns[RIGHT_THIGH] = {-0.7f * crouch, 0, -0.25f * flight};
    pose.turns[LEFT_SHIN].pitch = pose.turns[RIGHT_SHIN].pitch = 1.4f * crouch;
    pose.lift = 0.6f * flight + std::cos(0.7f * crouch) - 1;
    return pose;
}

// Rolls, pitches, yaws, and then moves.
Matrix joint_matrix(Pose::Turn turn, Vec3 offset) {
    const float sp = std::sin(turn.pitch), cp = std::cos(turn.pitch);
    const float sr = std::sin(turn.roll), cr = std::cos(turn.roll);
    const Matrix pitch = from_axes({1, 0, 0}, {0, cp, sp}, {0, -sp, cp}, {});
    const Matrix roll = from_axes({cr, sr, 0}, {-sr, cr, 0}, {0, 0, 1}, {});
    return multiply(place(offset, {1, 1, 1}, turn.yaw), multiply(pitch, roll));
}

Character::Animation bake(const char *name, float duration, Pose (*motion)(float), const Skeleton &rest) {
    std::vector<Matrix> frames;
    for (const float time : frame_times(duration)) {
        const Pose pose = motion(2 * PI * time / duration);
        const size_t first = frames.size();
        frames.push_back(joint_matrix(pose.turns[HIPS], rest[HIPS] * (1 + pose.lift)));
        for (size_t joint = CHEST; joint < JOINT_COUNT; joint++) {
            const Matrix local = joint_matrix(pose.turns[joint], rest[joint] - rest[PARENTS[joint]]);
            frames.push_back(multiply(frames[first + PARENTS[joint]], local));
        }
    }
    return {name, duration, frames};
}

} // namespace

void animate(Character &figure, const Skeleton &rest) {
    for (const Vec3 position : rest) figure.inverse_bind_poses.push_back(place(position * -1));
    figure.animations = {bake("walk", 1, walk, rest), bake("idle", 4, idle, rest), bake("wave", 0.7f, wave, rest),
                         bake("jump", 0.9f, jump, rest)};
}
