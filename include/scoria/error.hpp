// What becomes of a failed call.
//
// Inside `attempt` it is handed to the caller. Elsewhere it throws an Error or, with exceptions off, prints its message
// and aborts. Defining SCORIA_NO_EXCEPTIONS, in the whole program, asks for the latter with exceptions on.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <optional>
#include <string>
#include <utility>

#include "../scoria.h"

#if (defined(__cpp_exceptions) || defined(_CPPUNWIND)) && !defined(SCORIA_NO_EXCEPTIONS)
#define SCORIA_THROWS
#endif

namespace scoria {

/// Why a call failed.
class Error : public std::exception {
  public:
    Error(ScoriaStatus status, const char *message) : status_(status), message_(message) {}

    ScoriaStatus status() const noexcept { return status_; }
    /// Names the object and the cause.
    const char *what() const noexcept override { return message_.c_str(); }

  private:
    ScoriaStatus status_;
    std::string message_;
};

namespace detail {

/// Makes a `Scope` the innermost of its kind on its thread, for as long as it lives.
template <typename Scope> struct Nested {
    static Scope *&innermost() {
        static thread_local Scope *scope = nullptr;
        return scope;
    }

    explicit Nested(Scope *self) : outer(std::exchange(innermost(), self)) {}
    Nested(const Nested &) = delete;
    ~Nested() { innermost() = outer; }

    Scope *outer;
};

/// Keeps the first failure on its thread, while it is the innermost of its kind there.
struct Attempt : Nested<Attempt> {
    Attempt() : Nested(this) {}

    std::optional<Error> error;
};

/// Gives a failure to the innermost attempt, or else to standard error.
inline void report(ScoriaStatus status, const char *message) noexcept {
    Attempt *attempt = Attempt::innermost();
    if (!attempt) std::fprintf(stderr, "scoria: %s\n", message);
    else if (!attempt->error) attempt->error.emplace(status, message);
}

inline void fail(ScoriaStatus status, const char *message) {
    const bool is_attempted = Attempt::innermost() != nullptr;
#ifdef SCORIA_THROWS
    if (!is_attempted) throw Error(status, message);
#endif
    report(status, message);
    if (!is_attempted) std::abort();
}

} // namespace detail

/// Treats the status of a call to scoria.h as the wrapper does its own.
inline void check(ScoriaStatus status) {
    if (status != SCORIA_STATUS_OK) detail::fail(status, scoria_last_error());
}

/// Runs `calls` to its end, and returns the first failure in it. Calls that fail meanwhile return null or zero.
template <typename Calls> [[nodiscard]] std::optional<Error> attempt(Calls &&calls) {
    detail::Attempt current;
    std::forward<Calls>(calls)();
    return std::move(current.error);
}

namespace detail {

/// Calls a function whose last parameter receives its result.
template <typename Result, typename Function, typename... Arguments>
Result get(Function function, const Arguments &...arguments) {
    Result result{};
    check(function(arguments..., &result));
    return result;
}

/// Calls a function whose last two parameters are its result and the size of that.
template <typename Result, typename Function, typename... Arguments>
Result get_sized(Function function, const Arguments &...arguments) {
    Result result{};
    check(function(arguments..., &result, sizeof result));
    return result;
}

} // namespace detail
} // namespace scoria
