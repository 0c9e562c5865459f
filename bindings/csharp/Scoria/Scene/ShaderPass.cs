// A shader's passes and their variants.

using System.Linq;

namespace Scoria;

/// <summary>One pass of a shader. The default state is that of an opaque surface.</summary>
public sealed unsafe class ShaderPass
{
    private ScoriaPassDesc desc;

    /// <summary>Starts from the default state, with the variant that needs no keywords.</summary>
    /// <param name="lightMode">The tag by which draws select this pass.</param>
    /// <param name="vertex">The vertex shader's SPIR-V.</param>
    /// <param name="fragment">The fragment shader's, or null for a pass that only writes depth or stencil.</param>
    public ShaderPass(string lightMode, byte[] vertex, byte[]? fragment)
    {
        fixed (ScoriaPassDesc* defaults = &desc)
        {
            Check(scoria_pass_desc_init(defaults, SizeOf<ScoriaPassDesc>()));
        }
        desc.LightMode = new ShaderTagId(lightMode).Value;
        Variants = [new(vertex, fragment)];
    }

    /// <inheritdoc cref="ScoriaPassDesc.Variants"/>
    public IList<ShaderVariant> Variants { get; }

    /// <inheritdoc cref="ScoriaPassDesc.DepthTest"/>
    public DepthTest DepthTest { get => desc.DepthTest; set => desc.DepthTest = value; }

    /// <inheritdoc cref="ScoriaPassDesc.DepthWrite"/>
    public bool DepthWrite { get => desc.DepthWrite; set => desc.DepthWrite = value; }

    /// <inheritdoc cref="ScoriaPassDesc.Cull"/>
    public CullMode Cull { get => desc.Cull; set => desc.Cull = value; }

    /// <inheritdoc cref="ScoriaPassDesc.Stencil"/>
    public ref StencilState Stencil => ref desc.Stencil;

    /// <inheritdoc cref="ScoriaPassDesc.ColorBlend"/>
    public ref Blend ColorBlend => ref desc.ColorBlend;

    /// <inheritdoc cref="ScoriaPassDesc.AlphaBlend"/>
    public ref Blend AlphaBlend => ref desc.AlphaBlend;

    /// <inheritdoc cref="ScoriaPassDesc.ColorMask"/>
    public int ColorMask { get => (int)desc.ColorMask; set => desc.ColorMask = (uint)value; }

    /// <inheritdoc cref="ScoriaPassDesc.DepthBias"/>
    public float DepthBias { get => desc.DepthBias; set => desc.DepthBias = value; }

    /// <inheritdoc cref="ScoriaPassDesc.SlopeBias"/>
    public float SlopeBias { get => desc.SlopeBias; set => desc.SlopeBias = value; }

    internal ScoriaPassDesc ToNative(Pins pins) => desc with
    {
        Variants = pins.Add(Variants.Select(variant => variant.ToNative(pins)).ToArray()),
        VariantCount = (uint)Variants.Count,
    };
}

/// <summary>The code of a pass for one set of keywords.</summary>
/// <param name="vertex">The vertex shader's SPIR-V.</param>
/// <param name="fragment">The fragment shader's, or null.</param>
/// <param name="keywords">The keywords that must be enabled, on the material or globally.</param>
public sealed unsafe class ShaderVariant(byte[] vertex, byte[]? fragment, params string[] keywords)
{
    internal ScoriaVariant ToNative(Pins pins) => new()
    {
        Vertex = pins.Add(NotNull(vertex, nameof(vertex))),
        VertexSize = (nuint)vertex.Length,
        Fragment = pins.Add(fragment),
        FragmentSize = (nuint)(fragment?.Length ?? 0),
        Keywords = pins.Add(keywords.Select(keyword => ((NameId)keyword).Value).ToArray()),
        KeywordCount = (nuint)keywords.Length,
    };
}
