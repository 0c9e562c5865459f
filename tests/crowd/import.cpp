// The glTF reader against arithmetic.
//
// pennant.gltf is 2 high, under a root that doubles it, so a unit of the file becomes 0.9. Its tip is 1 above joint 1,
// which is 1 above the ground. Each animation takes two seconds.
#include "check.h"
#include "gltf/gltf.h"

static void require_tip(size_t clip, size_t frame, float x, float y) {
    const Character pennant = load_gltf("tests/crowd/pennant.gltf");
    const auto &[name, duration, frames] = pennant.animations.at(clip);
    require(duration == 2 && frames.size() == 61 * 2, name + " is not 61 frames in two seconds");
    require(pennant.joints[8] == 1 && pennant.weights[8] == 1, "the tip does not follow joint 1");
    const Vec3 local = transform(pennant.inverse_bind_poses[1], pennant.vertices[2].position);
    const Vec3 tip = transform(frames[frame * 2 + 1], local) * (1 / 0.9f);
    require(length(tip - Vec3{x, y, 0}) < 1e-5f,
            name + " has the tip at " + std::to_string(tip.x) + ", " + std::to_string(tip.y));
}

// The second key is a quarter turn with its signs flipped.
TEST(a_rotation_goes_the_shorter_way_at_an_even_speed) {
    require_tip(0, 15, -std::sin(PI / 8), 1 + std::cos(PI / 8));
    require_tip(0, 60, -1, 1);
}

TEST(a_step_holds_until_its_key) {
    require_tip(1, 59, 0, 2);
    require_tip(1, 60, 1, 2);
}

// From 0 to 1, leaving at a speed of 3 and arriving at -1, is the cubic 3t - 1.75t^2 + 0.25t^3.
TEST(a_cubic_spline_follows_its_tangents) {
    require_tip(2, 15, 1.5f - 1.75f / 4 + 0.25f / 8, 2);
}
