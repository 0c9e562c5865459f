// The deferred pipeline, which renders cameras.
#pragma once

#include <memory>

#include "callbacks.hpp"

namespace scoria {

/// An asset, features and lights.
struct DeferredPipelineRef : Ref<ScoriaDeferredPipeline> {
    using Ref::Ref;

    // The asset

    void set_asset(const ScoriaPipelineAsset &asset) const { check(scoria_deferred_set_asset(*this, &asset)); }
    /// From the bytes of a TOML file. Messages start with `name`.
    void load_asset(const char *name, Bytes toml) const {
        check(scoria_deferred_load_asset(*this, name, toml.first, toml.size));
    }
    /// Gives the material that assets know by this name, or with `{}` lets go of it.
    void set_material(Id name, ScoriaMaterial material) const {
        check(scoria_deferred_set_material(*this, name, material));
    }

    // Light

    void set_environment(const ScoriaEnvironment &environment) const {
        check(scoria_deferred_set_environment(*this, &environment));
    }
    /// A cube, or `{}` for none. The next render filters it, so do not set it every frame.
    void set_sky(ScoriaTexture cube) const { check(scoria_deferred_set_sky(*this, cube)); }
    /// A range of Light, or a `field` of the host's structs.
    void set_lights(Strided<ScoriaLight> lights) const {
        check(scoria_deferred_set_lights(*this, lights.first, lights.count, lights.stride));
    }

    // Features

    /// Takes over a feature, and returns where it is, or null where that fails. Bit `n` of `camera_types` selects the
    /// cameras whose type is `n`.
    template <typename Feature>
    Feature *add_feature(Id name, std::unique_ptr<Feature> feature, uint32_t camera_types = UINT32_MAX) const {
        static_assert(std::is_base_of_v<RendererFeature, Feature>, "a feature derives from RendererFeature");
        if (!feature) {
            detail::fail(SCORIA_STATUS_INVALID_ARGUMENT, "the feature is null");
            return nullptr;
        }
        detail::FeatureCallbacks callbacks(*feature);
        callbacks.name = name;
        callbacks.camera_types = camera_types;
        const ScoriaStatus status = scoria_deferred_add_feature(*this, &callbacks);
        check(status);
        return status == SCORIA_STATUS_OK ? feature.release() : nullptr;
    }
    /// Destroys a feature of the host's.
    void remove_feature(Id name) const { check(scoria_deferred_remove_feature(*this, name)); }
    void set_feature_enabled(Id name, bool enabled) const {
        check(scoria_deferred_set_feature_enabled(*this, name, enabled));
    }

    // The frame

    /// Records the cameras, and submits. What a feature throws comes out of here, and nothing of that frame runs.
    void render(Span<Camera> cameras) const {
        detail::Rendering rendering;
        rendering.finish(scoria_deferred_render(*this, cameras.first, cameras.count, sizeof(Camera)));
    }

    /// Compiles what rendering them could need, and runs nothing. Returns how many pipelines were new.
    uint32_t warm_up(Span<Camera> cameras) const {
        uint32_t compiled = 0;
        detail::Rendering rendering;
        rendering.finish(scoria_deferred_warm_up(*this, cameras.first, cameras.count, sizeof(Camera), &compiled));
        return compiled;
    }
};
using DeferredPipeline = Owner<DeferredPipelineRef, scoria_deferred_release>;

[[nodiscard]] inline DeferredPipeline create_deferred_pipeline(ScoriaContext context,
                                                               const ScoriaPipelineAsset &asset = PipelineAsset()) {
    return DeferredPipeline(detail::get<ScoriaDeferredPipeline>(scoria_deferred_create, context, &asset));
}

} // namespace scoria
