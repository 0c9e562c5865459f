// Handles and their owners. Each is the 8 bytes of the C handle that it derives from, and passes wherever that does.
#pragma once

#include <type_traits>

#include "error.hpp"

namespace scoria {

/// A handle that owns nothing, and may be copied. Using one whose object has gone is an error, not a crash.
template <typename CHandle> struct Ref : CHandle {
    using Handle = CHandle;

    Ref() noexcept : Handle{} {}
    /// A template, so that it does not compete with copying from an owner.
    template <typename From, std::enable_if_t<std::is_same_v<From, Handle>, int> = 0>
    Ref(From from) noexcept : Handle(from) {}

    Handle handle() const noexcept { return *this; }
    /// Whether it is not null.
    explicit operator bool() const noexcept { return this->id != 0; }

    friend bool operator==(const Ref &a, const Ref &b) noexcept { return a.id == b.id; }
    friend bool operator!=(const Ref &a, const Ref &b) noexcept { return a.id != b.id; }
};

/// The one owner of a handle, with all the functions of its `Base`. It may outlive its context.
template <typename Base, auto end> class Owner : public Base {
  public:
    using Handle = typename Base::Handle;

    Owner() = default;
    /// Takes over a handle from scoria.h, or from `detach`.
    explicit Owner(Handle from) noexcept : Base(from) {}
    Owner(Owner &&other) noexcept : Base(other.detach()) {}
    /// An owner is a handle too, which must not be taken over a second time.
    Owner(const Owner &) = delete;

    Owner &operator=(Owner &&other) noexcept {
        const Owner former(Handle{std::exchange(this->id, other.detach().id)});
        return *this;
    }

    /// A failure here cannot throw, so outside `attempt` it is printed.
    ~Owner() {
        if (const ScoriaStatus status = finish()) detail::report(status, scoria_last_error());
    }

    /// Ends the handle now, and fails as any other call does.
    void release() { check(finish()); }

    /// Gives the handle up without ending it.
    [[nodiscard]] Handle detach() noexcept { return {std::exchange(this->id, 0)}; }

  private:
    ScoriaStatus finish() noexcept {
        const ScoriaStatus status = *this ? end(detach()) : SCORIA_STATUS_OK;
        return status == SCORIA_STATUS_INVALID_HANDLE ? SCORIA_STATUS_OK : status; // It went with its context.
    }
};

} // namespace scoria
