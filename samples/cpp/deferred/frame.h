// One frame of the city, from culling to the finished picture.
#pragma once

#include <scoria.hpp>

#include <map>

#include "city_file.h"
#include "options.h"

struct Pipeline {
    scoria::ContextRef context;
    scoria::CommandBuffer cmd;
    scoria::Material screen;
    city::Camera camera;
    city::Sun sun;
};

// Starts a frame, and records all of it into `picture`, an sRGB target of this size. The caller submits.
void draw_frame(const Pipeline &p, float time, ScoriaTexture picture, Size size);

// Compiles the pipelines that draw_frame needs, so that no frame has to.
void warm_up(const Pipeline &p);

// After draw_frame: asks for the picture and for views of the GBuffer, as RGBA8, by name.
std::map<std::string, scoria::Readback> capture_pictures(const Pipeline &p, ScoriaTexture picture, Size size);
