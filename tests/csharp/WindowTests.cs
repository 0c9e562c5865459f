// Windows, by what the X server shows.

using System.Threading;
using Scoria.Native;

namespace Scoria.Tests;

internal static class WindowTests
{
    public static void APipelineDrawsToAWindowOfAnySize(Stage s)
    {
        s.Put(s.Red, 0);
        s.Put(s.Blue, 2);
        using var native = new XWindow(Stage.Cells, 4);
        using var window = new Window(s.Device, native.Native);
        using var manager = new RenderPipelineManager(s.Device, new StripAsset());
        Camera[] cameras = [s.Camera];
        bool Frame()
        {
            s.Camera.TargetTexture = window.TryGetBackBuffer(out Texture? target) ? target : null;
            manager.Render(0, cameras);
            return window.TryPresent();
        }

        Holds(Frame());
        Shows(native, "R.B.....");
        native.Resize(2 * Stage.Cells, 3);
        window.SetVSync(false);
        Holds(Frame());
        Same((s.Camera.PixelWidth, s.Camera.PixelHeight), (16, 3));
        Shows(native, "RR..BB..........");

        long before = GC.GetAllocatedBytesForCurrentThread();
        Holds(Frame() && Frame());
        Same(GC.GetAllocatedBytesForCurrentThread() - before, 0);
    }

    public static void AMinimisedWindowIsAnOrdinaryOutcome(Stage s)
    {
        using var native = new XWindow(4, 4);
        var window = new Window(s.Device, native.Native, name: "editor");
        Holds(window.TryGetBackBuffer(out Texture? target));
        window.Resize(0, 0);
        Same((window.TryGetBackBuffer(out target), target, window.TryPresent()), (false, null, false));

        window.Resize(4, 4);
        Holds(window.TryGetBackBuffer(out target));
        target!.Dispose();
        Holds(window.TryGetBackBuffer(out target));
        s.Cmd.SetRenderTarget(target);
        s.Cmd.ClearRenderTarget(RTClearFlags.Color, new(1, 1, 0, 1));
        s.Flush();
        s.Context.Submit();
        Holds(window.TryPresent());
        Shows(native, "YYYY");

        window.Dispose();
        Throws<ObjectDisposedException>("Window", () => window.TryPresent());
        Throws<ObjectDisposedException>("BackBuffer", () => s.Cmd.SetRenderTarget(target));
    }

    public static void NoFinalizerEndsAWindowOrItsDevice(Stage _)
    {
        using var native = new XWindow(4, 4);
        var (context, handle, bystander) = Garbage.From(() =>
        {
            var window = new Window(new GraphicsDevice(), native.Native);
            return (window.Device.Handle, window.Handle, new GraphicsDevice().Handle);
        });
        Garbage.CollectUntil(() => !LifetimeTests.IsLive(bystander));
        Garbage.Collect();
        Same((Api.scoria_window_destroy(handle), Api.scoria_context_destroy(context)), (Status.Ok, Status.Ok));
    }

    /// <summary>Waits for the picture, because a driver may present from a thread of its own.</summary>
    private static void Shows(XWindow native, string expected)
    {
        string Picture() => Stage.Letters(native.TopRow(expected.Length));
        SpinWait.SpinUntil(() => Picture() == expected, TimeSpan.FromSeconds(10));
        Same(Picture(), expected);
    }
}
