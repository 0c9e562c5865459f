// Per-object values: layouts, their include, and the blocks that hold each renderer's values. None needs an owner.
#pragma once

#include <array>

#include "handle.hpp"
#include "lists.hpp"

namespace scoria {

/// A property to declare, of the type that its default is made from: `{"_Team", 0}`, `{"_Wind", {1, 0, 0, 0}}`.
struct PropertyDesc : ScoriaPropertyDesc {
    PropertyDesc(const char *text, int32_t value) : ScoriaPropertyDesc{text, SCORIA_PROPERTY_TYPE_INT, value, {}} {}
    PropertyDesc(const char *text, float value) : ScoriaPropertyDesc{text, SCORIA_PROPERTY_TYPE_FLOAT, 0, {value}} {}

    PropertyDesc(const char *text, const Vector4 &value) : PropertyDesc(text, 0) {
        property_type = SCORIA_PROPERTY_TYPE_FLOAT4;
        std::memcpy(floats, value.floats, sizeof value.floats);
    }

    PropertyDesc(const char *text, MatrixRef value) : PropertyDesc(text, 0) {
        property_type = SCORIA_PROPERTY_TYPE_MATRIX;
        value.copy_to(floats);
    }

    static PropertyDesc color(const char *text, const Vector4 &value) {
        PropertyDesc desc(text, value);
        desc.property_type = SCORIA_PROPERTY_TYPE_COLOR;
        return desc;
    }
};

/// One property of one layout, already looked up.
struct ObjectProperty : Ref<ScoriaObjectProperty> {
    using Ref::Ref;

    /// Its byte in the record.
    uint32_t offset() const { return detail::get<uint32_t>(scoria_object_property_offset, *this); }
};

/// The properties of a per-object record. It lasts for the process, and suits every context.
struct ObjectLayout : Ref<ScoriaObjectLayout> {
    using Ref::Ref;

    ObjectProperty property(const char *name) const {
        return detail::get<ScoriaObjectProperty>(scoria_object_layout_property, *this, name);
    }
    uint32_t signature() const { return detail::get<uint32_t>(scoria_object_layout_signature, *this); }
    uint32_t stride() const { return detail::get<uint32_t>(scoria_object_layout_stride, *this); }
};

inline ObjectLayout declare_layout(const char *identifier, Span<PropertyDesc> properties) {
    const auto [first, count] = properties;
    return detail::get<ScoriaObjectLayout>(scoria_object_layout_declare, identifier, first, count);
}

/// Writes the include that gives shaders these layouts, unless the file is current. Both paths are UTF-8.
inline void write_include(Span<ScoriaObjectLayout> layouts, const char *path) {
    check(scoria_object_include_write(layouts.first, layouts.count, path));
}
inline bool is_include_current(Span<ScoriaObjectLayout> layouts, const char *path) {
    return detail::get<ScoriaBool>(scoria_object_include_is_current, layouts.first, layouts.count, path) != 0;
}

/// One renderer's values. A `key` is a property's name, the Id of that, or an ObjectProperty, which is the fastest.
class ObjectBlock : public Ref<ScoriaObjectBlock> {
  public:
    using Ref::Ref;

    template <typename Key> void set_int(const Key &key, int32_t value) const {
        write(key, SCORIA_PROPERTY_TYPE_INT, &value);
    }
    template <typename Key> void set_float(const Key &key, float value) const {
        write(key, SCORIA_PROPERTY_TYPE_FLOAT, &value);
    }
    template <typename Key> void set_vector(const Key &key, const Vector4 &value) const {
        write(key, SCORIA_PROPERTY_TYPE_FLOAT4, value.floats);
    }
    template <typename Key> void set_color(const Key &key, const Vector4 &value) const {
        write(key, SCORIA_PROPERTY_TYPE_COLOR, value.floats);
    }
    template <typename Key> void set_matrix(const Key &key, MatrixRef value) const {
        write(key, SCORIA_PROPERTY_TYPE_MATRIX, value.floats);
    }

    template <typename Key> int32_t get_int(const Key &key) const {
        return read<int32_t>(key, SCORIA_PROPERTY_TYPE_INT);
    }
    template <typename Key> float get_float(const Key &key) const {
        return read<float>(key, SCORIA_PROPERTY_TYPE_FLOAT);
    }
    template <typename Key> std::array<float, 4> get_vector(const Key &key) const {
        return read<std::array<float, 4>>(key, SCORIA_PROPERTY_TYPE_FLOAT4);
    }
    template <typename Key> std::array<float, 4> get_color(const Key &key) const {
        return read<std::array<float, 4>>(key, SCORIA_PROPERTY_TYPE_COLOR);
    }
    template <typename Key> std::array<float, 16> get_matrix(const Key &key) const {
        return read<std::array<float, 16>>(key, SCORIA_PROPERTY_TYPE_MATRIX);
    }

  private:
    void write(const char *name, ScoriaPropertyType type, const void *value) const {
        check(scoria_object_block_set_by_name(*this, name, type, value));
    }
    void write(Id name, ScoriaPropertyType type, const void *value) const {
        check(scoria_object_block_set_by_id(*this, name, type, value));
    }
    void write(ScoriaObjectProperty property, ScoriaPropertyType type, const void *value) const {
        check(scoria_object_block_set(*this, property, type, value));
    }

    template <typename T> T read(const char *name, ScoriaPropertyType type) const {
        return detail::get<T>(scoria_object_block_get_by_name, *this, name, type);
    }
    template <typename T> T read(Id name, ScoriaPropertyType type) const {
        return detail::get<T>(scoria_object_block_get_by_id, *this, name, type);
    }
    template <typename T> T read(ScoriaObjectProperty property, ScoriaPropertyType type) const {
        return detail::get<T>(scoria_object_block_get, *this, property, type);
    }
};

/// Blocks of one layout: a range of them, or a `field` of the host's structs.
using BlockList = Strided<ScoriaObjectBlock>;

namespace detail {

template <typename T>
void set_all(BlockList list, ScoriaObjectProperty property, ScoriaPropertyType type, Strided<T> values) {
    if (!are_as_many(list.count, "blocks", values.count, "values")) return;
    check(scoria_object_blocks_set(list.first, list.count, list.stride, property, type, values.first, values.stride));
}

template <typename T>
void get_all(BlockList list, ScoriaObjectProperty property, ScoriaPropertyType type, Output<T> out) {
    if (!are_as_many(list.count, "blocks", out.count, "places")) return;
    check(scoria_object_blocks_get(list.first, list.count, list.stride, property, type, out.first, out.stride));
}

} // namespace detail

/// These set a property of each block to the value at its place in the other list. That is the fast way to set many.
inline void set_ints(BlockList list, ScoriaObjectProperty property, Strided<int32_t> values) {
    detail::set_all(list, property, SCORIA_PROPERTY_TYPE_INT, values);
}
inline void set_floats(BlockList list, ScoriaObjectProperty property, Strided<float> values) {
    detail::set_all(list, property, SCORIA_PROPERTY_TYPE_FLOAT, values);
}
inline void set_vectors(BlockList list, ScoriaObjectProperty property, Strided<float[4]> values) {
    detail::set_all(list, property, SCORIA_PROPERTY_TYPE_FLOAT4, values);
}
inline void set_colors(BlockList list, ScoriaObjectProperty property, Strided<float[4]> values) {
    detail::set_all(list, property, SCORIA_PROPERTY_TYPE_COLOR, values);
}
inline void set_matrices(BlockList list, ScoriaObjectProperty property, Strided<float[16]> values) {
    detail::set_all(list, property, SCORIA_PROPERTY_TYPE_MATRIX, values);
}

/// These write a property of each block to its place in `out`.
inline void get_ints(BlockList list, ScoriaObjectProperty property, Output<int32_t> out) {
    detail::get_all(list, property, SCORIA_PROPERTY_TYPE_INT, out);
}
inline void get_floats(BlockList list, ScoriaObjectProperty property, Output<float> out) {
    detail::get_all(list, property, SCORIA_PROPERTY_TYPE_FLOAT, out);
}
inline void get_vectors(BlockList list, ScoriaObjectProperty property, Output<float[4]> out) {
    detail::get_all(list, property, SCORIA_PROPERTY_TYPE_FLOAT4, out);
}
inline void get_colors(BlockList list, ScoriaObjectProperty property, Output<float[4]> out) {
    detail::get_all(list, property, SCORIA_PROPERTY_TYPE_COLOR, out);
}
inline void get_matrices(BlockList list, ScoriaObjectProperty property, Output<float[16]> out) {
    detail::get_all(list, property, SCORIA_PROPERTY_TYPE_MATRIX, out);
}

} // namespace scoria
