// The part of the frame loop that Unity's engine plays: it keeps a pipeline for the current asset, and calls it.

namespace Scoria;

/// <summary>Renders frames with the pipeline of an asset. One thread uses it at a time.</summary>
/// <param name="device">The device to render on. It stays the caller's to dispose of.</param>
/// <param name="asset">The first asset.</param>
public sealed class RenderPipelineManager(GraphicsDevice device, RenderPipelineAsset asset) : IDisposable
{
    [ThreadStatic]
    private static GraphicsDevice? renderingDevice;

    private readonly GraphicsDevice device = NotNull(device, nameof(device));
    private (RenderPipelineAsset Asset, int Version) source;
    private bool disposed;

    /// <summary>The asset whose pipeline draws the next frame.</summary>
    public RenderPipelineAsset Asset { get; set; } = asset;

    /// <summary>The pipeline that drew the last frame.</summary>
    public RenderPipeline? CurrentPipeline { get; private set; }

    internal static GraphicsDevice? RenderingDevice => renderingDevice;

    /// <summary>Begins a frame, and has the pipeline render it.</summary>
    /// <param name="time">The time that shaders see, in seconds.</param>
    /// <param name="cameras">What to draw. Keep the array, so that a frame allocates nothing.</param>
    public void Render(double time, Camera[] cameras)
    {
        if (disposed)
        {
            throw new ObjectDisposedException(nameof(RenderPipelineManager));
        }
        NotNull(cameras, nameof(cameras));
        GraphicsDevice? outer = renderingDevice;
        renderingDevice = device;
        try
        {
            UpToDatePipeline().RenderFrame(device.BeginFrame(time), cameras);
        }
        finally
        {
            renderingDevice = outer;
        }
    }

    /// <summary>Disposes of the pipeline.</summary>
    public void Dispose()
    {
        disposed = true;
        DisposePipeline();
    }

    private RenderPipeline UpToDatePipeline()
    {
        RenderPipelineAsset asset = NotNull(Asset, nameof(Asset));
        int version = asset.Version;
        if (CurrentPipeline is not { Disposed: false } || source.Asset != asset || source.Version != version)
        {
            DisposePipeline();
            (CurrentPipeline, source) = (asset.Create(), (asset, version));
        }
        return CurrentPipeline;
    }

    private void DisposePipeline()
    {
        RenderPipeline? former = CurrentPipeline;
        CurrentPipeline = null;
        former?.Dispose();
    }
}
