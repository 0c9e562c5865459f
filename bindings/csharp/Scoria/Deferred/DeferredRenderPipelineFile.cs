// The deferred pipeline's settings, as a TOML file.

using System.IO;

namespace Scoria;

/// <summary>
/// Settings and built-in features for a <see cref="DeferredRenderPipeline"/>, from a TOML file. The next frame applies
/// them, or throws with the name and the line of a fault.
/// </summary>
/// <param name="name">The file's name, for messages.</param>
/// <param name="contents">Its bytes, which are copied.</param>
public sealed unsafe class DeferredRenderPipelineFile(string name, ReadOnlySpan<byte> contents) : DeferredAssetBase
{
    private byte[] bytes = contents.ToArray();

    /// <summary>Reads the file at this path, which becomes its name.</summary>
    public DeferredRenderPipelineFile(string path) : this(path, File.ReadAllBytes(path))
    {
    }

    /// <summary>The file's name.</summary>
    public string Name { get; } = NotNull(name, nameof(name));

    /// <summary>Reads the file again, with <see cref="Name"/> as its path. Any thread may call it.</summary>
    public void Reload() => Reload(File.ReadAllBytes(Name));

    /// <summary>Replaces the file's bytes. Any thread may call it.</summary>
    public void Reload(ReadOnlySpan<byte> contents) => SetProperty(ref bytes, contents.ToArray());

    internal override void ApplySettings(DeferredRenderPipeline pipeline)
    {
        byte[] current = bytes;
        fixed (byte* text = Encode(Name), first = current)
        {
            Check(scoria_deferred_load_asset(pipeline.Handle, text, first, (nuint)current.Length), pipeline);
        }
    }
}
