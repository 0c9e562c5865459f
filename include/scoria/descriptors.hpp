// The descriptors of scoria.h, which here start out with their defaults. Their members are those of the C structs.
//
// A descriptor points to its lists until the call that takes it, so functions that set a list refuse a temporary.
#pragma once

#include "error.hpp"
#include "lists.hpp"

namespace scoria {
namespace detail {

template <typename Struct, auto init> struct Defaulted : Struct {
    Defaulted() { check(init(this, sizeof(Struct))); }
};

template <typename T, typename List> void point_to(const List &list, const T *&first, uint32_t &count) {
    const Span<T> span(list);
    first = span.first;
    count = count32(span.count);
}

template <typename Range> constexpr ScoriaIndexType index_type() {
    static_assert(std::is_same_v<Element<Range>, uint16_t> || std::is_same_v<Element<Range>, uint32_t>,
                  "indices are uint16_t or uint32_t");
    return sizeof(Element<Range>) == 2 ? SCORIA_INDEX_TYPE_U16 : SCORIA_INDEX_TYPE_U32;
}

template <typename Range> const ScoriaId *ids(const Range &range) {
    static_assert(std::is_same_v<Element<Range>, Id> || std::is_same_v<Element<Range>, ScoriaId>, "names are Ids");
    return reinterpret_cast<const ScoriaId *>(std::data(range));
}

} // namespace detail

using ContextDesc = detail::Defaulted<ScoriaContextDesc, scoria_context_desc_init>;
using Sampler = detail::Defaulted<ScoriaSampler, scoria_sampler_init>;

/// A vertex attribute that is a `field` of a range.
template <typename T>
ScoriaVertexAttribute attribute(ScoriaSemantic semantic, ScoriaVertexFormat format, Strided<T> values) {
    return {semantic, format, values.first, values.stride};
}

/// A vertex attribute with a range to itself, one element for each vertex.
template <typename Range, typename T = detail::Element<Range>>
ScoriaVertexAttribute attribute(ScoriaSemantic semantic, ScoriaVertexFormat format, Range &values) {
    return {semantic, format, std::data(values), sizeof(T)};
}

/// A mesh to create.
struct MeshDesc : detail::Defaulted<ScoriaMeshDesc, scoria_mesh_desc_init> {
    template <typename List> void set_vertices(size_t count, List &vertex_attributes) {
        vertex_count = detail::count32(count);
        detail::point_to(vertex_attributes, attributes, attribute_count);
    }

    /// A range of uint16_t or of uint32_t.
    template <typename Range> void set_indices(Range &range) {
        indices = std::data(range);
        index_count = detail::count32(std::size(range));
        index_type = detail::index_type<Range>();
    }

    template <typename List> void set_submeshes(List &list) { detail::point_to(list, submeshes, submesh_count); }

    /// After `set_vertices`: ranges of uint16_t and of float, with 1, 2 or 4 for each vertex, or empty for no skin.
    template <typename Joints, typename Weights> void set_skin(Joints &joint_list, Weights &weight_list) {
        if (!detail::are_as_many(std::size(joint_list), "joints", std::size(weight_list), "weights")) return;
        weights_per_vertex = detail::share(std::size(weight_list), "weights", vertex_count, "vertices");
        joints = std::size(joint_list) ? std::data(joint_list) : nullptr;
        weights = std::size(weight_list) ? std::data(weight_list) : nullptr;
    }
};

/// A LOD group to create. Its levels are `{mesh, screen_size, first_material}`, the finest first.
struct LodGroupDesc : detail::Defaulted<ScoriaLodGroupDesc, scoria_lod_group_desc_init> {
    LodGroupDesc() = default;
    template <typename List, typename = detail::Element<List>> LodGroupDesc(List &list) {
        levels = std::data(list);
        level_count = std::size(list);
    }
};

/// A texture to create.
struct TextureDesc : detail::Defaulted<ScoriaTextureDesc, scoria_texture_desc_init> {
    TextureDesc() = default;
    TextureDesc(uint32_t columns, uint32_t rows, ScoriaFormat texel_format) {
        width = columns;
        height = rows;
        format = texel_format;
    }

    template <typename Range> void set_data(Range &texels) {
        const Bytes bytes(texels);
        data = bytes.first;
        data_size = bytes.size;
    }
};

/// The code of a pass for one set of keywords. SPIR-V is a range of bytes or of words.
struct Variant : ScoriaVariant {
    Variant() : ScoriaVariant{} {}

    /// For a pass that writes only depth or stencil.
    template <typename Code, typename = detail::Element<Code>> explicit Variant(Code &vertex_code) : Variant() {
        vertex = std::data(vertex_code);
        vertex_size = Bytes(vertex_code).size;
    }

    template <typename Code, typename Other> Variant(Code &vertex_code, Other &fragment_code) : Variant(vertex_code) {
        fragment = std::data(fragment_code);
        fragment_size = Bytes(fragment_code).size;
    }

    /// For a compute pass.
    template <typename Code> static Variant for_compute(Code &code) {
        Variant variant;
        variant.compute = std::data(code);
        variant.compute_size = Bytes(code).size;
        return variant;
    }

    /// A range of Ids.
    template <typename Range> void set_keywords(Range &range) {
        keywords = detail::ids(range);
        keyword_count = std::size(range);
    }
};

/// One pass of a shader.
struct PassDesc : detail::Defaulted<ScoriaPassDesc, scoria_pass_desc_init> {
    PassDesc() = default;
    template <typename List> PassDesc(Id pass_tag, List &pass_variants) {
        tag = pass_tag;
        detail::point_to(pass_variants, variants, variant_count);
    }
};

/// A shader to create.
struct ShaderDesc : detail::Defaulted<ScoriaShaderDesc, scoria_shader_desc_init> {
    ShaderDesc() = default;
    template <typename List> ShaderDesc(const char *shader_name, List &shader_passes) {
        name = shader_name;
        detail::point_to(shader_passes, passes, pass_count);
    }

    template <typename List> void set_value_defaults(List &list) {
        detail::point_to(list, value_defaults, value_default_count);
    }

    template <typename List> void set_texture_defaults(List &list) {
        detail::point_to(list, texture_defaults, texture_default_count);
    }
};

/// A renderer to create.
struct RendererDesc : detail::Defaulted<ScoriaRendererDesc, scoria_renderer_desc_init> {
    RendererDesc() = default;

    /// `submesh_materials` is one material, or a range or Span with one for each submesh.
    template <typename List> RendererDesc(ScoriaMesh drawn, List &submesh_materials, MatrixRef object_to_world) {
        mesh = drawn;
        detail::point_to(submesh_materials, materials, material_count);
        object_to_world.copy_to(transform);
    }
};

} // namespace scoria
