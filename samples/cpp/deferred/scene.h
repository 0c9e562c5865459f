// The city inside Scoria: uploaded once, after which only the cars' transforms are sent.
#pragma once

#include <scoria.hpp>

#include "city_file.h"

class Scene {
  public:
    Scene(scoria::ContextRef context, const city::File &city);

    void move_cars(float time);

  private:
    struct Car {
        city::Car route;
        scoria::RendererRef renderer;
        Matrix transform;
    };

    scoria::Renderers renderers; // They keep their meshes, materials and textures alive.
    std::vector<Car> cars;
};
