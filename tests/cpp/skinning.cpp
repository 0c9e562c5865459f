// Skinned meshes, live bones and baked clips.
#include "stage.h"

namespace {

Matrix moved(float x) { return in_cell(x, 0); }

// Quads whose left edge follows bone 0, and whose right edge lies halfway between bones 0 and 1.
scoria::Renderers put_skinned(const Stage &s, const std::vector<float> &cells) {
    const float corners[][3] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
    const uint16_t indices[] = {0, 1, 2, 0, 2, 3}, joints[] = {0, 1, 0, 1, 0, 1, 0, 1};
    const std::vector<float> weights = {1, 0, 0.5f, 0.5f, 0.5f, 0.5f, 1, 0};
    const auto positions = scoria::attribute(SCORIA_SEMANTIC_POSITION, SCORIA_VERTEX_FORMAT_FLOAT3, corners);
    scoria::MeshDesc desc;
    desc.set_vertices(4, positions);
    desc.set_indices(indices);
    desc.set_skin(joints, weights);
    const scoria::Mesh mesh = s.context.create_mesh(desc);
    const scoria::Material material = s.new_tinted();
    std::vector<scoria::RendererDesc> descs;
    for (const float cell : cells) descs.emplace_back(mesh, material, in_cell(cell));
    return s.context.create_renderers(descs);
}

static_assert(!std::is_constructible_v<scoria::AnimationClipDesc, float, std::vector<Matrix>, size_t>,
              "it would dangle");

} // namespace

TEST(live_bones_are_shared_out_among_the_renderers) {
    const scoria::Renderers pair = put_skinned(s, {0, 4});
    scoria::set_bones(pair, std::vector{moved(1), moved(1), moved(0), moved(4)});
    SAME_TEXT(s.draw(), ".W..WWW.");
    pair[0].set_bones(std::array{moved(0), moved(2)});
    pair[1].reset_pose();
    SAME_TEXT(s.draw(), "WW..W...");
    CHECK(pair[0].joint(1) == moved(2));
    scoria::reset_pose(pair);
    SAME_TEXT(s.draw(), "W...W...");
}

TEST(a_clip_plays_as_each_playback_says) {
    const scoria::Renderers pair = put_skinned(s, {0, 4});
    const std::vector<Matrix> frames = {moved(1), moved(1), moved(5), moved(5)}, inverses(2, moved(-1));
    const scoria::AnimationClip slide = s.context.create_clip({4, frames, inverses});
    scoria::Playback playbacks[] = {{slide, 0}, {slide, 0}};
    playbacks[1].speed = 3;
    scoria::play(pair, playbacks);
    s.context.begin_frame(1);
    SAME_TEXT(s.draw(), ".W.....W");
    CHECK(pair[0].joint(0) == moved(2));

    pair[0].play(scoria::Playback(s.context.create_clip({4, frames, 2}), 0));
    SAME_TEXT(s.draw(), "..W....W");
}

TEST(lists_that_do_not_divide_are_refused) {
    const scoria::Renderers pair = put_skinned(s, {0, 4});
    const std::vector<Matrix> five(5, moved(1));
    FAILS(INVALID_ARGUMENT, "5 matrices do not divide among 2 renderers", scoria::set_bones(pair, five));
    FAILS(INVALID_ARGUMENT, "5 matrices do not divide among 2 bones", CHECK(!s.context.create_clip({1, five, 2})));
    FAILS(INVALID_ARGUMENT, "2 renderers were given 1 playbacks", scoria::play(pair, std::array{scoria::Playback()}));
    SAME_TEXT(s.draw(), "W...W...");

    const uint16_t joints[3] = {};
    const float two[2] = {}, three[3] = {};
    scoria::MeshDesc desc;
    desc.vertex_count = 2;
    FAILS(INVALID_ARGUMENT, "3 joints were given 2 weights", desc.set_skin(joints, two));
    FAILS(INVALID_ARGUMENT, "3 weights do not divide among 2 vertices", desc.set_skin(joints, three));
}
