// Meshes, textures, buffers, shaders, materials and readbacks. `Mesh` owns what a `MeshRef` only names, and so on.
#pragma once

#include <vector>

#include "descriptors.hpp"
#include "handle.hpp"
#include "renderers.hpp"

namespace scoria {

/// Triangles, lines or points, in one or more submeshes.
struct MeshRef : Ref<ScoriaMesh> {
    using Ref::Ref;

    void update_vertices(uint32_t first, uint32_t count, Span<ScoriaVertexAttribute> attributes) const {
        check(scoria_mesh_update_vertices(*this, first, count, attributes.first, attributes.count));
    }

    /// A range of uint16_t or of uint32_t, as at the mesh's creation.
    template <typename Range> void update_indices(uint32_t first, const Range &indices) const {
        const uint32_t count = detail::count32(std::size(indices));
        check(scoria_mesh_update_indices(*this, first, count, std::data(indices), detail::index_type<Range>()));
    }
};
using Mesh = Owner<MeshRef, scoria_mesh_release>;

/// One mip of one layer or cube face. A texture converts to its first.
struct Slice : ScoriaSlice {
    Slice(ScoriaTexture whole, uint32_t level = 0, uint32_t layer_or_face = 0)
        : ScoriaSlice{whole, level, layer_or_face} {}
    Slice(const ScoriaSlice &slice) : ScoriaSlice(slice) {}
};

/// A texture, a render target, a temporary target or a back buffer.
struct TextureRef : Ref<ScoriaTexture> {
    using Ref::Ref;

    Slice slice(uint32_t mip, uint32_t layer = 0) const { return {*this, mip, layer}; }

    void update(Bytes texels) const { check(scoria_texture_update(*this, texels.first, texels.size)); }

    /// The bytes of its texels, in all its mips, layers and samples.
    uint64_t byte_size() const {
        uint64_t bytes = 0;
        check(scoria_texture_byte_size(*this, &bytes));
        return bytes;
    }

    /// Shares the texture's VkImage with the host.
    ScoriaVulkanImage export_image() const {
        return detail::get_sized<ScoriaVulkanImage>(scoria_texture_export, *this);
    }
    /// The two VkImageLayouts of an imported or exported texture.
    void set_layouts(uint32_t entry, uint32_t exit) const { check(scoria_texture_set_layouts(*this, entry, exit)); }
};
using Texture = Owner<TextureRef, scoria_texture_release>;

/// Bytes that shaders read, compute passes write, and indirect commands take their arguments from.
struct BufferRef : Ref<ScoriaBuffer> {
    using Ref::Ref;

    void update(size_t offset, Bytes data) const { check(scoria_buffer_update(*this, offset, data.first, data.size)); }
};
using Buffer = Owner<BufferRef, scoria_buffer_release>;

/// A shader, with values, textures and keywords for it.
struct MaterialRef : Ref<ScoriaMaterial> {
    using Ref::Ref;

    void set_int(Id name, int32_t value) const { check(scoria_material_set_int(*this, name, value)); }
    void set_float(Id name, float value) const { check(scoria_material_set_float(*this, name, value)); }
    void set_matrix(Id name, MatrixRef value) const { check(scoria_material_set_matrix(*this, name, value.floats)); }
    void set_vector(Id name, const Vector &value) const {
        check(scoria_material_set_vector(*this, name, value.floats, value.count));
    }

    /// For a float4, or without its alpha for a float3.
    void set_color(Id name, const Vector4 &color) const { check(scoria_material_set_color(*this, name, color.floats)); }
    ScoriaValue value(Id name) const { return detail::get<ScoriaValue>(scoria_material_get_value, *this, name); }

    void set_texture(Id name, ScoriaTexture texture, const std::optional<ScoriaSampler> &sampler = {}) const {
        check(scoria_material_set_texture(*this, name, texture, detail::or_null(sampler)));
    }
    void set_buffer(Id name, ScoriaBuffer buffer) const { check(scoria_material_set_buffer(*this, name, buffer)); }
    void unset(Id name) const { check(scoria_material_unset(*this, name)); }

    void set_keyword(Id keyword, bool enabled) const { check(scoria_material_set_keyword(*this, keyword, enabled)); }
    void set_queue(int32_t queue) const { check(scoria_material_set_queue(*this, queue)); }
    void set_cull_mode(ScoriaCullMode mode) const { check(scoria_material_set_cull_mode(*this, mode)); }
    void unset_cull_mode() const { check(scoria_material_unset_cull_mode(*this)); }
};
using Material = Owner<MaterialRef, scoria_material_release>;

/// Passes of SPIR-V that share one material layout.
struct ShaderRef : Ref<ScoriaShader> {
    using Ref::Ref;

    [[nodiscard]] Material create_material(const char *name) const {
        return Material(detail::get<ScoriaMaterial>(scoria_material_create, *this, name));
    }

    /// Takes the passes and defaults of a bundle. Its materials keep what was set on them.
    void reload(Bytes bundle) const { check(scoria_shader_reload(*this, bundle.first, bundle.size)); }
};
using Shader = Owner<ShaderRef, scoria_shader_release>;

/// Data on its way back from the GPU.
struct ReadbackRef : Ref<ScoriaReadback> {
    using Ref::Ref;

    /// Its size and format, and whether it has arrived. This does not wait.
    ScoriaReadbackInfo poll() const { return detail::get_sized<ScoriaReadbackInfo>(scoria_readback_poll, *this); }

    /// Waits for the data, and copies it to exactly as many bytes.
    void read(void *out, size_t size) const { check(scoria_readback_read(*this, out, size)); }
    template <typename Range> void read(Range &&out) const { read(std::data(out), Bytes(out).size); }

    /// Waits for the data, and returns it in a new vector.
    template <typename T> std::vector<T> read() const {
        std::vector<T> elements(static_cast<size_t>(poll().data_size / sizeof(T)));
        read(elements);
        return elements;
    }

    /// For `request_visible_renderers`: waits, copies as many as fit, and returns how many there are.
    size_t read_visible_renderers(ScoriaRenderer *out, size_t capacity) const {
        return detail::get<size_t>(scoria_readback_read_visible_renderers, *this, out, capacity);
    }
    template <typename Range> size_t read_visible_renderers(Range &&out) const {
        using Element = detail::Element<std::remove_reference_t<Range>>;
        static_assert(std::is_same_v<Element, RendererRef> || std::is_same_v<Element, ScoriaRenderer>,
                      "the visible renderers are refs or C handles");
        return read_visible_renderers(std::data(out), std::size(out));
    }
    size_t visible_count() const { return read_visible_renderers(nullptr, 0); }
};
using Readback = Owner<ReadbackRef, scoria_readback_release>;

} // namespace scoria
