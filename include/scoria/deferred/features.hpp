// The base classes of the host's renderer features and their passes.
#pragma once

#include "../context.hpp"
#include "descriptors.hpp"

namespace scoria {

/// What a pass executes with. It lasts for the call.
struct PassContext {
    explicit PassContext(const ScoriaPassContext &frame)
        : context(frame.context), camera(*frame.camera), camera_index(frame.camera_index), results(frame.results),
          width(frame.width), height(frame.height), color(frame.color), depth(frame.depth),
          gbuffer{frame.gbuffer0, frame.gbuffer1, frame.gbuffer2, frame.gbuffer3} {}

    ContextRef context;
    const ScoriaCamera &camera;
    uint32_t camera_index; ///< Its place in the list that is being rendered.
    CullingResults results;
    uint32_t width, height; ///< Of the targets below.
    TextureRef color, depth, gbuffer[4];
};

/// One step that a feature adds to a camera's frame. It has the members of the C struct, such as `event` and `offset`.
///
/// Inputs and targets go by the names that shaders know them by. A pass starts with no inputs, and draws to
/// `_CameraColor` and `_CameraDepth`.
class RenderPass : public detail::Defaulted<ScoriaRenderPass, scoria_render_pass_init> {
  public:
    RenderPass() = default;
    RenderPass(Id pass_name, ScoriaRenderPassEvent when, int32_t order = 0) {
        name = pass_name;
        event = when;
        offset = order;
    }
    virtual ~RenderPass() = default;

    /// Records through `frame.context`, and does not submit. The targets are set, and the camera's view is current.
    virtual void execute(const PassContext &frame) = 0;

    void set_inputs(Span<Id> sampled) { detail::assign(inputs, sampled, "inputs"); }

    void set_targets(Span<Id> color_targets, Id depth_target = {}) {
        detail::assign(colors, color_targets, "colour targets");
        depth = depth_target;
    }

    /// `flags` are SCORIA_CLEAR_ values.
    void set_clear(uint32_t flags, const Vector &color = {0, 0, 0, 0}) {
        clear = flags;
        detail::assign(clear_color, color);
    }
};

/// Takes the passes and temporary targets of one camera. It lasts for the call.
class PassQueue {
  public:
    explicit PassQueue(const ScoriaPassContext &frame)
        : camera(*frame.camera), camera_index(frame.camera_index), pipeline_(frame.pipeline) {}

    /// Takes the pass's settings as they are now. The pass itself must stay where it is until the render ends.
    void enqueue(RenderPass &pass) const {
        pass.key = reinterpret_cast<size_t>(&pass);
        check(scoria_deferred_enqueue_pass(pipeline_, &pass));
    }

    /// Declares a target for this camera's passes, of any feature. It lasts from the first that names it to the last.
    TextureRef create_temporary(Id name, const TemporaryDesc &desc) const {
        return detail::get<ScoriaTexture>(scoria_deferred_create_temporary, pipeline_, name, &desc);
    }

    const ScoriaCamera &camera;
    const uint32_t camera_index; ///< Its place in the list that is being rendered.

  private:
    ScoriaDeferredPipeline pipeline_;
};

/// Adds passes of the host's to the pipeline that owns it.
///
/// Its constructor is Unity's `Create`, and its destructor `Dispose`. That runs once, when the feature is removed or
/// its pipeline or context ends.
class RendererFeature {
  public:
    RendererFeature() = default;
    RendererFeature(const RendererFeature &) = delete;
    RendererFeature &operator=(const RendererFeature &) = delete;
    virtual ~RendererFeature() = default;

    /// Called for each frame and camera, to enqueue any number of passes.
    virtual void add_render_passes(const PassQueue &queue) = 0;
};

} // namespace scoria
