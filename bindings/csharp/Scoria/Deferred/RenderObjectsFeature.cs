// The built-in feature that draws some layers at an event, with overrides.

namespace Scoria;

/// <inheritdoc cref="FeatureType.RenderObjects"/>
public sealed unsafe class RenderObjectsFeature() : BuiltInFeature(FeatureType.RenderObjects)
{
    private ShaderTagId[] passNames = [];
    private Material? material;
    private ShaderTagId materialPass;
    private DepthState? depth;
    private StencilState? stencil;

    /// <inheritdoc cref="ScoriaBuiltInFeature.Event"/>
    public RenderPassEvent Event { get => desc.Event; set => Set(ref desc.Event, value); }

    /// <inheritdoc cref="ScoriaBuiltInFeature.Offset"/>
    public int Offset { get => desc.Offset; set => Set(ref desc.Offset, value); }

    /// <inheritdoc cref="ScoriaBuiltInFeature.Queue"/>
    public RenderQueueType Queue { get => desc.Queue; set => Set(ref desc.Queue, value); }

    /// <summary>At most 16 LightMode tags. With none, they are those that suit the event and the queue.</summary>
    public IReadOnlyList<ShaderTagId> PassNames { get => passNames; set => Set(ref passNames, [.. value]); }

    /// <summary>A material to draw everything with, in place of its own.</summary>
    public Material? OverrideMaterial { get => material; set => Set(ref material, value); }

    /// <summary>The tag of that material's pass. By default it is the first of the tags that are drawn.</summary>
    public ShaderTagId OverrideMaterialPass { get => materialPass; set => Set(ref materialPass, value); }

    /// <summary>Replaces the passes' own depth test and write, unless it is null.</summary>
    public DepthState? DepthState { get => depth; set => Set(ref depth, value); }

    /// <summary>Replaces the passes' own stencil state, unless it is null.</summary>
    public StencilState? StencilState { get => stencil; set => Set(ref stencil, value); }

    /// <inheritdoc cref="ScoriaBuiltInFeature.FieldOfView"/>
    public float FieldOfView { get => desc.FieldOfView; set => Set(ref desc.FieldOfView, value); }

    /// <inheritdoc cref="ScoriaBuiltInFeature.CameraOffset"/>
    public Vector3 CameraOffset { get => desc.CameraOffset; set => Set(ref desc.CameraOffset, value); }

    /// <inheritdoc cref="ScoriaBuiltInFeature.RestoreCamera"/>
    public bool RestoreCamera { get => desc.RestoreCamera; set => Set(ref desc.RestoreCamera, value); }

    internal override ScoriaBuiltInFeature ToNative(DeferredRenderPipeline pipeline)
    {
        ScoriaBuiltInFeature native = base.ToNative(pipeline);
        SetIds<ShaderTagId>(ref native.PassTags[0], DrawingSettings.MaxShaderPasses, passNames, nameof(PassNames));
        native.OverrideMaterial = material is null ? 0 : pipeline.NameOverride(material).Value;
        native.OverridePassTag = materialPass.Value;
        (native.OverrideDepth, native.OverrideStencil) = (depth.HasValue, stencil.HasValue);
        native.DepthWrite = depth?.WriteEnabled ?? native.DepthWrite;
        native.DepthTest = depth?.Test ?? native.DepthTest;
        native.Stencil = stencil ?? native.Stencil;
        return native;
    }
}
