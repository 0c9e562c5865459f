// A courtyard in the evening, with something on each layer that samples/features/pipeline.toml names.
#pragma once

#include <scoria_deferred.hpp>

#include "maths.h"
#include "shapes.h"

enum Layer : uint32_t { SCENERY, GUARD, TREASURE, PORTAL, BEYOND, HELD };

class Scene {
  public:
    // Also gives the pipeline its sun, sky and lights.
    Scene(scoria::ContextRef context, scoria::DeferredPipelineRef pipeline);

    // Moves the guard and the treasure, and keeps the wand before the camera.
    void update(float time, const Matrix &view) const;

  private:
    struct Part {
        scoria::Renderer renderer;
        Layer layer;
        Matrix local; // Within the space that its layer moves in.
    };

    scoria::Material matte(Vec3 color, float roughness = 0.8f, float metallic = 0) const;
    scoria::Material glowing(Vec3 light) const;
    void add(ScoriaMesh mesh, ScoriaMaterial material, const Matrix &local, Layer layer = SCENERY);

    void add_courtyard();
    void add_shading_models();
    void add_guard();
    void add_treasure();
    void add_portal();
    void add_wand();

    scoria::ContextRef context;
    scoria::Shader standard;
    Shapes shapes;
    scoria::Material stone, gold;
    std::vector<Part> parts;
    std::vector<scoria::Light> lights;
};
