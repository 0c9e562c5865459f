// Command buffers. They are plain CPU data: record on any thread, and execute as often as you like.
#pragma once

#include "resources.hpp"
#include "settings.hpp"

namespace scoria {

/// Ends a profiling scope, by recording into the command buffer that began it.
using Scope = Owner<Ref<ScoriaCommandBuffer>, scoria_cmd_end_scope>;

/// A reusable list of commands.
struct CommandBufferRef : Ref<ScoriaCommandBuffer> {
    using Ref::Ref;

    /// Removes every command, and keeps the memory.
    void reset() const { check(scoria_cmd_reset(*this)); }

    // Targets

    /// A target that lasts until `release_temporary` or the end of the submit. It needs no owner.
    TextureRef get_temporary(Id name, uint32_t width, uint32_t height, ScoriaFormat format) const {
        return detail::get<ScoriaTexture>(scoria_cmd_get_temporary, *this, name, width, height, format);
    }
    TextureRef get_temporary(Id name, const TemporaryDesc &desc) const {
        return detail::get<ScoriaTexture>(scoria_cmd_get_temporary_with, *this, name, &desc);
    }
    void release_temporary(ScoriaTexture temporary) const { check(scoria_cmd_release_temporary(*this, temporary)); }
    /// The size that scaled targets follow.
    void set_camera_size(uint32_t width, uint32_t height) const {
        check(scoria_cmd_set_camera_size(*this, width, height));
    }

    void set_targets(Span<ScoriaTexture> colors, const std::optional<ScoriaTexture> &depth = {}) const {
        check(scoria_cmd_set_targets(*this, colors.first, colors.count, detail::or_null(depth)));
    }
    /// Depth that is `read_only` can be sampled meanwhile.
    void set_target_slices(Span<Slice> colors, const std::optional<Slice> &depth = {}, bool read_only = false) const {
        check(scoria_cmd_set_target_slices(*this, colors.first, colors.count, detail::or_null(depth), read_only));
    }

    /// A rectangle is `{x, y, width, height}`, from the top left.
    void set_viewport(const ScoriaRect &viewport) const { check(scoria_cmd_set_viewport(*this, &viewport)); }
    void unset_viewport() const { check(scoria_cmd_set_viewport(*this, nullptr)); }
    void set_scissor(const ScoriaRect &scissor) const { check(scoria_cmd_set_scissor(*this, &scissor)); }
    void unset_scissor() const { check(scoria_cmd_set_scissor(*this, nullptr)); }

    /// `flags` are SCORIA_CLEAR_ values. A depth of 0 is the far plane.
    void clear(uint32_t flags, const Vector &color = {0, 0, 0, 0}, float depth = 0, uint8_t stencil = 0) const {
        check(scoria_cmd_clear(*this, flags, color.floats, depth, stencil));
    }
    void resolve(ScoriaTexture source, const Slice &destination) const {
        check(scoria_cmd_resolve(*this, source, &destination));
    }

    // Draws and dispatches

    /// Later draws use this view instead of the culled one, until `unset_view` or the end of the submit.
    void set_view(const View &view) const { check(scoria_cmd_set_view(*this, &view)); }
    void unset_view() const { check(scoria_cmd_set_view(*this, nullptr)); }

    /// As `set_view`, in the conventions of the current view.
    void set_view_matrices(MatrixRef view, MatrixRef projection) const {
        check(scoria_cmd_set_view_matrices(*this, view.floats, projection.floats));
    }

    void draw_mesh(ScoriaMesh mesh, uint32_t submesh, const DrawDesc &desc) const {
        const ScoriaDrawDesc resolved = desc.resolved();
        check(scoria_cmd_draw_mesh(*this, mesh, submesh, &resolved));
    }
    void draw_procedural(ScoriaTopology topology, uint32_t vertex_count, const DrawDesc &desc) const {
        const ScoriaDrawDesc resolved = desc.resolved();
        check(scoria_cmd_draw_procedural(*this, topology, vertex_count, &resolved));
    }
    void draw_fullscreen(ScoriaMaterial material, Id pass_tag) const {
        check(scoria_cmd_draw_fullscreen(*this, material, pass_tag));
    }

    /// The counts are of workgroups.
    void dispatch(ScoriaMaterial material, Id pass_tag, uint32_t x, uint32_t y = 1, uint32_t z = 1) const {
        check(scoria_cmd_dispatch(*this, material, pass_tag, x, y, z));
    }
    void dispatch_indirect(ScoriaMaterial material, Id pass_tag, ScoriaBuffer arguments, size_t offset = 0) const {
        check(scoria_cmd_dispatch_indirect(*this, material, pass_tag, arguments, offset));
    }

    // Copies

    void blit(ScoriaTexture source, ScoriaTexture destination, bool flip = false) const {
        check(scoria_cmd_blit(*this, source, destination, flip));
    }
    /// Draws a pass over all of `destination`, with `source` as the global _BlitTexture.
    void blit(ScoriaTexture source, const Slice &destination, ScoriaMaterial material, Id pass_tag) const {
        check(scoria_cmd_blit_with(*this, source, &destination, material, pass_tag));
    }

    void copy_texture(const Slice &source, const Slice &destination, uint32_t x = 0, uint32_t y = 0) const {
        check(scoria_cmd_copy_texture(*this, &source, nullptr, &destination, x, y));
    }
    void copy_texture(const Slice &source, const ScoriaRect &area, const Slice &destination, uint32_t x = 0,
                      uint32_t y = 0) const {
        check(scoria_cmd_copy_texture(*this, &source, &area, &destination, x, y));
    }
    void generate_mips(ScoriaTexture texture) const { check(scoria_cmd_generate_mips(*this, texture)); }

    void update_buffer(ScoriaBuffer buffer, size_t offset, Bytes data) const {
        check(scoria_cmd_update_buffer(*this, buffer, offset, data.first, data.size));
    }
    void copy_buffer(ScoriaBuffer source, size_t source_offset, ScoriaBuffer destination, size_t destination_offset,
                     size_t size) const {
        check(scoria_cmd_copy_buffer(*this, source, source_offset, destination, destination_offset, size));
    }

    // Globals

    void set_global_int(Id name, int32_t value) const { check(scoria_cmd_set_global_int(*this, name, value)); }
    void set_global_float(Id name, float value) const { check(scoria_cmd_set_global_float(*this, name, value)); }
    void set_global_vector(Id name, const Vector &value) const {
        check(scoria_cmd_set_global_vector(*this, name, value.floats, value.count));
    }

    /// For a float4, or without its alpha for a float3.
    void set_global_color(Id name, const Vector4 &color) const {
        check(scoria_cmd_set_global_color(*this, name, color.floats));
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

    // Profiling scopes

    void begin_scope(Id name) const { check(scoria_cmd_begin_scope(*this, name)); }
    void end_scope() const { check(scoria_cmd_end_scope(*this)); }
    /// The same pair, around the life of the result. Execute the buffer after that has ended.
    [[nodiscard]] Scope scope(Id name) const {
        const ScoriaStatus status = scoria_cmd_begin_scope(*this, name);
        check(status);
        return status == SCORIA_STATUS_OK ? Scope(*this) : Scope();
    }
};
using CommandBuffer = Owner<CommandBufferRef, scoria_cmd_release>;

} // namespace scoria
