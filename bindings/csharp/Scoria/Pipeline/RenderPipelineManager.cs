// The part of the frame loop that Unity's engine plays: it keeps a pipeline for the current asset, and calls it.

namespace Scoria;

/// <summary>Renders frames with the pipeline of an asset. One thread uses it at a time.</summary>
/// <param name="device">The device to render on. It stays the caller's to dispose of.</param>
/// <param name="asset">The first asset.</param>
public sealed class RenderPipelineManager(GraphicsDevice device, RenderPipelineAsset asset) : IDisposable
{
    private readonly GraphicsDevice device = NotNull(device, nameof(device));
    private (RenderPipelineAsset Asset, int Version) source;
    private bool disposed;

    /// <summary>The asset whose pipeline draws the next frame.</summary>
    public RenderPipelineAsset Asset { get; set; } = asset;

    /// <summary>The pipeline that drew the last frame.</summary>
    public RenderPipeline? CurrentPipeline { get; private set; }

    /// <summary>Begins a frame, and has the pipeline render it. Where that throws, its work is dropped.</summary>
    /// <param name="time">The time that shaders see, in seconds.</param>
    /// <param name="cameras">What to draw. Keep the array, so that a frame allocates nothing.</param>
    public void Render(double time, Camera[] cameras)
    {
        NotNull(cameras, nameof(cameras));
        using var scope = new DeviceScope(device);
        try
        {
            UpToDatePipeline().RenderFrame(device.BeginFrame(time), cameras);
        }
        catch when (!device.IsDisposed)
        {
            new ScriptableRenderContext(device).Discard();
            throw;
        }
    }

    /// <summary>The pipeline that will draw the next frame. It is created or updated now, where that is due.</summary>
    /// <exception cref="InvalidCastException">The asset creates another kind of pipeline.</exception>
    public T GetPipeline<T>() where T : RenderPipeline
    {
        using var scope = new DeviceScope(device);
        return (T)UpToDatePipeline();
    }

    /// <summary>Disposes of the pipeline.</summary>
    public void Dispose()
    {
        disposed = true;
        DisposePipeline();
    }

    private RenderPipeline UpToDatePipeline()
    {
        if (disposed)
        {
            throw new ObjectDisposedException(nameof(RenderPipelineManager));
        }
        RenderPipelineAsset asset = NotNull(Asset, nameof(Asset));
        int version = asset.Version;
        bool isStale = source.Asset != asset || source.Version != version;

        // An update that throws may be half done, so the next frame tries again whatever the asset is by then.
        source = default;
        if (CurrentPipeline is not { Disposed: false } || (isStale && !CurrentPipeline.TryUpdate(asset)))
        {
            DisposePipeline();
            CurrentPipeline = asset.Create();
        }
        source = (asset, version);
        return CurrentPipeline;
    }

    private void DisposePipeline()
    {
        RenderPipeline? former = CurrentPipeline;
        CurrentPipeline = null;
        former?.Dispose();
    }
}
