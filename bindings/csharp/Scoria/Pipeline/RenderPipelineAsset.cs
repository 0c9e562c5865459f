// The class that a pipeline's settings derive from.

using System.Threading;

namespace Scoria;

/// <summary>Pipeline settings. After a change, the next frame updates the pipeline, or else replaces it.</summary>
public abstract class RenderPipelineAsset
{
    private int version;

    internal int Version => Volatile.Read(ref version);

    /// <summary>Says that a setting has changed. Any thread may call it, at any time.</summary>
    public void SetDirty() => Interlocked.Increment(ref version);

    internal RenderPipeline Create() =>
        CreatePipeline() ?? throw new InvalidOperationException($"{this} created no pipeline");

    /// <summary>Creates a pipeline with the settings as they are now.</summary>
    protected abstract RenderPipeline CreatePipeline();

    /// <summary>For a setting's setter: stores the value, and calls <see cref="SetDirty"/> where it differs.</summary>
    protected void SetProperty<T>(ref T field, T value)
    {
        if (!EqualityComparer<T>.Default.Equals(field, value))
        {
            field = value;
            SetDirty();
        }
    }
}
