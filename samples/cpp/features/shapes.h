// The meshes that the scene is built from. Each is centred on its origin, and reaches 1 from there along X.
#pragma once

#include <scoria.hpp>

struct Shapes {
    explicit Shapes(scoria::ContextRef context);

    scoria::Mesh box, ball, gem;
    scoria::Mesh drum, ring; // Their axis is Y.
};
