// The deferred pipeline's settings, as properties.

using System.Linq;

namespace Scoria;

/// <summary>Settings for a <see cref="DeferredRenderPipeline"/>. The next frame checks and applies a change.</summary>
public sealed unsafe class DeferredRenderPipelineAsset : DeferredAssetBase
{
    private ScoriaPipelineAsset desc;

    /// <summary>Starts from the defaults, with no features.</summary>
    public DeferredRenderPipelineAsset()
    {
        ScoriaPipelineAsset defaults;
        Check(scoria_pipeline_asset_init(&defaults, SizeOf<ScoriaPipelineAsset>()));
        (desc, BuiltInFeatures) = (defaults, new FeatureList<BuiltInFeature>(this));
    }

    /// <summary>The features that need no code. Their passes come first, where event and offset tie.</summary>
    public IList<BuiltInFeature> BuiltInFeatures { get; }

    /// <inheritdoc cref="ScoriaPipelineAsset.PreZ"/>
    public bool PreZ { get => desc.PreZ; set => SetProperty(ref desc.PreZ, value); }

    /// <inheritdoc cref="ScoriaPipelineAsset.OcclusionCulling"/>
    public bool OcclusionCulling { get => desc.OcclusionCulling; set => SetProperty(ref desc.OcclusionCulling, value); }

    /// <inheritdoc cref="ScoriaPipelineAsset.BatchingMode"/>
    public BatchingMode BatchingMode { get => desc.BatchingMode; set => SetProperty(ref desc.BatchingMode, value); }

    /// <inheritdoc cref="ScoriaPipelineAsset.GbufferLayout"/>
    public GbufferLayout GbufferLayout { get => desc.GbufferLayout; set => SetProperty(ref desc.GbufferLayout, value); }

    /// <inheritdoc cref="ScoriaPipelineAsset.ShadowSize"/>
    public int ShadowSize { get => (int)desc.ShadowSize; set => SetProperty(ref desc.ShadowSize, (uint)value); }

    /// <inheritdoc cref="ScoriaPipelineAsset.ShadowCascades"/>
    public int ShadowCascades
    {
        get => (int)desc.ShadowCascades;
        set => SetProperty(ref desc.ShadowCascades, (uint)value);
    }

    /// <inheritdoc cref="ScoriaPipelineAsset.ShadowDistance"/>
    public float ShadowDistance { get => desc.ShadowDistance; set => SetProperty(ref desc.ShadowDistance, value); }

    /// <inheritdoc cref="ScoriaPipelineAsset.ShadowSplits"/>
    public Vector3 ShadowSplits { get => desc.ShadowSplits; set => SetProperty(ref desc.ShadowSplits, value); }

    /// <inheritdoc cref="ScoriaPipelineAsset.ShadowDepthBias"/>
    public float ShadowDepthBias { get => desc.ShadowDepthBias; set => SetProperty(ref desc.ShadowDepthBias, value); }

    /// <inheritdoc cref="ScoriaPipelineAsset.ShadowNormalBias"/>
    public float ShadowNormalBias
    {
        get => desc.ShadowNormalBias;
        set => SetProperty(ref desc.ShadowNormalBias, value);
    }

    /// <inheritdoc cref="ScoriaPipelineAsset.ShadowSoftness"/>
    public float ShadowSoftness { get => desc.ShadowSoftness; set => SetProperty(ref desc.ShadowSoftness, value); }

    /// <inheritdoc cref="ScoriaPipelineAsset.RenderScale"/>
    public float RenderScale { get => desc.RenderScale; set => SetProperty(ref desc.RenderScale, value); }

    /// <inheritdoc cref="ScoriaPipelineAsset.BloomThreshold"/>
    public float BloomThreshold { get => desc.BloomThreshold; set => SetProperty(ref desc.BloomThreshold, value); }

    /// <inheritdoc cref="ScoriaPipelineAsset.BloomIntensity"/>
    public float BloomIntensity { get => desc.BloomIntensity; set => SetProperty(ref desc.BloomIntensity, value); }

    /// <inheritdoc cref="ScoriaPipelineAsset.ToneMapping"/>
    public ToneMapping ToneMapping { get => desc.ToneMapping; set => SetProperty(ref desc.ToneMapping, value); }

    /// <inheritdoc cref="ScoriaPipelineAsset.OpaqueLayerMask"/>
    public int OpaqueLayerMask
    {
        get => (int)desc.OpaqueLayerMask;
        set => SetProperty(ref desc.OpaqueLayerMask, (uint)value);
    }

    /// <inheritdoc cref="ScoriaPipelineAsset.TransparentLayerMask"/>
    public int TransparentLayerMask
    {
        get => (int)desc.TransparentLayerMask;
        set => SetProperty(ref desc.TransparentLayerMask, (uint)value);
    }

    internal override void ApplySettings(DeferredRenderPipeline pipeline)
    {
        ScoriaBuiltInFeature[] features = [.. BuiltInFeatures.Select(feature => feature.ToNative(pipeline))];
        fixed (ScoriaBuiltInFeature* first = features)
        {
            ScoriaPipelineAsset asset = desc with { Features = first, FeatureCount = (uint)features.Length };
            Check(scoria_deferred_set_asset(pipeline.Handle, &asset), pipeline);
        }
    }
}
