// Which renderers DrawRenderers draws.

namespace Scoria;

/// <summary>Which of the visible renderers are drawn.</summary>
/// <param name="RenderQueueRange">The queues of the materials that are drawn.</param>
/// <param name="LayerMask">Bit <c>n</c> selects layer <c>n</c>.</param>
/// <param name="RenderingLayerMask">Selects the renderers whose own mask shares a bit with it.</param>
/// <param name="ShadowCasters">Selects the renderers that cast shadows, in place of those that are seen.</param>
/// <param name="Subset">For occlusion culling.</param>
public record struct FilteringSettings(
    RenderQueueRange RenderQueueRange,
    int LayerMask = -1,
    uint RenderingLayerMask = uint.MaxValue,
    bool ShadowCasters = false,
    Subset Subset = Subset.Frustum)
{
    /// <summary>Draws everything that is visible.</summary>
    public FilteringSettings() : this(RenderQueueRange.All)
    {
    }

    internal readonly unsafe ScoriaFilteringSettings ToNative()
    {
        ScoriaFilteringSettings native;
        Check(scoria_filtering_settings_init(&native, SizeOf<ScoriaFilteringSettings>()));
        (native.MinQueue, native.MaxQueue) = RenderQueueRange;
        native.LayerMask = (uint)LayerMask;
        native.RenderingLayerMask = RenderingLayerMask;
        native.ShadowCasters = ShadowCasters;
        native.Subset = Subset;
        return native;
    }
}

/// <summary>A range of render queues.</summary>
/// <param name="LowerBound">The lowest queue in it.</param>
/// <param name="UpperBound">The highest queue in it.</param>
public record struct RenderQueueRange(int LowerBound, int UpperBound)
{
    private const int LastOpaque = 2500;

    /// <summary>Every queue.</summary>
    public static RenderQueueRange All => new(int.MinValue, int.MaxValue);

    /// <summary>The queues up to 2500.</summary>
    public static RenderQueueRange Opaque => new(int.MinValue, LastOpaque);

    /// <summary>The queues above 2500.</summary>
    public static RenderQueueRange Transparent => new(LastOpaque + 1, int.MaxValue);
}
