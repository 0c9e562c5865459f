// What the features that need no code have in common, and the two that colour what they choose.

namespace Scoria;

/// <summary>One of an asset's built-in features. A change to it is a change to each asset that holds it.</summary>
public abstract unsafe class BuiltInFeature
{
    private protected ScoriaBuiltInFeature desc;
    private string? name;

    private protected BuiltInFeature(FeatureType type)
    {
        ScoriaBuiltInFeature defaults;
        Check(scoria_built_in_feature_init(&defaults, SizeOf<ScoriaBuiltInFeature>()));
        desc = defaults with { FeatureType = type };
    }

    internal event Action? Changed;

    /// <summary>For messages. It is unique in the pipeline, or null.</summary>
    public string? Name { get => name; set => Set(ref name, value); }

    /// <summary>The cameras that it applies to. The default is all.</summary>
    public CameraTypes CameraTypes
    {
        get => (CameraTypes)desc.CameraTypes;
        set => Set(ref desc.CameraTypes, (uint)value);
    }

    /// <inheritdoc cref="ScoriaBuiltInFeature.Enabled"/>
    public bool Enabled { get => desc.Enabled; set => Set(ref desc.Enabled, value); }

    /// <inheritdoc cref="ScoriaBuiltInFeature.LayerMask"/>
    public int LayerMask { get => (int)desc.LayerMask; set => Set(ref desc.LayerMask, (uint)value); }

    /// <inheritdoc cref="ScoriaBuiltInFeature.RenderingLayerMask"/>
    public uint RenderingLayerMask { get => desc.RenderingLayerMask; set => Set(ref desc.RenderingLayerMask, value); }

    internal virtual ScoriaBuiltInFeature ToNative(DeferredRenderPipeline pipeline) =>
        desc with { Name = name is null ? 0 : (uint)Shader.PropertyToID(name) };

    private protected void Set<T>(ref T field, T value)
    {
        if (!EqualityComparer<T>.Default.Equals(field, value))
        {
            field = value;
            Changed?.Invoke();
        }
    }
}

/// <inheritdoc cref="FeatureType.OcclusionHighlight"/>
public sealed class OcclusionHighlightFeature() : BuiltInFeature(FeatureType.OcclusionHighlight)
{
    /// <inheritdoc cref="ScoriaBuiltInFeature.Color"/>
    public Vector4 Color { get => desc.Color; set => Set(ref desc.Color, value); }

    /// <inheritdoc cref="ScoriaBuiltInFeature.Bias"/>
    public float Bias { get => desc.Bias; set => Set(ref desc.Bias, value); }
}

/// <inheritdoc cref="FeatureType.Outline"/>
public sealed class OutlineFeature() : BuiltInFeature(FeatureType.Outline)
{
    /// <inheritdoc cref="ScoriaBuiltInFeature.Color"/>
    public Vector4 Color { get => desc.Color; set => Set(ref desc.Color, value); }

    /// <inheritdoc cref="ScoriaBuiltInFeature.Width"/>
    public float Width { get => desc.Width; set => Set(ref desc.Width, value); }

    /// <inheritdoc cref="ScoriaBuiltInFeature.Downsample"/>
    public int Downsample { get => (int)desc.Downsample; set => Set(ref desc.Downsample, (uint)value); }
}
