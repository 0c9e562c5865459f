// One frame of the city, from culling to the finished picture.
#pragma once

#include <scoria.h>

#include <map>
#include <string>

#include "city_file.h"
#include "options.h"

struct Pipeline {
    ScoriaContext context;
    ScoriaCommandBuffer cmd;
    ScoriaMaterial screen;
    Size size;
    city::Camera camera;
    city::Sun sun;
};

// RGBA8 pictures on their way back from the GPU, by name.
using Pictures = std::map<std::string, ScoriaReadback>;

// Records and submits a frame. With `capture` it returns the lit picture and views of the GBuffer; else nothing.
Pictures draw_frame(const Pipeline &pipeline, float time, bool capture);
