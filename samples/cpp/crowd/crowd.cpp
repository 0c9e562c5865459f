// The lesson: 2,000 characters that differ in mesh, clip, phase and outline colour, and yet share their draw calls.
//
// What is a character's own lies in one buffer, where the vertex shader finds it by the instance. Nothing is bound for
// a character, so nothing can break the batch. kind.cpp bakes the clips, and shaders/outline.vert is the other side.
#include "crowd.h"

namespace {

// Seeds in a sunflower: evenly spread over a disc, with no rows.
Vec3 place_of(size_t number) {
    const float radius = Crowd::RADIUS * std::sqrt(float(number) / Crowd::SIZE), angle = float(number) * 2.3999632f;
    return {radius * std::sin(angle), 0, radius * std::cos(angle)};
}

// Rings of colour that travel outwards.
Color rainbow(Vec3 position, float time) {
    const float angle = length(position) * 0.3f - time * 1.5f;
    const auto wave = [&](float third) { return std::pow(0.5f + 0.5f * std::cos(angle + third * 2 * PI / 3), 3.0f); };
    return {wave(0), wave(1), wave(2), 1};
}

} // namespace

scoria::ObjectLayout character_layout() {
    return scoria::declare_layout("Character", scoria::PropertyDesc::color("_OutlineColor", {0, 0, 0, 1}));
}

Crowd::Crowd(scoria::ContextRef context, scoria::ShaderRef shader, const std::vector<Character> &characters) {
    for (const Character &character : characters) kinds.emplace_back(context, shader, character);

    // Characters are ordinary renderers.
    std::vector<scoria::RendererDesc> descs;
    for (size_t number = 0; number < SIZE; number++) {
        members.push_back({size_t(random.below(int(kinds.size()))), place_of(number)});
        const Kind &kind = kinds[members.back().kind];
        const float scale = random.between(0.9f, 1.1f), yaw = random.between(-0.9f, 0.9f);
        descs.emplace_back(kind.mesh, kind.materials, place(members.back().position, {scale, scale, scale}, yaw));
    }
    renderers = context.create_renderers(descs);

    // Binding gives each one a record. The property is looked up once, here.
    const scoria::ObjectLayout layout = character_layout();
    blocks = scoria::bind(renderers, layout);
    outline_color = layout.property("_OutlineColor");

    // From here on the GPU advances every clip. A character that keeps to its clip needs no more calls.
    std::vector<scoria::Playback> playbacks;
    for (Member &member : members) {
        member.clip = random.below(int(kinds[member.kind].clips.size()));
        playbacks.push_back(next_playback(member, 0));
        member.next_change *= random.between(0, 1);
    }
    scoria::play(renderers, playbacks);
}

// The member's next clip, at a phase and a speed of its own.
scoria::Playback Crowd::next_playback(Member &member, float time) {
    const std::vector<Kind::Clip> &clips = kinds[member.kind].clips;
    member.clip = (member.clip + 1) % clips.size();
    member.next_change = time + random.between(4, 10);

    scoria::Playback playback(clips[member.clip].baked, time);
    playback.offset = random.between(0, clips[member.clip].duration);
    playback.speed = random.between(0.85f, 1.15f);
    return playback;
}

void Crowd::update(float time) {
    // One call writes all the colours, straight from the array of our own struct.
    for (Member &member : members) member.outline = rainbow(member.position, time);
    scoria::set_colors(blocks, outline_color, scoria::field(members, &Member::outline));

    // A cross-fade is one call as well. The GPU blends the two clips until it is over.
    for (size_t at = 0; at < members.size(); at++) {
        if (time < members[at].next_change) continue;
        scoria::Playback playback = next_playback(members[at], time);
        playback.fade = 0.4f;
        renderers[at].play(playback);
    }
}
