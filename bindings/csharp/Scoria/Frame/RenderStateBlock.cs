// State that DrawRenderers uses in place of each pass's own.

namespace Scoria;

/// <summary>Replaces those parts of every pass's state that its mask names. The default replaces nothing.</summary>
public unsafe struct RenderStateBlock
{
    private ScoriaRenderStateBlock state;

    /// <summary>Starts from the state of an opaque surface, and replaces nothing.</summary>
    public RenderStateBlock() : this(RenderStateMask.Nothing)
    {
    }

    /// <summary>Starts from the state of an opaque surface.</summary>
    public RenderStateBlock(RenderStateMask mask)
    {
        ScoriaRenderStateBlock defaults;
        Check(scoria_render_state_block_init(&defaults, SizeOf<ScoriaRenderStateBlock>()));
        (state, Mask) = (defaults, mask);
    }

    /// <summary>The parts that apply.</summary>
    public RenderStateMask Mask { get; set; }

    /// <summary>An Equal test is taken as it is, whether or not there was a Pre-Z pass.</summary>
    public DepthState DepthState
    {
        readonly get => new(state.DepthWrite, state.DepthTest);
        set => (state.DepthWrite, state.DepthTest) = (value.WriteEnabled, value.Test);
    }

    /// <inheritdoc cref="ScoriaRenderStateBlock.Stencil"/>
    public StencilState StencilState { readonly get => state.Stencil; set => state.Stencil = value; }

    /// <summary>For every colour target.</summary>
    public BlendState BlendState
    {
        readonly get => new(state.ColorBlend, state.AlphaBlend, state.ColorMask);
        set => state = state with { ColorBlend = value.Color, AlphaBlend = value.Alpha, ColorMask = value.ColorMask };
    }

    /// <summary>It replaces even a material's own cull mode.</summary>
    public RasterState RasterState
    {
        readonly get => new(state.Cull, state.DepthBias, state.SlopeBias);
        set => (state.Cull, state.DepthBias, state.SlopeBias) = value;
    }

    internal readonly ScoriaRenderStateBlock ToNative() => state with
    {
        OverrideDepth = (Mask & RenderStateMask.Depth) != 0,
        OverrideStencil = (Mask & RenderStateMask.Stencil) != 0,
        OverrideBlend = (Mask & RenderStateMask.Blend) != 0,
        OverrideCull = (Mask & RenderStateMask.Cull) != 0,
        OverrideBias = (Mask & RenderStateMask.Bias) != 0,
    };
}

/// <summary>The parts of a <see cref="RenderStateBlock"/>.</summary>
[Flags]
public enum RenderStateMask
{
    /// <summary>None.</summary>
    Nothing = 0,

    /// <summary><see cref="RenderStateBlock.BlendState"/>.</summary>
    Blend = 1,

    /// <summary><see cref="RenderStateBlock.RasterState"/>.</summary>
    Raster = Cull | Bias,

    /// <summary>Its culling mode alone.</summary>
    Cull = 2,

    /// <summary>Its depth bias alone.</summary>
    Bias = 16,

    /// <summary><see cref="RenderStateBlock.DepthState"/>.</summary>
    Depth = 4,

    /// <summary><see cref="RenderStateBlock.StencilState"/>.</summary>
    Stencil = 8,

    /// <summary>All of them.</summary>
    Everything = Blend | Raster | Depth | Stencil,
}

/// <summary>How a draw uses the depth target.</summary>
/// <param name="WriteEnabled">Whether fragments that pass write their depth.</param>
/// <param name="Test">When a fragment passes.</param>
public record struct DepthState(bool WriteEnabled, DepthTest Test);

/// <summary>How a draw's colour reaches its targets.</summary>
/// <param name="Color">For red, green and blue.</param>
/// <param name="Alpha">For alpha.</param>
/// <param name="ColorMask">The channels written: 1 is red, 2 green, 4 blue and 8 alpha.</param>
public record struct BlendState(Blend Color, Blend Alpha, uint ColorMask = 15);

/// <summary>Which faces a draw leaves out, and how far it moves depth away from the camera.</summary>
/// <param name="CullingMode">The faces left out.</param>
/// <param name="DepthBias">In the smallest steps that the target can show.</param>
/// <param name="SlopeBias">As a multiple of the triangle's depth slope.</param>
public record struct RasterState(CullMode CullingMode, float DepthBias = 0, float SlopeBias = 0);

public partial struct Blend
{
    /// <summary>A blend from its two factors.</summary>
    public Blend(BlendMode src, BlendMode dst, BlendOp op = BlendOp.Add) => (Src, Dst, Op) = (src, dst, op);
}

public partial struct StencilState
{
    /// <summary>The same test and operations for both faces.</summary>
    public StencilState(
        byte reference,
        StencilTest test,
        StencilOp pass = StencilOp.Keep,
        StencilOp fail = StencilOp.Keep,
        StencilOp depthFail = StencilOp.Keep,
        byte readMask = byte.MaxValue,
        byte writeMask = byte.MaxValue)
    {
        Front = Back = new() { Test = test, Pass = pass, Fail = fail, DepthFail = depthFail };
        (Reference, ReadMask, WriteMask) = (reference, readMask, writeMask);
    }
}
