// A window that Scoria draws to. Dragging orbits, the wheel zooms, Escape closes, and the title has the frame time.
#pragma once

#include <scoria.hpp>

#include <functional>
#include <string>

#include "options.h"
#include "orbit.h"

struct Frame {
    ScoriaBackBuffer target;
    Matrix view;
    float time;
};

// Opens a window, and calls `draw` for each frame until it is closed or has shown `options.frames`. `draw` submits,
// and this presents. Throws where there is no display.
void run_window(scoria::ContextRef context, const std::string &name, const Options &options, Orbit orbit,
                const std::function<void(const Frame &)> &draw);
