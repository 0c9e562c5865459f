// The descriptors that a frame is written with: views, temporary targets, and what is drawn and how.
#pragma once

#include "descriptors.hpp"
#include "handle.hpp"

namespace scoria {

/// A camera, or a light that casts shadows.
struct View : detail::Defaulted<ScoriaView, scoria_view_init> {
    View() = default;
    View(MatrixRef world_to_view, MatrixRef view_to_clip) {
        world_to_view.copy_to(view);
        view_to_clip.copy_to(projection);
    }

    /// The same view as shaders get it: in Vulkan's clip space, with reversed depth.
    View normalized() const { return detail::get_sized<View>(scoria_view_normalize, this); }
};

namespace detail {

/// For a descriptor that can replace the depth and stencil state of passes.
template <typename Desc> struct WithDepthAndStencil : Desc {
    void set_depth(ScoriaDepthTest test, bool write) {
        this->override_depth = true;
        this->depth_test = test;
        this->depth_write = write;
    }

    /// The same for both sides of a triangle: `{test, pass, fail, depth_fail}`.
    void set_stencil(ScoriaStencilFace face, uint32_t reference) {
        this->override_stencil = true;
        this->stencil.front = this->stencil.back = face;
        this->stencil.reference = reference;
    }
};

} // namespace detail

/// State that replaces that of every pass, for `DrawingSettings::state_block`. Each function switches one part on.
struct RenderStateBlock
    : detail::WithDepthAndStencil<detail::Defaulted<ScoriaRenderStateBlock, scoria_render_state_block_init>> {
    /// Each is `{src, dst, op}`.
    void set_blend(ScoriaBlend color, ScoriaBlend alpha) {
        override_blend = true;
        color_blend = color;
        alpha_blend = alpha;
    }

    void set_cull(ScoriaCullMode mode) {
        override_cull = true;
        cull = mode;
    }

    void set_bias(float bias, float slope) {
        override_bias = true;
        depth_bias = bias;
        slope_bias = slope;
    }
};

/// How renderers are drawn. It holds the pass tags that it is made from: `{"GBuffer", "Forward"}`.
class DrawingSettings : public detail::Defaulted<ScoriaDrawingSettings, scoria_drawing_settings_init> {
  public:
    DrawingSettings() = default;
    template <typename... Ids> DrawingSettings(Id tag, const Ids &...more) : own_tags_{tag, Id(more)...} {
        pass_tag_count = 1 + sizeof...(more);
    }

    /// Points to a range of Ids instead.
    template <typename Range> void set_pass_tags(Range &tags) {
        pass_tags = detail::ids(tags);
        pass_tag_count = detail::count32(std::size(tags));
    }

    /// Draws everything with this pass of one material.
    void set_override_material(ScoriaMaterial material, Id tag) {
        override_material = material;
        override_pass_tag = tag;
    }

    /// The struct for scoria.h, which may point into this one.
    ScoriaDrawingSettings resolved() const {
        ScoriaDrawingSettings settings = *this;
        if (!pass_tags) settings.pass_tags = own_tags_;
        return settings;
    }

  private:
    ScoriaId own_tags_[16] = {};
};

/// Which of the visible renderers are drawn.
struct FilteringSettings : detail::Defaulted<ScoriaFilteringSettings, scoria_filtering_settings_init> {
    FilteringSettings() = default;
    FilteringSettings(int32_t lowest_queue, int32_t highest_queue, uint32_t layers = UINT32_MAX) {
        min_queue = lowest_queue;
        max_queue = highest_queue;
        layer_mask = layers;
    }

    /// Unity's two ranges of render queues.
    static FilteringSettings opaque(uint32_t layers = UINT32_MAX) { return {0, 2500, layers}; }
    static FilteringSettings transparent(uint32_t layers = UINT32_MAX) { return {2501, 5000, layers}; }

    /// The same, for one subset of results that have a history.
    FilteringSettings of(ScoriaSubset part) const {
        FilteringSettings narrowed = *this;
        narrowed.subset = part;
        return narrowed;
    }
};

/// What one view saw when its occlusion was last resolved.
using OcclusionHistoryRef = Ref<ScoriaOcclusionHistory>;
using OcclusionHistory = Owner<OcclusionHistoryRef, scoria_occlusion_history_release>;

/// How a mesh or procedural vertices are drawn. It holds the matrix that it is made from.
class DrawDesc : public detail::Defaulted<ScoriaDrawDesc, scoria_draw_desc_init> {
  public:
    DrawDesc() = default;
    DrawDesc(ScoriaMaterial drawn_with, Id tag) {
        material = drawn_with;
        pass_tag = tag;
    }
    DrawDesc(ScoriaMaterial drawn_with, Id tag, MatrixRef object_to_world) : DrawDesc(drawn_with, tag) {
        object_to_world.copy_to(own_transform_.emplace().floats);
    }

    /// One NamedValue, or a range of them, to replace the material's.
    template <typename List> void set_values(List &list) { detail::point_to(list, values, value_count); }

    /// The struct for scoria.h, which may point into this one.
    ScoriaDrawDesc resolved() const {
        ScoriaDrawDesc desc = *this;
        if (!transform && own_transform_) desc.transform = own_transform_->floats;
        return desc;
    }

  private:
    struct Matrix {
        float floats[16];
    };
    std::optional<Matrix> own_transform_;
};

/// A temporary target to get.
struct TemporaryDesc : detail::Defaulted<ScoriaTemporaryDesc, scoria_temporary_desc_init> {
    TemporaryDesc() = default;
    TemporaryDesc(uint32_t columns, uint32_t rows, ScoriaFormat texel_format) {
        width = columns;
        height = rows;
        format = texel_format;
    }

    /// A multiple of the size that `set_camera_size` gives.
    static TemporaryDesc scaled(float factor, ScoriaFormat texel_format) {
        TemporaryDesc desc(0, 0, texel_format);
        desc.scale = factor;
        return desc;
    }
};

} // namespace scoria
