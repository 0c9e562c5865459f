// Drawing to the host's windows.

using System.Diagnostics.CodeAnalysis;

namespace Scoria;

/// <summary>
/// The connection to one of the host's windows. Dispose of it, or of its device, before destroying the native window:
/// no finalizer does that, because one could come too late.
/// </summary>
public sealed unsafe class Window : GraphicsResource
{
    private readonly BackBuffer backBuffer;

    /// <summary>Connects to a window. A device may have any number.</summary>
    /// <param name="device">The device that draws to it.</param>
    /// <param name="native">The window system's handles.</param>
    /// <param name="width">In pixels. Wayland needs it; other window systems know the size themselves.</param>
    /// <param name="height">In pixels, likewise.</param>
    /// <param name="vsync">Whether presenting waits for the display.</param>
    /// <param name="name">Shown in messages.</param>
    public Window(
        GraphicsDevice device,
        NativeWindow native,
        int width = 0,
        int height = 0,
        bool vsync = true,
        string? name = null) : base(device)
    {
        backBuffer = new(device);
        ScoriaWindowDesc desc;
        ScoriaWindow handle;
        Check(scoria_window_desc_init(&desc, SizeOf<ScoriaWindowDesc>()));
        fixed (byte* text = Encode(name))
        {
            desc.Name = text;
            desc.Display = (void*)native.Display;
            (desc.System, desc.Window) = (native.System, native.Window);
            (desc.Width, desc.Height, desc.Vsync) = ((uint)width, (uint)height, vsync);
            Check(scoria_window_create(device.Handle, &desc, &handle));
        }
        Id = handle.Id;
        EndOnlyByDispose();
        device.EndOnlyByDispose();
    }

    /// <summary>The handle, for the raw layer.</summary>
    public ScoriaWindow Handle => new() { Id = Id };

    /// <inheritdoc cref="scoria_window_resize"/>
    public void Resize(int width, int height) => Check(scoria_window_resize(Handle, (uint)width, (uint)height));

    /// <inheritdoc cref="scoria_window_set_vsync"/>
    public void SetVSync(bool vsync) => Check(scoria_window_set_vsync(Handle, vsync));

    /// <summary>
    /// Gives the sRGB target that this frame draws to, at the window's present size. Call it every frame. The target
    /// stays the window's.
    /// </summary>
    /// <returns>False while the window is minimised.</returns>
    /// <exception cref="ScoriaException">The surface is lost.</exception>
    public bool TryGetBackBuffer([NotNullWhen(true)] out Texture? target)
    {
        ScoriaBackBuffer native;
        target = IsPresentable(scoria_window_back_buffer(Handle, &native)) ? backBuffer : null;
        target?.Assign(native.Texture);
        return target is not null;
    }

    /// <summary>Shows the back buffer as the submits so far leave it. With vsync, it waits for the display.</summary>
    /// <returns>False while the window is minimised or hidden.</returns>
    /// <exception cref="ScoriaException">The surface is lost.</exception>
    public bool TryPresent() => IsPresentable(scoria_window_present(Handle));

    private protected override Status ReleaseHandle(ulong id)
    {
        backBuffer.Dispose();
        return scoria_window_destroy(new() { Id = id });
    }

    private static bool IsPresentable(Status status)
    {
        if (status != Status.NotPresentable)
        {
            Check(status);
        }
        return status == Status.Ok;
    }

    private sealed class BackBuffer(GraphicsDevice device) : Texture(device)
    {
        private protected override Status ReleaseHandle(ulong id) => Status.Ok;
    }
}

/// <summary>A window, as its window system knows it.</summary>
/// <param name="System">Says what the two handles are.</param>
/// <param name="Display">The connection or module that the window belongs to.</param>
/// <param name="Window">The window.</param>
public record struct NativeWindow(WindowSystem System, nint Display, ulong Window)
{
    /// <summary>An HINSTANCE and an HWND.</summary>
    public static NativeWindow Win32(nint instance, nint window) => new(WindowSystem.Win32, instance, (nuint)window);

    /// <summary>A Display* and a Window.</summary>
    public static NativeWindow Xlib(nint display, nuint window) => new(WindowSystem.Xlib, display, window);

    /// <summary>An xcb_connection_t* and an xcb_window_t.</summary>
    public static NativeWindow Xcb(nint connection, uint window) => new(WindowSystem.Xcb, connection, window);

    /// <summary>A wl_display* and a wl_surface*.</summary>
    public static NativeWindow Wayland(nint display, nint surface) =>
        new(WindowSystem.Wayland, display, (nuint)surface);

    /// <summary>A CAMetalLayer*.</summary>
    public static NativeWindow Metal(nint layer) => new(WindowSystem.Metal, 0, (nuint)layer);

    /// <summary>A VkSurfaceKHR on the device's instance. It stays the host's.</summary>
    public static NativeWindow Vulkan(ulong surface) => new(WindowSystem.Vulkan, 0, surface);
}
