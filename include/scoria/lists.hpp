// Lists as arguments. They point into the host's memory and copy nothing, so pass them on and do not keep them.
//
// A range is anything that std::data and std::size take: an array, a std::vector, a std::span.
#pragma once

#include <initializer_list>
#include <iterator>

#include "error.hpp"
#include "values.hpp"

namespace scoria {
namespace detail {

template <typename Range>
using Element = std::remove_cv_t<std::remove_pointer_t<decltype(std::data(std::declval<const Range &>()))>>;

/// Whether a `From` starts with a `T`. For `T`, `float[16]` stands for every matrix type.
template <typename From, typename T>
inline constexpr bool is_a = std::is_convertible_v<const From *, const T *>;
template <typename From, size_t count> inline constexpr bool is_a<From, float[count]> = is_floats<From, count>;

/// A count that does not fit stays too large, for the library to refuse.
inline uint32_t count32(size_t count) { return count < UINT32_MAX ? static_cast<uint32_t>(count) : UINT32_MAX; }

/// The C API takes one count for lists that belong together, so only this layer can see that they do not match.
inline bool expect_lengths(bool match, size_t count, const char *these, const char *verb, size_t other,
                           const char *those) {
    if (match) return true;
    const auto message = std::to_string(count) + " " + these + " " + verb + " " + std::to_string(other) + " " + those;
    fail(SCORIA_STATUS_INVALID_ARGUMENT, message.c_str());
    return false;
}

inline bool are_as_many(size_t count, const char *these, size_t given, const char *those) {
    return expect_lengths(count == given, count, these, "were given", given, those);
}

/// How many of `total` each of `count` gets. Where they do not divide, it fails and gives 0.
inline uint32_t share(size_t total, const char *these, size_t count, const char *those) {
    const size_t each = count ? total / count : 0;
    return expect_lengths(each * count == total, total, these, "do not divide among", count, those) ? count32(each) : 0;
}

} // namespace detail

/// Tightly packed elements: one, several in braces, a range, or a pointer and a count.
template <typename T> struct Span {
    Span() = default;
    Span(const T *elements, size_t length) : first(elements), count(length) {}
    Span(const T &one) : Span(&one, 1) {}
    Span(std::initializer_list<T> list) : Span(std::data(list), list.size()) {}

    template <typename Range, typename From = detail::Element<Range>,
              detail::If<detail::is_a<From, T> && sizeof(From) == sizeof(T)> = 0>
    Span(const Range &range) : Span(std::data(range), std::size(range)) {}

    const T *first = nullptr;
    size_t count = 0;
};

/// The bytes of a range, or a pointer and a size.
struct Bytes {
    Bytes() = default;
    Bytes(const void *bytes, size_t length) : first(bytes), size(length) {}

    template <typename Range, detail::If<std::is_trivially_copyable_v<detail::Element<Range>>> = 0>
    Bytes(const Range &range) : Bytes(std::data(range), std::size(range) * sizeof *std::data(range)) {}

    const void *first = nullptr;
    size_t size = 0;
};

/// Evenly spaced elements: a range, a `field` of one, or a pointer, a count and a stride in bytes.
template <typename T> struct Strided {
    using Pointer = const std::remove_all_extents_t<T> *;

    Strided(Pointer elements, size_t length, size_t spacing = sizeof(T))
        : first(elements), count(length), stride(spacing) {}

    template <typename Range, typename From = detail::Element<Range>, detail::If<detail::is_a<From, T>> = 0>
    Strided(const Range &range) : Strided(convert(std::data(range)), std::size(range), sizeof(From)) {}

    template <typename From, detail::If<detail::is_a<From, T>> = 0>
    Strided(const Strided<From> &other) : Strided(convert(other.first), other.count, other.stride) {}

    template <typename From> static Pointer convert(const From *element) {
        if constexpr (std::is_array_v<T>) return reinterpret_cast<Pointer>(element);
        else return element;
    }

    Pointer first;
    size_t count, stride;
};

/// One member of each struct in a range: `field(entities, &Entity::transform)`.
template <typename Range, typename Struct, typename Member>
Strided<Member> field(const Range &range, Member Struct::*member) {
    const auto *structs = std::data(range);
    const size_t count = std::size(range);
    return {count ? Strided<Member>::convert(&(structs->*member)) : nullptr, count, sizeof *structs};
}

/// The same for a call to write to: a range, an `output_field` of one, or a pointer, a count and a stride in bytes.
template <typename T> struct Output {
    using Pointer = std::remove_all_extents_t<T> *;

    Output(Pointer elements, size_t length, size_t spacing = sizeof(T))
        : first(elements), count(length), stride(spacing) {}

    template <typename Range, typename From = std::remove_pointer_t<decltype(std::data(std::declval<Range &>()))>,
              detail::If<!std::is_const_v<From> && detail::is_a<From, T>> = 0>
    Output(Range &&range) : Output(reinterpret_cast<Pointer>(std::data(range)), std::size(range), sizeof(From)) {}

    template <typename From, detail::If<detail::is_a<From, T>> = 0>
    Output(const Output<From> &other) : Output(reinterpret_cast<Pointer>(other.first), other.count, other.stride) {}

    Pointer first;
    size_t count, stride;
};

template <typename Range, typename Struct, typename Member>
Output<Member> output_field(Range &range, Member Struct::*member) {
    auto *structs = std::data(range);
    const size_t count = std::size(range);
    using Pointer = typename Output<Member>::Pointer;
    return {count ? reinterpret_cast<Pointer>(&(structs->*member)) : nullptr, count, sizeof *structs};
}

} // namespace scoria
