// Names, vectors and matrices as arguments. They convert from the host's own types, whose sizes the compiler checks.
#pragma once

#include <cstring>
#include <optional>
#include <string>
#include <type_traits>

#include "error.hpp"

namespace scoria {
namespace detail {

template <bool condition> using If = std::enable_if_t<condition, int>;

/// Whether a type may be made of floats alone. Arrays and types with a `value_type` say so. Any other struct is
/// believed, unless it is aligned as small integers, doubles and pointers are.
template <typename T, typename = void>
inline constexpr bool holds_floats = std::is_same_v<std::remove_cv_t<T>, float> || std::is_class_v<T> ||
                                     std::is_union_v<T>;
template <typename T, size_t count> inline constexpr bool holds_floats<T[count]> = holds_floats<T>;
template <typename T>
inline constexpr bool holds_floats<T, std::void_t<typename T::value_type>> = holds_floats<typename T::value_type>;

template <typename T, size_t count>
inline constexpr bool is_floats = sizeof(T) == count * sizeof(float) && holds_floats<T> &&
                                  (alignof(T) == alignof(float) || alignof(T) >= 16) &&
                                  std::is_trivially_destructible_v<T>;

template <typename T> const T *or_null(const std::optional<T> &value) { return value ? &*value : nullptr; }

} // namespace detail

/// The name of a property, pass tag, keyword or temporary target. Text is looked up each time it converts, under a
/// lock, so keep the Id of a name that is used for every object.
struct Id {
    Id() = default;
    Id(const char *name) : value(scoria_id(name)) {}
    Id(const std::string &name) : Id(name.c_str()) {}
    explicit Id(ScoriaId id) : value(id) {}

    operator ScoriaId() const { return value; }
    /// Lasts for the process. That of id 0 is empty.
    const char *name() const { return detail::get<const char *>(scoria_id_name, value); }

    ScoriaId value = 0;
};

/// Two, three or four floats: a list in braces, an array, a glm::vec3, or a struct of the host's.
struct Vector {
    Vector(float x, float y) : floats{x, y}, count(2) {}
    Vector(float x, float y, float z) : floats{x, y, z}, count(3) {}
    Vector(float x, float y, float z, float w) : floats{x, y, z, w}, count(4) {}

    template <typename T, detail::If<detail::is_floats<T, 2> || detail::is_floats<T, 3> || detail::is_floats<T, 4>> = 0>
    Vector(const T &from) : floats{}, count(sizeof from / sizeof(float)) {
        std::memcpy(floats, &from, sizeof from);
    }

    float floats[4]; ///< Zero from `count` on.
    size_t count;
};

/// Exactly four floats, from the same types.
struct Vector4 : Vector {
    Vector4(float x, float y, float z, float w) : Vector(x, y, z, w) {}
    template <typename T, detail::If<detail::is_floats<T, 4>> = 0> Vector4(const T &from) : Vector(from) {}
};

/// Points to 16 floats with the translation at 12 to 14: an array, a glm::mat4, a struct of the host's, or a pointer.
struct MatrixRef {
    template <typename T, detail::If<detail::is_floats<T, 16>> = 0>
    MatrixRef(const T &matrix) : floats(reinterpret_cast<const float *>(&matrix)) {}

    /// A template, so that a shorter array cannot decay to it.
    template <typename T, detail::If<std::is_same_v<T, float *> || std::is_same_v<T, const float *>> = 0>
    MatrixRef(const T &first) : floats(first) {}

    void copy_to(float (&out)[16]) const { std::memcpy(out, floats, sizeof out); }

    const float *floats;
};

/// A value for a member of a material, of the type that it is made from: `{"_Tint", {1, 0, 0}}`, `{"_Cutoff", 0.5f}`.
struct NamedValue : ScoriaNamedValue {
    NamedValue() : ScoriaNamedValue{} {}
    NamedValue(Id member, int32_t integer) : ScoriaNamedValue{member, {SCORIA_VALUE_TYPE_INT, integer, {}}} {}
    NamedValue(Id member, float number) : ScoriaNamedValue{member, {SCORIA_VALUE_TYPE_FLOAT, 0, {number}}} {}

    NamedValue(Id member, const Vector &vector) : NamedValue(member, 0) {
        static_assert(SCORIA_VALUE_TYPE_FLOAT2 == 2 && SCORIA_VALUE_TYPE_FLOAT3 == 3 && SCORIA_VALUE_TYPE_FLOAT4 == 4);
        value.value_type = static_cast<ScoriaValueType>(vector.count);
        std::memcpy(value.floats, vector.floats, sizeof vector.floats);
    }

    NamedValue(Id member, MatrixRef matrix) : NamedValue(member, 0) {
        value.value_type = SCORIA_VALUE_TYPE_MATRIX;
        matrix.copy_to(value.floats);
    }

    /// For a float4, or without its alpha for a float3.
    static NamedValue color(Id member, const Vector4 &rgba) {
        NamedValue named(member, static_cast<const Vector &>(rgba));
        named.value.value_type = SCORIA_VALUE_TYPE_COLOR;
        return named;
    }
};

} // namespace scoria
