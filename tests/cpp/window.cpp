// A real X11 window. Xlib and its macros come before the wrapper, as they may in a host.
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <unistd.h>

#include "stage.h"

namespace {

struct Desktop {
    Desktop() {
        XMapWindow(display, window);
        XSync(display, False);
    }
    ~Desktop() { XCloseDisplay(display); }

    static Display *connect() {
        Display *display = XOpenDisplay(nullptr);
        if (display) return display;
        std::fputs("these tests need an X display\n", stderr);
        std::exit(EXIT_FAILURE);
    }

    // The window's top row, once it is as expected or five seconds have passed: a driver may present a little later.
    std::string await(const std::string &expected) const {
        std::string row;
        for (int tries = 0; tries < 500 && row != expected; tries++, usleep(10000)) {
            XImage *image = XGetImage(display, window, 0, 0, unsigned(expected.size()), 1, AllPlanes, ZPixmap);
            std::vector<uint32_t> texels;
            for (int x = 0; x < image->width; x++) texels.push_back(__builtin_bswap32(XGetPixel(image, x, 0) << 8));
            XDestroyImage(image);
            row = letters(texels);
        }
        return row;
    }

    Display *display = connect();
    Window window = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, CELLS, 1, 0, 0, 0);
};

// The test kit runs where there may be no X server.
const bool is_headless = std::getenv("SCORIA_TEST_HEADLESS");

} // namespace

TEST(a_window_shows_its_back_buffer_and_being_minimised_is_no_failure) {
    if (is_headless) return SKIP("a display");
    const Desktop desktop;
    const scoria::Window window = s.context.create_window({SCORIA_WINDOW_SYSTEM_XLIB, desktop.display, desktop.window});
    const auto show = [&](const std::string &expected) {
        SAME_TEXT(s.draw(), expected);
        const std::optional<ScoriaBackBuffer> back = window.back_buffer();
        CHECK(back && back->width == CELLS && back->height == 1);
        s.cmd.blit(s.color, back.value_or(ScoriaBackBuffer{}).texture);
        s.flush();
        s.context.submit();
        CHECK(window.present());
        SAME_TEXT(desktop.await(expected), expected);
    };
    const scoria::Renderer renderers[] = {s.put(s.red, 1), s.put(s.blue, 6)};
    show(".R....B.");

    window.resize(0, 0);
    CHECK(!window.back_buffer() && !window.present());

    window.resize(CELLS, 1);
    window.set_vsync(false);
    renderers[0].set_material(0, s.green);
    show(".G....B.");
}

TEST(a_window_that_has_gone_is_a_failure) {
    if (is_headless) return SKIP("a display");
    const Desktop desktop;
    scoria::Window window = s.context.create_window({SCORIA_WINDOW_SYSTEM_XLIB, desktop.display, desktop.window});
    const scoria::WindowRef name = window;
    window = {};
    FAILS(INVALID_HANDLE, "window", CHECK(!name.back_buffer()));
    FAILS(INVALID_HANDLE, "window", CHECK(!name.present()));
}
