// Scoria's ready deferred pipeline for C++17, on top of scoria.hpp. MIT OR Apache-2.0.
//
//   scoria::DeferredPipeline pipeline = scoria::create_deferred_pipeline(context);
//   pipeline.set_lights(lights);
//   pipeline.add_feature("Pulse", std::make_unique<PulseFeature>(context));
//
//   context.begin_frame(time);
//   pipeline.render(scoria::Camera({world_to_view, projection}, back_buffer));
//
// The comments of scoria_deferred.h are the reference. docs/cpp.md is the manual of this layer, and docs/features.md
// that of the pipeline.
#pragma once

#include "scoria/deferred/pipeline.hpp"
