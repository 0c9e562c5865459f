// Renderers, one at a time and in bulk. Each bulk function is one call, whatever the length of its lists.
#pragma once

#include <vector>

#include "objects.hpp"

namespace scoria {

/// Owners, refs or C handles: a range of them, or a `field` of the host's structs.
using RendererList = Strided<ScoriaRenderer>;

namespace detail {

template <typename Function, size_t floats>
void move_all(Function function, RendererList list, Strided<float[floats]> matrices) {
    if (!are_as_many(list.count, "renderers", matrices.count, "matrices")) return;
    check(function(list.first, list.count, list.stride, matrices.first, matrices.stride));
}

} // namespace detail

/// Moves each renderer to the matrix at its place in the other list. This is the fast way to move many.
inline void set_transforms(RendererList list, Strided<float[16]> matrices) {
    detail::move_all(scoria_renderers_set_transforms, list, matrices);
}

/// The same with three rows of four floats.
inline void set_transforms_3x4(RendererList list, Strided<float[12]> matrices) {
    detail::move_all(scoria_renderers_set_transforms_3x4, list, matrices);
}

inline void set_enabled(RendererList list, bool enabled) {
    check(scoria_renderers_set_enabled(list.first, list.count, list.stride, enabled));
}

inline void set_layer(RendererList list, uint32_t layer) {
    check(scoria_renderers_set_layer(list.first, list.count, list.stride, layer));
}

/// With std::nullopt, goes back to the bounds of each mesh.
inline void set_bounds(RendererList list, const std::optional<ScoriaBounds> &bounds) {
    check(scoria_renderers_set_bounds(list.first, list.count, list.stride, detail::or_null(bounds)));
}

inline void set_mesh(RendererList list, ScoriaMesh mesh, Span<ScoriaMaterial> materials) {
    check(scoria_renderers_set_mesh(list.first, list.count, list.stride, mesh, materials.first, materials.count));
}

inline void set_material(RendererList list, uint32_t submesh, ScoriaMaterial material) {
    check(scoria_renderers_set_material(list.first, list.count, list.stride, submesh, material));
}

inline void set_priority(RendererList list, int32_t priority) {
    check(scoria_renderers_set_priority(list.first, list.count, list.stride, priority));
}

inline void set_rendering_layers(RendererList list, uint32_t mask) {
    check(scoria_renderers_set_rendering_layers(list.first, list.count, list.stride, mask));
}

inline void set_shadow_casting(RendererList list, ScoriaShadowCasting shadows) {
    check(scoria_renderers_set_shadow_casting(list.first, list.count, list.stride, shadows));
}

inline void set_static(RendererList list, bool is_static) {
    check(scoria_renderers_set_static(list.first, list.count, list.stride, is_static));
}

/// Gives each renderer a record of the layout, and returns their blocks in the same order.
inline std::vector<ObjectBlock> bind(RendererList list, ScoriaObjectLayout layout) {
    std::vector<ObjectBlock> blocks(list.count);
    check(scoria_renderers_bind(list.first, list.count, list.stride, layout, blocks.data()));
    return blocks;
}

inline void unbind(RendererList list) { check(scoria_renderers_unbind(list.first, list.count, list.stride)); }

inline void set_user_values(RendererList list, Strided<uint32_t> values) {
    if (!detail::are_as_many(list.count, "renderers", values.count, "values")) return;
    check(scoria_renderers_set_user_values(list.first, list.count, list.stride, values.first, values.stride));
}

/// Poses skinned renderers. Each takes an equal share of the matrices, in order.
inline void set_bones(RendererList list, Strided<float[16]> matrices) {
    const uint32_t each = detail::share(matrices.count, "matrices", list.count, "renderers");
    check(scoria_renderers_set_bones(list.first, list.count, list.stride, matrices.first, each, matrices.stride));
}

/// Has each skinned renderer play what is at its place in the other list.
inline void play(RendererList list, Strided<ScoriaPlayback> playbacks) {
    if (!detail::are_as_many(list.count, "renderers", playbacks.count, "playbacks")) return;
    check(scoria_renderers_play(list.first, list.count, list.stride, playbacks.first, playbacks.stride));
}

inline void reset_pose(RendererList list) { check(scoria_renderers_reset_pose(list.first, list.count, list.stride)); }

/// For handles that have no owner.
inline void destroy_renderers(RendererList list) {
    check(scoria_renderers_destroy(list.first, list.count, list.stride));
}

/// One mesh in the scene, with its materials and its transform.
struct RendererRef : Ref<ScoriaRenderer> {
    using Ref::Ref;

    void set_transform(MatrixRef matrix) const { check(scoria_renderer_set_transform(*this, matrix.floats)); }
    void set_enabled(bool enabled) const { scoria::set_enabled({this, 1}, enabled); }
    void set_layer(uint32_t layer) const { scoria::set_layer({this, 1}, layer); }
    void set_bounds(const std::optional<ScoriaBounds> &bounds) const { scoria::set_bounds({this, 1}, bounds); }
    void set_mesh(ScoriaMesh mesh, Span<ScoriaMaterial> materials) const {
        scoria::set_mesh({this, 1}, mesh, materials);
    }
    void set_material(uint32_t submesh, ScoriaMaterial material) const {
        scoria::set_material({this, 1}, submesh, material);
    }
    void set_priority(int32_t priority) const { scoria::set_priority({this, 1}, priority); }
    void set_rendering_layers(uint32_t mask) const { scoria::set_rendering_layers({this, 1}, mask); }
    void set_shadow_casting(ScoriaShadowCasting shadows) const { scoria::set_shadow_casting({this, 1}, shadows); }
    void set_static(bool is_static) const { scoria::set_static({this, 1}, is_static); }

    ObjectBlock bind(ScoriaObjectLayout layout) const {
        return detail::get<ScoriaObjectBlock>(scoria_renderers_bind, this, size_t{1}, sizeof *this, layout);
    }
    void unbind() const { scoria::unbind({this, 1}); }
    void set_user_value(uint32_t value) const { scoria::set_user_values({this, 1}, {&value, 1}); }
    uint32_t user_value() const { return detail::get<uint32_t>(scoria_renderer_user_value, *this); }

    void set_bones(Strided<float[16]> matrices) const { scoria::set_bones({this, 1}, matrices); }
    void play(const ScoriaPlayback &playback) const { scoria::play({this, 1}, {&playback, 1}); }
    void reset_pose() const { scoria::reset_pose({this, 1}); }
    /// A joint's space to object space, at the frame's time.
    std::array<float, 16> joint(uint32_t index) const {
        std::array<float, 16> matrix = {};
        check(scoria_renderer_joint(*this, index, matrix.data()));
        return matrix;
    }
};
using Renderer = Owner<RendererRef, scoria_renderer_destroy>;

/// The owner of renderers that were created together, and are destroyed with one call. It is a range of RendererRef.
class Renderers {
  public:
    Renderers() = default;
    /// Takes over renderers of this context.
    Renderers(ScoriaContext context, std::vector<RendererRef> list) : context_(context), list_(std::move(list)) {}
    Renderers(Renderers &&other) noexcept : context_(other.context_), list_(other.detach()) {}

    Renderers &operator=(Renderers &&other) noexcept {
        const Renderers former(std::exchange(context_, other.context_), std::exchange(list_, other.detach()));
        return *this;
    }

    ~Renderers() {
        if (const ScoriaStatus status = finish()) detail::report(status, scoria_last_error());
    }

    /// These two are as for an Owner.
    void release() { check(finish()); }
    [[nodiscard]] std::vector<RendererRef> detach() noexcept { return std::exchange(list_, {}); }

    const RendererRef *data() const noexcept { return list_.data(); }
    size_t size() const noexcept { return list_.size(); }
    const RendererRef *begin() const noexcept { return data(); }
    const RendererRef *end() const noexcept { return data() + size(); }
    const RendererRef &operator[](size_t at) const { return list_[at]; }

  private:
    // One stale handle keeps all the others in the scene, so that is an error for as long as there is a context.
    ScoriaStatus finish() noexcept {
        const std::vector<RendererRef> list = detach();
        const char *device;
        if (list.empty() || scoria_context_device_name(context_, &device) != SCORIA_STATUS_OK) return SCORIA_STATUS_OK;
        return scoria_renderers_destroy(list.data(), list.size(), sizeof(RendererRef));
    }

    ScoriaContext context_ = {};
    std::vector<RendererRef> list_;
};

} // namespace scoria
