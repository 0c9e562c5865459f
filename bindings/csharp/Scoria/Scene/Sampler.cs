// Sampler state. It has no native handle: each call that takes one copies it.

namespace Scoria;

/// <summary>How a texture is sampled. The default is trilinear and repeats. Keep one for a steady frame.</summary>
public sealed unsafe class Sampler
{
    private ScoriaSampler state;

    /// <summary>Starts from the defaults.</summary>
    public Sampler()
    {
        fixed (ScoriaSampler* sampler = this)
        {
            Check(scoria_sampler_init(sampler, SizeOf<ScoriaSampler>()));
        }
    }

    /// <inheritdoc cref="ScoriaSampler.MinFilter"/>
    public FilterMode MinFilter { get => state.MinFilter; set => state.MinFilter = value; }

    /// <inheritdoc cref="ScoriaSampler.MagFilter"/>
    public FilterMode MagFilter { get => state.MagFilter; set => state.MagFilter = value; }

    /// <inheritdoc cref="ScoriaSampler.MipFilter"/>
    public FilterMode MipFilter { get => state.MipFilter; set => state.MipFilter = value; }

    /// <inheritdoc cref="ScoriaSampler.UseMips"/>
    public bool UseMips { get => state.UseMips; set => state.UseMips = value; }

    /// <inheritdoc cref="ScoriaSampler.WrapU"/>
    public TextureWrapMode WrapU { get => state.WrapU; set => state.WrapU = value; }

    /// <inheritdoc cref="ScoriaSampler.WrapV"/>
    public TextureWrapMode WrapV { get => state.WrapV; set => state.WrapV = value; }

    /// <inheritdoc cref="ScoriaSampler.Anisotropy"/>
    public int Anisotropy { get => (int)state.Anisotropy; set => state.Anisotropy = (uint)value; }

    /// <inheritdoc cref="ScoriaSampler.Compare"/>
    public bool Compare { get => state.Compare; set => state.Compare = value; }

    /// <inheritdoc cref="ScoriaSampler.CompareTest"/>
    public DepthTest CompareTest { get => state.CompareTest; set => state.CompareTest = value; }

    /// <summary>Lets <c>fixed</c> take a sampler, or null.</summary>
    internal ref ScoriaSampler GetPinnableReference() => ref state;
}
