// The host's windows. A minimised window is an outcome that is returned; only a lost one is a failure.
#pragma once

#include "resources.hpp"
#include "vulkan.hpp"

namespace scoria {
namespace detail {

inline bool is_presentable(ScoriaStatus status) {
    if (status != SCORIA_STATUS_NOT_PRESENTABLE) check(status);
    return status == SCORIA_STATUS_OK;
}

} // namespace detail

/// A window to draw to. ScoriaWindowSystem says what the two handles are.
struct WindowDesc : detail::Defaulted<ScoriaWindowDesc, scoria_window_desc_init> {
    WindowDesc() = default;
    WindowDesc(ScoriaWindowSystem window_system, void *native_display, Native native_window) {
        system = window_system;
        display = native_display;
        window = native_window.bits;
    }
};

/// The connection to one of the host's windows.
struct WindowRef : Ref<ScoriaWindow> {
    using Ref::Ref;

    void resize(uint32_t width, uint32_t height) const { check(scoria_window_resize(*this, width, height)); }
    void set_vsync(bool vsync) const { check(scoria_window_set_vsync(*this, vsync)); }

    /// What to draw this frame to, or nothing while the window is minimised.
    [[nodiscard]] std::optional<ScoriaBackBuffer> back_buffer() const {
        ScoriaBackBuffer back = {};
        return detail::is_presentable(scoria_window_back_buffer(*this, &back)) ? std::optional(back) : std::nullopt;
    }

    /// Shows the back buffer, after a submit. Returns false while the window is minimised or hidden.
    bool present() const { return detail::is_presentable(scoria_window_present(*this)); }
};

/// It must end before the host's window does.
using Window = Owner<WindowRef, scoria_window_destroy>;

} // namespace scoria
