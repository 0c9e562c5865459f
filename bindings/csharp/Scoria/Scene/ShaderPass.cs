// A shader's passes and their variants.

using System.Linq;

namespace Scoria;

/// <summary>One pass of a shader. The default state is that of an opaque surface.</summary>
public sealed unsafe class ShaderPass
{
    private ScoriaPassDesc desc;

    /// <summary>Starts from the default state, with the variant that needs no keywords.</summary>
    /// <param name="tag">The tag by which draws select this pass.</param>
    /// <param name="vertex">The vertex shader's SPIR-V.</param>
    /// <param name="fragment">The fragment shader's, or null for a pass that only writes depth or stencil.</param>
    public ShaderPass(string tag, byte[] vertex, byte[]? fragment) : this(tag, new(vertex, fragment))
    {
    }

    private ShaderPass(string tag, ShaderVariant variant)
    {
        fixed (ScoriaPassDesc* defaults = &desc)
        {
            Check(scoria_pass_desc_init(defaults, SizeOf<ScoriaPassDesc>()));
        }
        desc.Tag = new ShaderTagId(tag).Value;
        Variants = [variant];
    }

    /// <inheritdoc cref="ScoriaPassDesc.Variants"/>
    public IList<ShaderVariant> Variants { get; }

    /// <summary>By default the nearest surface wins, and its depth is written.</summary>
    public DepthState DepthState
    {
        get => new(desc.DepthWrite, desc.DepthTest);
        set => (desc.DepthWrite, desc.DepthTest) = (value.WriteEnabled, value.Test);
    }

    /// <inheritdoc cref="ScoriaPassDesc.Stencil"/>
    public StencilState StencilState { get => desc.Stencil; set => desc.Stencil = value; }

    /// <summary>For every colour target. By default nothing is blended, and all channels are written.</summary>
    public BlendState BlendState
    {
        get => new(desc.ColorBlend, desc.AlphaBlend, desc.ColorMask);
        set => (desc.ColorBlend, desc.AlphaBlend, desc.ColorMask) = value;
    }

    /// <summary>By default back faces are left out. A material's own cull mode comes first.</summary>
    public RasterState RasterState
    {
        get => new(desc.Cull, desc.DepthBias, desc.SlopeBias);
        set => (desc.Cull, desc.DepthBias, desc.SlopeBias) = value;
    }

    /// <summary>A compute pass, with the variant that needs no keywords. It has no use for the state.</summary>
    /// <param name="kernel">The tag by which dispatches select this pass.</param>
    /// <param name="compute">The compute shader's SPIR-V.</param>
    public static ShaderPass Compute(string kernel, byte[] compute) => new(kernel, ShaderVariant.Compute(compute));

    internal ScoriaPassDesc ToNative(Pins pins) => desc with
    {
        Variants = pins.Add(Variants.Select(variant => variant.ToNative(pins)).ToArray()),
        VariantCount = (uint)Variants.Count,
    };
}

/// <summary>The code of a pass for one set of keywords.</summary>
public sealed unsafe class ShaderVariant
{
    private readonly byte[]? vertex, fragment, compute;
    private readonly string[] keywords;

    /// <summary>A variant of a pass that draws.</summary>
    /// <param name="vertex">The vertex shader's SPIR-V.</param>
    /// <param name="fragment">The fragment shader's, or null.</param>
    /// <param name="keywords">The keywords that must be enabled, on the material or globally.</param>
    public ShaderVariant(byte[] vertex, byte[]? fragment, params string[] keywords) =>
        (this.vertex, this.fragment, this.keywords) = (NotNull(vertex, nameof(vertex)), fragment, keywords);

    private ShaderVariant(byte[] compute, string[] keywords) =>
        (this.compute, this.keywords) = (NotNull(compute, nameof(compute)), keywords);

    /// <summary>A variant of a compute pass, from its SPIR-V and the keywords that must be enabled.</summary>
    public static ShaderVariant Compute(byte[] compute, params string[] keywords) => new(compute, keywords);

    internal ScoriaVariant ToNative(Pins pins) => new()
    {
        Vertex = pins.Add(vertex),
        VertexSize = (nuint)(vertex?.Length ?? 0),
        Fragment = pins.Add(fragment),
        FragmentSize = (nuint)(fragment?.Length ?? 0),
        Compute = pins.Add(compute),
        ComputeSize = (nuint)(compute?.Length ?? 0),
        Keywords = pins.Add(keywords.Select(keyword => ((NameId)keyword).Value).ToArray()),
        KeywordCount = (nuint)keywords.Length,
    };
}
