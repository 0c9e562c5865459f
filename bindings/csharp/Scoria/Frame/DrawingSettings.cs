// How DrawRenderers draws.

namespace Scoria;

/// <summary>How renderers are drawn.</summary>
public unsafe struct DrawingSettings
{
    /// <summary>The most tags that one draw can name.</summary>
    public const int MaxShaderPasses = 16;

    private fixed uint tags[MaxShaderPasses];
    private int tagCount;

    /// <summary>Draws each shader with its pass of this tag. A shader that has none is skipped.</summary>
    public DrawingSettings(ShaderTagId shaderPassName) => SetShaderPassName(0, shaderPassName);

    /// <summary>Replaces the depth state of every pass, unless it is null.</summary>
    public DepthState? OverrideDepth { get; set; }

    /// <summary>Sets a tag, or adds one after the last. Each shader draws with the first that it has.</summary>
    public void SetShaderPassName(int index, ShaderTagId shaderPassName)
    {
        if (index < 0 || index > tagCount || index == MaxShaderPasses)
        {
            string message = $"tags are set in order, and there are at most {MaxShaderPasses}";
            throw new ArgumentOutOfRangeException(nameof(index), index, message);
        }
        tags[index] = shaderPassName.Value;
        tagCount = Math.Max(tagCount, index + 1);
    }

    /// <summary>The native form, which points into <paramref name="settings"/>.</summary>
    internal static ScoriaDrawingSettings ToNative(DrawingSettings* settings)
    {
        ScoriaDrawingSettings native;
        Check(scoria_drawing_settings_init(&native, SizeOf<ScoriaDrawingSettings>()));
        native.PassTags = settings->tags;
        native.PassTagCount = (uint)settings->tagCount;
        return settings->OverrideDepth is { } depth
            ? native with { OverrideDepth = true, DepthWrite = depth.WriteEnabled, DepthTest = depth.Test }
            : native;
    }
}

/// <summary>How a draw uses the depth target.</summary>
/// <param name="WriteEnabled">Whether fragments that pass write their depth.</param>
/// <param name="Test">When a fragment passes.</param>
public record struct DepthState(bool WriteEnabled, DepthTest Test);
