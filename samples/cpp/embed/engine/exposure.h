// The engine's own pass: a long exposure, to which each frame is added with fog by its depth.
#pragma once

#include "engine.h"

struct Exposure {
    Exposure(Engine &engine, Size size);

    // Waits for the passes, and gives the mean of their frames as sRGB RGBA8.
    std::vector<char> develop(Engine &engine, uint32_t frames) const;

    Image color, depth; // What `pass` samples, in SHADER_READ_ONLY_OPTIMAL.
    Image film;         // The sum so far, in GENERAL.
    VkCommandBuffer pass;
};
