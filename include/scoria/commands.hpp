// Command buffers. They are plain CPU data: record on any thread, and execute as often as you like.
#pragma once

#include "resources.hpp"

namespace scoria {

/// A reusable list of commands.
struct CommandBufferRef : Ref<ScoriaCommandBuffer> {
    using Ref::Ref;

    /// Removes every command, and keeps the memory.
    void reset() const { check(scoria_cmd_reset(*this)); }

    /// A target that lasts until `release_temporary` or the end of the submit. It needs no owner.
    TextureRef get_temporary(Id name, uint32_t width, uint32_t height, ScoriaFormat format) const {
        return detail::get<ScoriaTexture>(scoria_cmd_get_temporary, *this, name, width, height, format);
    }
    void release_temporary(ScoriaTexture temporary) const { check(scoria_cmd_release_temporary(*this, temporary)); }

    void set_targets(Span<ScoriaTexture> colors, const std::optional<ScoriaTexture> &depth = {}) const {
        check(scoria_cmd_set_targets(*this, colors.first, colors.count, detail::or_null(depth)));
    }

    /// `flags` are SCORIA_CLEAR_ values. A depth of 0 is the far plane.
    void clear(uint32_t flags, const Vector &color = {0, 0, 0, 0}, float depth = 0, uint8_t stencil = 0) const {
        check(scoria_cmd_clear(*this, flags, color.floats, depth, stencil));
    }

    void draw_fullscreen(ScoriaMaterial material, Id pass_tag) const {
        check(scoria_cmd_draw_fullscreen(*this, material, pass_tag));
    }
    void blit(ScoriaTexture source, ScoriaTexture destination, bool flip = false) const {
        check(scoria_cmd_blit(*this, source, destination, flip));
    }

    void set_global_int(Id name, int32_t value) const { check(scoria_cmd_set_global_int(*this, name, value)); }
    void set_global_float(Id name, float value) const { check(scoria_cmd_set_global_float(*this, name, value)); }
    void set_global_vector(Id name, const Vector &value) const {
        check(scoria_cmd_set_global_vector(*this, name, value.floats, value.count));
    }
    void set_global_matrix(Id name, MatrixRef value) const {
        check(scoria_cmd_set_global_matrix(*this, name, value.floats));
    }
    void set_global_texture(Id name, ScoriaTexture texture, const std::optional<ScoriaSampler> &sampler = {}) const {
        check(scoria_cmd_set_global_texture(*this, name, texture, detail::or_null(sampler)));
    }
    void set_global_buffer(Id name, ScoriaBuffer buffer) const {
        check(scoria_cmd_set_global_buffer(*this, name, buffer));
    }
    void unset_global(Id name) const { check(scoria_cmd_unset_global(*this, name)); }
    void set_global_keyword(Id keyword, bool enabled) const {
        check(scoria_cmd_set_global_keyword(*this, keyword, enabled));
    }
};
using CommandBuffer = Owner<CommandBufferRef, scoria_cmd_release>;

} // namespace scoria
