// How a sample starts, and what it says when it ends.

namespace Samples;

internal static class Sample
{
    // Gives the exit status. A fault that the user can act on is one line, and not a stack trace.
    public static int Run(string name, string[] arguments, Action<Options> run)
    {
        try
        {
            run(Options.Parse(arguments));
            return 0;
        }
        catch (Exception error) when (error
            is ScoriaException or SampleException or IOException or UnauthorizedAccessException or DllNotFoundException)
        {
            Console.Error.WriteLine($"{name}: {error.Message}");
            return 1;
        }
    }

    // Has `render` submit frame 1 to --frames, or else to `count`. It is told of the last, which --capture saves.
    public static void RunFrames(GraphicsDevice device, Options options, int count, Action<int, bool> render)
    {
        int last = options.Frames ?? count;
        for (int frame = 1; frame < last; frame++)
        {
            render(frame, false);
        }
        if (options.Capture is null)
        {
            render(last, true);
            return;
        }
        device.BeginCapture();
        render(last, true);
        using FrameCapture capture = device.EndCapture();
        capture.Save(options.Capture);
        Console.WriteLine($"Wrote {Path.Combine(options.Capture, "frame.html")}");
    }

    public static void Save(string folder, string name, Size size, AsyncGPUReadbackRequest picture)
    {
        string path = Path.Combine(folder, $"{name}.png");
        Png.Save(path, size, picture.GetData<byte>());
        Console.WriteLine($"Wrote {path}");
    }

    public static void ReportLastFrame(GraphicsDevice device)
    {
        Statistics last = device.Statistics;
        Console.WriteLine($"Last frame: {last.DrawCalls} draw calls, {last.UploadBytes} upload bytes");
    }
}
