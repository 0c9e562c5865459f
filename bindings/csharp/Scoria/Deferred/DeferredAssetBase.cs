// What the deferred pipeline's two kinds of asset share.

namespace Scoria;

/// <summary>A <see cref="DeferredRenderPipelineAsset"/> or a <see cref="DeferredRenderPipelineFile"/>.</summary>
public abstract class DeferredAssetBase : RenderPipelineAsset
{
    private protected DeferredAssetBase() => RendererFeatures = new FeatureList<RendererFeature>(this);

    /// <summary>The host's features, in order. The next frame creates new ones, and disposes of removed ones.</summary>
    public IList<RendererFeature> RendererFeatures { get; }

    internal abstract void ApplySettings(DeferredRenderPipeline pipeline);

    /// <inheritdoc/>
    protected sealed override RenderPipeline CreatePipeline() => new DeferredRenderPipeline(DeviceScope.Current!, this);
}
