// The sample's own shader, whose passes all cover the screen: Lighting, Water, ToneMap and Inspect.
#pragma once

#include <scoria.hpp>

// A material of that shader. It holds nothing, so every texture comes from the globals.
scoria::Material create_screen_material(scoria::ContextRef context);
