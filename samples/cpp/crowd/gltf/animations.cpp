// A frame is found in three steps: sample each channel, make each node's matrix, and multiply up to the root.
#include "animations.h"

#include <algorithm>
#include <set>

namespace {

constexpr int LONGEST_SECONDS = 600;

// A translation, a scale or a quaternion.
using Value = std::vector<double>;

Value mix(const Value &a, double a_share, const Value &b, double b_share) {
    Value sum;
    for (size_t at = 0; at < a.size(); at++) sum.push_back(a[at] * a_share + b[at] * b_share);
    return sum;
}

// By the shorter way round. The result needs normalising.
Value slerp(const Value &a, const Value &b, double t) {
    const double cosine = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
    const double angle = std::max(std::acos(std::min(std::abs(cosine), 1.0)), 1e-6);
    return mix(a, std::sin((1 - t) * angle), b, std::copysign(std::sin(t * angle), cosine));
}

// What a node keeps of its place, and channels replace. A part that is empty has its default.
struct Placement {
    Value translation, rotation, scale, matrix;

    Matrix local() const {
        Matrix given;
        if (matrix.size() == given.size()) {
            std::copy(matrix.begin(), matrix.end(), given.begin());
            return given;
        }
        const auto vector = [](const Value &value, float otherwise) {
            if (value.size() < 3) return Vec3{otherwise, otherwise, otherwise};
            return Vec3{float(value[0]), float(value[1]), float(value[2])};
        };
        const Vec3 axis = vector(rotation, 0), size = vector(scale, 1);
        const float w = rotation.size() == 4 ? float(rotation[3]) : 1, twice = 2 / (dot(axis, axis) + w * w);
        const auto turned = [&](Vec3 v) { return v + cross(axis, cross(axis, v) + v * w) * twice; };
        return from_axes(turned({size.x, 0, 0}), turned({0, size.y, 0}), turned({0, 0, size.z}),
                         vector(translation, 0));
    }
};

const std::map<std::string, Value Placement::*> PATHS = {
    {"translation", &Placement::translation}, {"rotation", &Placement::rotation}, {"scale", &Placement::scale}};

struct Channel {
    int node;
    Value Placement::*part;
    std::string interpolation;
    std::vector<double> times = {};
    std::vector<Value> values = {}; // A cubic spline has three for each time: tangent in, value and tangent out.

    bool is_cubic() const { return interpolation == "CUBICSPLINE"; }

    Value sample(double time) const {
        const auto value = [&](size_t key) { return values[is_cubic() ? key * 3 + 1 : key]; };
        const size_t next = std::upper_bound(times.begin(), times.end(), time) - times.begin();
        if (next == 0) return value(0);
        const size_t key = next - 1;
        if (next == times.size() || interpolation == "STEP") return value(key);

        const double span = times[next] - times[key], t = (time - times[key]) / span, s = 1 - t;
        if (is_cubic()) {
            const Value ends = mix(value(key), s * s * (1 + 2 * t), value(next), t * t * (1 + 2 * s));
            return mix(ends, 1, mix(values[key * 3 + 2], t * s * s, values[next * 3], -t * t * s), span);
        }
        return part == &Placement::rotation ? slerp(value(key), value(next), t) : mix(value(key), s, value(next), t);
    }
};

Channel read_channel(const tinygltf::Model &model, const tinygltf::AnimationChannel &from,
                     const tinygltf::AnimationSampler &sampler) {
    Channel channel = {from.target_node, PATHS.at(from.target_path), sampler.interpolation};
    const size_t width = channel.part == &Placement::rotation ? 4 : 3;
    const Accessor input(model, sampler.input, 1), output(model, sampler.output, width);
    expect(output.size() == input.size() * (channel.is_cubic() ? 3 : 1), "an animation lacks a value for each time");
    for (size_t key = 0; key < input.size(); key++) channel.times.push_back(input.at(key));
    expect(std::is_sorted(channel.times.begin(), channel.times.end()), "an animation's times are out of order");
    expect(channel.times.back() <= LONGEST_SECONDS, "an animation is longer than ten minutes");
    for (size_t key = 0; key < output.size(); key++) {
        Value &value = channel.values.emplace_back();
        for (size_t component = 0; component < width; component++) value.push_back(output.at(key, component));
    }
    return channel;
}

// For each joint: its node, that one's parent, and so on up to the root.
std::vector<std::vector<int>> lineages(const tinygltf::Model &model, const tinygltf::Skin &skin) {
    std::map<int, int> parents;
    for (size_t node = 0; node < model.nodes.size(); node++) {
        for (const int child : model.nodes[node].children) parents[child] = int(node);
    }
    std::vector<std::vector<int>> all;
    for (const int joint : skin.joints) {
        named(model.nodes, joint, "node");
        std::vector<int> &line = all.emplace_back(1, joint);
        while (parents.count(line.back())) {
            expect(line.size() < model.nodes.size(), "a node is its own ancestor");
            line.push_back(parents[line.back()]);
        }
    }
    return all;
}

Character::Animation bake(const tinygltf::Model &model, const std::string &name, const std::vector<Channel> &channels,
                          const std::vector<std::vector<int>> &joints) {
    Character::Animation baked = {name, 1.0f / 30, {}};
    for (const Channel &channel : channels) baked.duration = std::max(baked.duration, float(channel.times.back()));
    std::vector<Placement> nodes;
    for (const tinygltf::Node &n : model.nodes) nodes.push_back({n.translation, n.rotation, n.scale, n.matrix});

    for (const float time : frame_times(baked.duration)) {
        for (const Channel &channel : channels) nodes[channel.node].*channel.part = channel.sample(time);
        for (const std::vector<int> &line : joints) {
            Matrix &matrix = baked.frames.emplace_back(place({}));
            for (const int node : line) matrix = multiply(nodes[node].local(), matrix);
        }
    }
    return baked;
}

} // namespace

std::vector<Character::Animation> bake_animations(const tinygltf::Model &model, const tinygltf::Skin &skin) {
    const std::vector<std::vector<int>> joints = lineages(model, skin);
    std::set<int> carriers;
    for (const std::vector<int> &line : joints) carriers.insert(line.begin(), line.end());

    std::vector<Character::Animation> all;
    for (const tinygltf::Animation &animation : model.animations) {
        std::vector<Channel> channels;
        for (const tinygltf::AnimationChannel &channel : animation.channels) {
            if (!carriers.count(channel.target_node) || !PATHS.count(channel.target_path)) continue;
            channels.push_back(read_channel(model, channel, named(animation.samplers, channel.sampler, "sampler")));
        }
        if (!channels.empty()) all.push_back(bake(model, animation.name, channels, joints));
    }
    return all;
}
