// The picture of the figures, playing baked clips, against that of plain meshes which the CPU has skinned.
#include "check.h"
#include "figures/figures.h"
#include "frame.h"
#include "kind.h"
#include "png.h"
#include "shaders.h"

namespace {

constexpr Size SIZE = {880, 160};
constexpr float NOW = 5.31f; // Between two frames of every clip, and past its first cycle.

// A clip's part in a pose.
struct Share {
    size_t clip;
    float time, weight;
};

// Moves each vertex by every joint of every frame that has a say, and adds up the results.
Character skinned_on_cpu(const Character &figure, const std::vector<Share> &shares) {
    Character posed = figure;
    const size_t bones = figure.inverse_bind_poses.size();
    for (size_t vertex = 0; vertex < figure.vertices.size(); vertex++) {
        Vec3 sum = {};
        for (const auto [clip, time, weight] : shares) {
            const auto &[name, duration, frames] = figure.animations[clip];
            const float place = std::fmod(time, duration) / duration * float(frames.size() / bones - 1);
            for (const float frame : {std::floor(place), std::floor(place) + 1}) {
                for (size_t slot = vertex * Character::WEIGHTS; slot < (vertex + 1) * Character::WEIGHTS; slot++) {
                    const size_t joint = figure.joints[slot];
                    const Vec3 local = transform(figure.inverse_bind_poses[joint], figure.vertices[vertex].position);
                    const float say = weight * (1 - std::abs(place - frame)) * figure.weights[slot];
                    sum = sum + transform(frames[size_t(frame) * bones + joint], local) * say;
                }
            }
        }
        posed.vertices[vertex].position = sum;
    }
    posed.joints.clear();
    posed.weights.clear();
    posed.animations.clear();
    return posed;
}

// The figures in a row. Their normals are zero, so that outlines have no width.
struct Parade {
    explicit Parade(scoria::ContextRef owner) : context(owner) {
        for (Character &figure : figures) {
            for (Character::Vertex &vertex : figure.vertices) vertex.normal = {};
        }
    }

    template <typename Start> std::vector<char> draw(const std::vector<Character> &characters, Start start) const {
        std::vector<scoria::Renderer> renderers;
        for (const Character &character : characters) {
            const Kind kind(context, shader, character);
            const Matrix where = place({1.6f * (float(renderers.size()) - 5), 0, 0}, {1, 1, 1}, 0.6f);
            start(renderers.emplace_back(context.create_renderer({kind.mesh, kind.materials, where})), kind);
        }
        context.begin_frame(NOW);
        const auto target = pipeline.cmd.get_temporary("_Picture", SIZE.width, SIZE.height, SCORIA_FORMAT_RGBA8_SRGB);
        pipeline.draw(look_at({0, 1.6f, 6.2f}, {0, 1.2f, 0}), target, SIZE);
        const scoria::Readback readback = context.request_readback(target);
        context.submit();
        return readback.read<char>();
    }

    size_t differing_pixels(const std::vector<char> &picture, const std::vector<Share> &shares) const {
        std::vector<Character> posed;
        for (const Character &figure : figures) posed.push_back(skinned_on_cpu(figure, shares));
        const std::vector<char> expected = draw(posed, [](scoria::RendererRef, const Kind &) {});
        size_t count = 0;
        for (size_t at = 0; at < picture.size(); at += 4) {
            const auto differs = [&](size_t c) { return std::abs(uint8_t(picture[c]) - uint8_t(expected[c])) > 3; };
            count += differs(at) || differs(at + 1) || differs(at + 2);
        }
        return count;
    }

    // Rounding may move a few edges. A thirtieth of a second must move far more.
    void require_pose(const std::vector<char> &picture, std::vector<Share> shares, const std::string &name) const {
        const size_t wrong = differing_pixels(picture, shares);
        require(wrong <= 40, name + " differs in " + std::to_string(wrong) + " pixels");
        shares.back().time += 1.0f / 30;
        require(differing_pixels(picture, shares) > 200, name + " would also pass a frame later");
    }

    std::vector<Character> figures = build_figures();
    scoria::ContextRef context;
    scoria::Shader shader = create_character_shader(context);
    Pipeline pipeline{context};
};

} // namespace

TEST(every_baked_clip_matches_cpu_skinning) {
    const Parade parade(context);
    require(parade.figures.size() == 11 && parade.figures[0].animations.size() == 4, "a kind or a clip is missing");
    for (size_t clip = 0; clip < 4; clip++) {
        const std::string name = parade.figures[0].animations[clip].name;
        const std::vector<char> picture = parade.draw(parade.figures, [&](auto &renderer, const Kind &kind) {
            scoria::Playback playback(kind.clips[clip].baked, 1);
            playback.offset = 0.25f;
            playback.speed = 1.5f;
            renderer.play(playback);
        });
        save_png(out / ("crowd-" + name + ".png"), SIZE, picture);
        parade.require_pose(picture, {{clip, 0.25f + (NOW - 1) * 1.5f, 1}}, name);
    }
}

TEST(a_cross_fade_matches_cpu_skinning) {
    const Parade parade(context);
    const std::vector<char> picture = parade.draw(parade.figures, [](auto &renderer, const Kind &kind) {
        renderer.play(scoria::Playback(kind.clips[2].baked, 0));
        scoria::Playback playback(kind.clips[0].baked, NOW - 0.3f);
        playback.fade = 0.4f;
        renderer.play(playback);
    });
    parade.require_pose(picture, {{2, NOW, 0.25f}, {0, 0.3f, 0.75f}}, "the fade");
}
