// Scoria for C++17: owners, and calls that take the host's own containers and matrices. MIT OR Apache-2.0.
//
//   context.begin_frame(time);
//   const auto visible = context.cull({world_to_view, projection});
//
//   cmd.reset();
//   const auto depth = cmd.get_temporary("_Depth", width, height, SCORIA_FORMAT_DEPTH);
//   cmd.set_targets({}, depth);
//   context.execute(cmd);
//   context.draw_renderers(visible, {"DepthOnly"});
//
//   context.submit();
//
// Each function makes one call of scoria.h, whose comments are the reference. docs/cpp.md is the manual of this layer.
// No name here is a macro of <windows.h> or <X11/Xlib.h>, so those may come first.
#pragma once

#include "scoria/context.hpp"
