// The command line, which is that of the C++ samples. Nothing is guessed, clamped or ignored.

using System.Globalization;

namespace Samples;

// Without --out, the pictures go to the folder of --capture.
internal sealed record Options(string? Out, string? Capture, Size Size, int? Frames)
{
    public static Options Parse(string[] arguments)
    {
        (string? folder, string? capture, Size? size, int? frames) = (null, null, null, null);
        foreach (string argument in arguments)
        {
            SampleException Expected(string form) => new($"bad option \"{argument}\": expected {form}");
            switch (argument.Split('=', 2))
            {
                case ["--out", { Length: > 0 } value]:
                    folder = value;
                    break;
                case ["--capture", { Length: > 0 } value]:
                    capture = value;
                    break;
                case ["--size", string value]:
                    size = value.Split('x').Select(side => Count(side, 4096)).ToArray() is [int width, int height]
                        ? new(width, height)
                        : throw Expected("--size=WxH, each from 1 to 4096");
                    break;
                case ["--frames", string value]:
                    frames = Count(value, 1_000_000) ?? throw Expected("--frames=N, from 1 to 1000000");
                    break;
                default:
                    throw Expected("--out=DIR, --capture=DIR, --size=WxH or --frames=N");
            }
        }
        return new(folder ?? capture, capture, size ?? (folder is null ? new(1280, 720) : new(1600, 900)), frames);
    }

    private static int? Count(string text, int most) =>
        int.TryParse(text, NumberStyles.None, null, out int count) && count >= 1 && count <= most ? count : null;
}

internal readonly record struct Size(int Width, int Height)
{
    public Size Halved(int times) => new(Math.Max(Width >> times, 1), Math.Max(Height >> times, 1));
}

// A reason to stop that the user can act on.
internal sealed class SampleException(string message) : Exception(message);
