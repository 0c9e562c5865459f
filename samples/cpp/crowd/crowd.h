// The crowd: renderers that each play a clip of their own, and have an outline colour of their own.
#pragma once

#include "kind.h"
#include "random.h"

// What every character has to itself. shaders/layouts.inc is what scoria::write_include makes of it.
scoria::ObjectLayout character_layout();

class Crowd {
  public:
    static constexpr size_t SIZE = 2000;
    static constexpr float RADIUS = 46;

    Crowd(scoria::ContextRef context, scoria::ShaderRef shader, const std::vector<Character> &characters);

    // Call it once a frame, after begin_frame.
    void update(float time);

  private:
    struct Member {
        size_t kind;
        Vec3 position;
        size_t clip = 0;
        float next_change = 0; // When it starts another clip.
        Color outline = {};
    };

    scoria::Playback next_playback(Member &member, float time);

    Random random = {11};
    std::vector<Kind> kinds;
    std::vector<Member> members;
    scoria::Renderers renderers;
    std::vector<scoria::ObjectBlock> blocks;
    scoria::ObjectProperty outline_color;
};
