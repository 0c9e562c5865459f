// A kind of character inside Scoria. Everyone of the kind shares its mesh, its materials and its clips.
#pragma once

#include <scoria.hpp>

#include "character.h"

struct Kind {
    struct Clip {
        scoria::AnimationClip baked;
        float duration;
    };

    Kind(scoria::ContextRef context, scoria::ShaderRef shader, const Character &character);

    scoria::Mesh mesh;
    std::vector<scoria::Material> materials;
    std::vector<Clip> clips;
};
