// The window that an engine would already have. Dragging orbits, the wheel zooms, Escape closes, and the title has the
// frame time. Scoria needs only `Native`.

using System.Diagnostics;
using System.Text.Unicode;
using static Samples.Glfw;

namespace Samples;

internal sealed class HostWindow : IDisposable
{
    private readonly string name;
    private readonly Orbit orbit;
    private readonly nint window;
    private readonly Stopwatch clock = Stopwatch.StartNew();

    // GLFW holds only pointers to these, which the collector does not see.
    private readonly PairCallback onCursor, onScroll;
    private readonly KeyCallback onKey;

    private (double X, double Y) cursor;
    private (float Since, float Due, int Frames) title;

    public HostWindow(string name, Size size, Orbit orbit)
    {
        (this.name, this.orbit) = (name, orbit);
        Expect(glfwInit() != 0, "there is no display");
        glfwWindowHint(ClientApi, NoApi);
        window = glfwCreateWindow(size.Width, size.Height, name, 0, 0);
        Expect(window != 0, "cannot open a window");

        glfwGetCursorPos(window, out cursor.X, out cursor.Y);
        glfwSetCursorPosCallback(window, onCursor = (_, x, y) => MoveCursor(x, y));
        glfwSetScrollCallback(window, onScroll = (_, _, steps) => orbit.Move(0, 0, (float)Math.Pow(0.9, steps)));
        glfwSetKeyCallback(window, onKey = (_, key, _, _, _) => PressKey(key));
    }

    private float Time => (float)clock.Elapsed.TotalSeconds;

    private NativeWindow Native =>
        OperatingSystem.IsWindows()
            ? NativeWindow.Win32(NativeLibrary.GetMainProgramHandle(), glfwGetWin32Window(window))
        : glfwGetX11Display() != 0
            ? NativeWindow.Xlib(glfwGetX11Display(), glfwGetX11Window(window))
            : NativeWindow.Wayland(glfwGetWaylandDisplay(), glfwGetWaylandWindow(window));

    // In pixels, and zero while it is minimised.
    private Size Size
    {
        get
        {
            glfwGetFramebufferSize(window, out int width, out int height);
            return glfwGetWindowAttrib(window, Iconified) == 0 ? new(width, height) : default;
        }
    }

    // Has `render` draw each frame, at a time and to a target, until the window closes or has shown that many.
    public void Show(GraphicsDevice device, int? frames, Action<float, Texture> render)
    {
        using var screen = new Window(device, Native, Size.Width, Size.Height);
        for (int shown = 0; shown != frames && PollEvents();)
        {
            Size size = Size;
            screen.Resize(size.Width, size.Height);
            if (screen.TryGetBackBuffer(out Texture? target))
            {
                render(Time, target);
            }
            if (target is not null && screen.TryPresent())
            {
                shown++;
                CountFrame();
            }
            else
            {
                Rest();
            }
        }
    }

    public void Dispose()
    {
        glfwTerminate();
        GC.KeepAlive((onCursor, onScroll, onKey));
    }

    // Says whether the window stays open.
    private bool PollEvents()
    {
        glfwPollEvents();
        return glfwWindowShouldClose(window) == 0;
    }

    // Shows the mean time of a frame, after the first one and then four times a second.
    private void CountFrame()
    {
        float now = Time;
        title.Frames++;
        if (now >= title.Due)
        {
            Span<byte> text = stackalloc byte[128];
            Utf8.TryWrite(text, $"{name}: {(now - title.Since) * 1000 / title.Frames:F1} ms\0", out _);
            glfwSetWindowTitle(window, text);
            title = (now, now + 0.25f, 0);
        }
    }

    // Waits a little, for when there is nothing to draw to.
    private void Rest()
    {
        glfwWaitEventsTimeout(0.1);
        title = (Time, 0, 0);
    }

    private static void Expect(bool holds, string fault)
    {
        if (!holds)
        {
            _ = glfwGetError(out nint cause);
            throw new SampleException($"{fault} ({Marshal.PtrToStringUTF8(cause)}); --out=DIR draws without a window");
        }
    }

    private void MoveCursor(double x, double y)
    {
        if (glfwGetMouseButton(window, MouseButtonLeft) == Press)
        {
            orbit.Move((float)(x - cursor.X) * -0.005f, (float)(y - cursor.Y) * 0.005f, 1);
        }
        cursor = (x, y);
    }

    private void PressKey(int key)
    {
        if (key == KeyEscape)
        {
            glfwSetWindowShouldClose(window, 1);
        }
    }
}
