// The part of GLFW 3 that the samples call.

using System.Reflection;

namespace Samples;

internal static partial class Glfw
{
    public const int Iconified = 0x00020002, ClientApi = 0x00022001, NoApi = 0;
    public const int KeyEscape = 256, MouseButtonLeft = 0, Press = 1;

    private const string Library = "glfw";

    public delegate void PairCallback(nint window, double x, double y);

    public delegate void KeyCallback(nint window, int key, int scanCode, int action, int modifiers);

    static Glfw() => NativeLibrary.SetDllImportResolver(Assembly.GetExecutingAssembly(), (_, assembly, path) =>
        NativeLibrary.Load(OperatingSystem.IsWindows() ? "glfw3.dll" : "libglfw.so.3", assembly, path));

    [LibraryImport(Library)] public static partial int glfwInit();
    [LibraryImport(Library)] public static partial void glfwTerminate();
    [LibraryImport(Library)] public static partial int glfwGetError(out nint description);
    [LibraryImport(Library)] public static partial void glfwPollEvents();
    [LibraryImport(Library)] public static partial void glfwWaitEventsTimeout(double seconds);

    [LibraryImport(Library, StringMarshalling = StringMarshalling.Utf8)]
    public static partial nint glfwCreateWindow(int width, int height, string title, nint monitor, nint share);

    [LibraryImport(Library)] public static partial void glfwWindowHint(int hint, int value);
    [LibraryImport(Library)] public static partial void glfwSetWindowTitle(nint window, ReadOnlySpan<byte> title);
    [LibraryImport(Library)] public static partial int glfwWindowShouldClose(nint window);
    [LibraryImport(Library)] public static partial void glfwSetWindowShouldClose(nint window, int value);
    [LibraryImport(Library)] public static partial int glfwGetWindowAttrib(nint window, int attribute);
    [LibraryImport(Library)] public static partial void glfwGetFramebufferSize(nint window, out int x, out int y);

    [LibraryImport(Library)] public static partial int glfwGetMouseButton(nint window, int button);
    [LibraryImport(Library)] public static partial void glfwGetCursorPos(nint window, out double x, out double y);
    [LibraryImport(Library)] public static partial void glfwSetCursorPosCallback(nint window, PairCallback callback);
    [LibraryImport(Library)] public static partial void glfwSetScrollCallback(nint window, PairCallback callback);
    [LibraryImport(Library)] public static partial void glfwSetKeyCallback(nint window, KeyCallback callback);

    [LibraryImport(Library)] public static partial nint glfwGetWin32Window(nint window);
    [LibraryImport(Library)] public static partial nint glfwGetX11Display();
    [LibraryImport(Library)] public static partial nuint glfwGetX11Window(nint window);
    [LibraryImport(Library)] public static partial nint glfwGetWaylandDisplay();
    [LibraryImport(Library)] public static partial nint glfwGetWaylandWindow(nint window);
}
