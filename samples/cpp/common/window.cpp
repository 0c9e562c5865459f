// GLFW opens the window and makes its VkSurfaceKHR, so one path serves Win32, X11 and Wayland. A host that has native
// handles gives those to scoria::WindowDesc instead.
#include "window.h"

#define GLFW_INCLUDE_NONE
#define GLFW_INCLUDE_VULKAN
#include <GLFW/glfw3.h>

#include <stdexcept>

#include "cleanup.h"

namespace {

void expect(bool holds, const std::string &fault) {
    if (holds) return;
    const char *cause = nullptr;
    glfwGetError(&cause);
    throw std::runtime_error(fault + " (" + (cause ? cause : "no cause given") + "); --out=DIR draws without a window");
}

struct Controls {
    Orbit orbit;
    double x = 0, y = 0; // Where the cursor was last.

    static Controls &of(GLFWwindow *window) { return *static_cast<Controls *>(glfwGetWindowUserPointer(window)); }

    void attach(GLFWwindow *to) {
        glfwSetWindowUserPointer(to, this);
        glfwGetCursorPos(to, &x, &y);
        glfwSetCursorPosCallback(to, [](GLFWwindow *window, double new_x, double new_y) {
            Controls &self = of(window);
            const double right = new_x - std::exchange(self.x, new_x), down = new_y - std::exchange(self.y, new_y);
            if (glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT) != GLFW_PRESS) return;
            self.orbit.move(float(right * -0.005), float(down * 0.005), 1);
        });
        glfwSetScrollCallback(to, [](GLFWwindow *window, double, double steps) {
            of(window).orbit.move(0, 0, float(std::pow(0.9, steps)));
        });
        glfwSetKeyCallback(to, [](GLFWwindow *window, int key, int, int, int) {
            if (key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(window, true);
        });
    }
};

// Shows the mean time of a frame, after the first one and then four times a second.
struct Title {
    std::string text;
    double since = glfwGetTime(), due = 0;
    int frames = 0;

    void count_frame(GLFWwindow *window) {
        const double now = glfwGetTime();
        frames++;
        if (now < due) return;
        char time[32];
        std::snprintf(time, sizeof time, ": %.1f ms", (now - since) * 1000 / frames);
        glfwSetWindowTitle(window, (text + time).c_str());
        *this = {text, now, now + 0.25};
    }
};

// In pixels, and zero while it is minimised.
Size size_of(GLFWwindow *window) {
    int width = 0, height = 0;
    if (!glfwGetWindowAttrib(window, GLFW_ICONIFIED)) glfwGetFramebufferSize(window, &width, &height);
    return {uint32_t(width), uint32_t(height)};
}

} // namespace

void run_window(scoria::ContextRef context, const std::string &name, const Options &options, Orbit orbit,
                const std::function<void(const Frame &)> &draw) {
    Controls controls = {orbit};
    Cleanup cleanup;
    expect(glfwInit(), "there is no display");
    cleanup.add(glfwTerminate);
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    GLFWwindow *native = glfwCreateWindow(options.size.width, options.size.height, name.c_str(), nullptr, nullptr);
    expect(native, "cannot open a window");
    controls.attach(native);

    const auto instance = static_cast<VkInstance>(context.vulkan_device().instance);
    VkSurfaceKHR surface;
    expect(glfwCreateWindowSurface(instance, native, nullptr, &surface) == VK_SUCCESS, "cannot draw to the window");
    cleanup.add([=] { vkDestroySurfaceKHR(instance, surface, nullptr); });
    scoria::WindowDesc desc(SCORIA_WINDOW_SYSTEM_VULKAN, nullptr, surface);
    desc.name = name.c_str();
    desc.width = options.size.width;
    desc.height = options.size.height;
    const scoria::Window window = context.create_window(desc);

    Title title = {name};
    for (uint64_t shown = 0; !glfwWindowShouldClose(native) && shown != options.frames; glfwPollEvents()) {
        const Size size = size_of(native);
        window.resize(size.width, size.height);
        const std::optional<ScoriaBackBuffer> target = window.back_buffer();
        if (target) draw({*target, look_at(controls.orbit.eye, controls.orbit.focus), float(glfwGetTime())});
        if (target && window.present()) {
            shown++;
            title.count_frame(native);
        } else {
            glfwWaitEventsTimeout(0.1);
            title = {name};
        }
    }
}
