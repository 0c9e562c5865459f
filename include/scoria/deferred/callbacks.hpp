// The C callbacks that reach a RendererFeature.
//
// Nothing may unwind through the library. So what a feature throws is kept, the library is told that the callback has
// failed, and the exception is thrown again once the library has dropped the frame and returned.
#pragma once

#include "features.hpp"

namespace scoria::detail {

/// Keeps what a feature throws on its thread, while it is the innermost of its kind there.
struct Rendering : Nested<Rendering> {
    Rendering() : Nested(this) {}

    /// Takes the status of the call that rendered.
    void finish(ScoriaStatus status) const {
        if (thrown) std::rethrow_exception(thrown);
        check(status);
    }

    std::exception_ptr thrown;
};

/// Inside an `attempt` a failed call does not throw, but it must still end the render.
template <typename Calls> ScoriaStatus status_of(Calls calls) {
    std::optional<Error> error;
    if (Attempt::innermost()) error = attempt(calls);
    else calls();
    if (error) report(error->status(), error->what());
    return error ? error->status() : ScoriaStatus{SCORIA_STATUS_OK};
}

template <typename Calls> ScoriaStatus call_feature(Calls calls) noexcept {
#ifdef SCORIA_THROWS
    try {
        return status_of(calls);
    } catch (...) {
        if (Rendering *rendering = Rendering::innermost()) rendering->thrown = std::current_exception();
        return SCORIA_STATUS_INVALID_ARGUMENT;
    }
#else
    return status_of(calls);
#endif
}

/// The C form of a feature. Its `dispose` deletes the feature.
struct FeatureCallbacks : Defaulted<ScoriaRendererFeature, scoria_renderer_feature_init> {
    explicit FeatureCallbacks(RendererFeature &feature) {
        user = &feature;
        add_passes = [](void *self, const ScoriaPassContext *frame) {
            return call_feature([=] { static_cast<RendererFeature *>(self)->add_render_passes(PassQueue(*frame)); });
        };
        execute = [](void *, size_t key, const ScoriaPassContext *frame) {
            return call_feature([=] { reinterpret_cast<RenderPass *>(key)->execute(PassContext(*frame)); });
        };
        dispose = [](void *self) { delete static_cast<RendererFeature *>(self); };
    }
};

} // namespace scoria::detail
