// The frames of a sample that has no window.
#pragma once

#include <scoria.hpp>

#include <functional>

#include "options.h"

// Calls `draw`, which submits, for frame 1 to `options.frames`, or else to `count`. With --capture, it saves the last.
void run_frames(scoria::ContextRef context, const Options &options, uint32_t count,
                const std::function<void(uint32_t frame, bool is_last)> &draw);
