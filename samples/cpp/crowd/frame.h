// A forward frame: the sun's shadows, the backdrop, the characters and their outlines.
#pragma once

#include <scoria.hpp>

#include "maths.h"
#include "options.h"

struct Pipeline {
    explicit Pipeline(scoria::ContextRef owner);

    // Records all of a frame into `picture`, an sRGB target of this size. The caller submits.
    void draw(const Matrix &world_to_view, ScoriaTexture picture, Size size) const;

    scoria::ContextRef context;
    scoria::CommandBuffer cmd;
    scoria::Material backdrop;
};
