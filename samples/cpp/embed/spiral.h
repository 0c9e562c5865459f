// What Scoria draws: coloured squares that wind away from the camera. Nothing here depends on whose the targets are.
#pragma once

#include <scoria.hpp>

#include "options.h"

class Spiral {
  public:
    explicit Spiral(scoria::ContextRef context);

    // Starts a frame, and records the albedo and depth of the squares at this time. The caller submits.
    void draw(float time, ScoriaTexture albedo, ScoriaTexture depth, Size size);

  private:
    scoria::ContextRef context;
    scoria::CommandBuffer cmd;
    std::vector<scoria::Renderer> squares;
};
