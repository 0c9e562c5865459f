// The class that a host's pipeline derives from.

namespace Scoria;

/// <summary>Scripts a frame. A <see cref="RenderPipelineManager"/> creates it from its asset, and owns it.</summary>
public abstract class RenderPipeline : IDisposable
{
    /// <summary>Whether it has been disposed.</summary>
    public bool Disposed { get; private set; }

    /// <summary>Calls <see cref="Dispose(bool)"/>, the first time.</summary>
    public void Dispose()
    {
        if (!Disposed)
        {
            Disposed = true;
            Dispose(true);
        }
        GC.SuppressFinalize(this);
    }

    internal void RenderFrame(ScriptableRenderContext context, Camera[] cameras) => Render(context, cameras);

    /// <summary>Draws the cameras, and calls <see cref="ScriptableRenderContext.Submit"/> at least once.</summary>
    protected abstract void Render(ScriptableRenderContext context, Camera[] cameras);

    /// <summary>Takes on a changed asset, or another one, in place.</summary>
    /// <returns>False, the default, to be disposed of and replaced by a new pipeline from that asset.</returns>
    protected internal virtual bool TryUpdate(RenderPipelineAsset asset) => false;

    /// <summary>Disposes of what the pipeline created.</summary>
    protected virtual void Dispose(bool disposing)
    {
    }
}
