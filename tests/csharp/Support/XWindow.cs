// A real window on the X server that DISPLAY names.

namespace Scoria.Tests;

internal sealed class XWindow : IDisposable
{
    private const string Library = "libX11.so.6";
    private const int ZPixmap = 2;

    private readonly nint display = XOpenDisplay(0);
    private readonly nuint window;

    public XWindow(int width, int height)
    {
        Holds(display != 0, "there is no X server");
        window = XCreateSimpleWindow(display, XDefaultRootWindow(display), 0, 0, width, height, 0, 0, 0);
        XMapWindow(display, window);
        XSync(display, 0);
    }

    public NativeWindow Native => NativeWindow.Xlib(display, window);

    public void Resize(int width, int height)
    {
        XResizeWindow(display, window, width, height);
        XSync(display, 0);
    }

    /// <summary>The top row as it is on screen, with red in the lowest byte.</summary>
    public uint[] TopRow(int width)
    {
        nint image = XGetImage(display, window, 0, 0, width, 1, uint.MaxValue, ZPixmap);
        var pixels = Enumerable.Range(0, width).Select(x => (uint)XGetPixel(image, x, 0));
        uint[] row = [.. pixels.Select(pixel => System.Buffers.Binary.BinaryPrimitives.ReverseEndianness(pixel << 8))];
        XDestroyImage(image);
        return row;
    }

    /// <summary>Closing the connection destroys the window too.</summary>
    public void Dispose() => XCloseDisplay(display);

    [DllImport(Library)]
    private static extern nint XOpenDisplay(nint name);

    [DllImport(Library)]
    private static extern nuint XDefaultRootWindow(nint display);

    [DllImport(Library)]
    private static extern nuint XCreateSimpleWindow(
        nint display, nuint parent, int x, int y, int width, int height, int borderWidth, nuint border, nuint fill);

    [DllImport(Library)]
    private static extern void XMapWindow(nint display, nuint window);

    [DllImport(Library)]
    private static extern void XResizeWindow(nint display, nuint window, int width, int height);

    [DllImport(Library)]
    private static extern void XSync(nint display, int discard);

    [DllImport(Library)]
    private static extern nint XGetImage(
        nint display, nuint window, int x, int y, int width, int height, nuint planes, int format);

    [DllImport(Library)]
    private static extern nuint XGetPixel(nint image, int x, int y);

    [DllImport(Library)]
    private static extern void XDestroyImage(nint image);

    [DllImport(Library)]
    private static extern void XCloseDisplay(nint display);
}
