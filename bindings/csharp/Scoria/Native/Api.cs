// The two parts of the raw layer that are not generated.

namespace Scoria.Native;

public static partial class Api
{
    /// <summary>
    /// The native library: libscoria.so, libscoria.dylib or libscoria.dll. It has the prefix on Windows too, where
    /// scoria.dll would be the same file name as this assembly's.
    /// </summary>
    public const string Library = "libscoria";
}

/// <summary>The four-byte boolean of the C API.</summary>
public readonly struct ScoriaBool
{
    private readonly uint word;

    private ScoriaBool(uint word) => this.word = word;

    /// <summary>Gives 1 or 0.</summary>
    public static implicit operator ScoriaBool(bool value) => new(value ? 1u : 0u);

    /// <summary>Anything but 0 is true.</summary>
    public static implicit operator bool(ScoriaBool value) => value.word != 0;
}
