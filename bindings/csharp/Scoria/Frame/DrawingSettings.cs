// How DrawRenderers draws.

namespace Scoria;

/// <summary>How renderers are drawn.</summary>
public unsafe struct DrawingSettings
{
    /// <summary>The most tags that one draw can name.</summary>
    public const int MaxShaderPasses = 16;

    internal fixed uint Tags[MaxShaderPasses];
    private int tagCount;

    /// <summary>Draws each shader with its pass of this tag. A shader that has none is skipped.</summary>
    public DrawingSettings(ShaderTagId shaderPassName, SortingCriteria criteria = SortingCriteria.Default)
    {
        SetShaderPassName(0, shaderPassName);
        SortingCriteria = criteria;
    }

    /// <summary>The order of the draws.</summary>
    public SortingCriteria SortingCriteria { get; set; }

    /// <inheritdoc cref="ScoriaDrawingSettings.OverrideMaterial"/>
    public Material? OverrideMaterial { get; set; }

    /// <inheritdoc cref="ScoriaDrawingSettings.OverridePassTag"/>
    public ShaderTagId OverrideMaterialPass { get; set; }

    /// <summary>Sets a tag, or adds one after the last. Each shader draws with the first that it has.</summary>
    public void SetShaderPassName(int index, ShaderTagId shaderPassName)
    {
        if (index < 0 || index > tagCount || index == MaxShaderPasses)
        {
            string message = $"tags are set in order, and there are at most {MaxShaderPasses}";
            throw new ArgumentOutOfRangeException(nameof(index), index, message);
        }
        Tags[index] = shaderPassName.Value;
        tagCount = Math.Max(tagCount, index + 1);
    }

    /// <summary>The native form, given the address of <see cref="Tags"/>.</summary>
    internal readonly ScoriaDrawingSettings ToNative(uint* tags)
    {
        ScoriaDrawingSettings native;
        Check(scoria_drawing_settings_init(&native, SizeOf<ScoriaDrawingSettings>()));
        native.PassTags = tags;
        native.PassTagCount = (uint)tagCount;
        native.Sorting = (uint)SortingCriteria;
        native.OverrideMaterial = OverrideMaterial?.Handle ?? default;
        native.OverridePassTag = OverrideMaterialPass.Value;
        return native;
    }
}

/// <summary>What draws are sorted by.</summary>
[Flags]
public enum SortingCriteria
{
    /// <summary><see cref="CommonOpaque"/> up to queue 2500, and <see cref="CommonTransparent"/> above.</summary>
    Default = (int)SCORIA_SORT_DEFAULT,

    /// <inheritdoc cref="SCORIA_SORT_QUEUE"/>
    RenderQueue = (int)SCORIA_SORT_QUEUE,

    /// <inheritdoc cref="SCORIA_SORT_PRIORITY"/>
    RendererPriority = (int)SCORIA_SORT_PRIORITY,

    /// <inheritdoc cref="SCORIA_SORT_FRONT_TO_BACK"/>
    FrontToBack = (int)SCORIA_SORT_FRONT_TO_BACK,

    /// <inheritdoc cref="SCORIA_SORT_BACK_TO_FRONT"/>
    BackToFront = (int)SCORIA_SORT_BACK_TO_FRONT,

    /// <inheritdoc cref="SCORIA_SORT_STATE"/>
    OptimizeStateChanges = (int)SCORIA_SORT_STATE,

    /// <inheritdoc cref="SCORIA_SORT_CREATION"/>
    CreationOrder = (int)SCORIA_SORT_CREATION,

    /// <inheritdoc cref="SCORIA_SORT_OPAQUE"/>
    CommonOpaque = (int)SCORIA_SORT_OPAQUE,

    /// <inheritdoc cref="SCORIA_SORT_TRANSPARENT"/>
    CommonTransparent = (int)SCORIA_SORT_TRANSPARENT,
}
