// What commands take for a texture.

namespace Scoria;

/// <summary>A texture, or the name of a temporary target. Each converts to it, and the default is none.</summary>
public readonly struct RenderTargetIdentifier
{
    private readonly uint name, mip, layer;

    /// <summary>One mip of one layer: a target to set, or to copy, resolve or blit to with a material.</summary>
    public RenderTargetIdentifier(RenderTargetIdentifier whole, int mipLevel, int depthSlice = 0) =>
        (Texture, name, mip, layer) = (whole.Texture, whole.name, (uint)mipLevel, (uint)depthSlice);

    /// <summary>One mip of one face of a cube.</summary>
    public RenderTargetIdentifier(RenderTargetIdentifier whole, int mipLevel, CubemapFace cubeFace)
        : this(whole, mipLevel, (int)cubeFace)
    {
    }

    private RenderTargetIdentifier(Texture? texture, NameId name) => (Texture, this.name) = (texture, name.Value);

    internal Texture? Texture { get; }

    internal bool IsNone => Texture is null && name == 0;

    internal bool IsSlice => mip != 0 || layer != 0;

    /// <summary>A texture, or with null none.</summary>
    public static implicit operator RenderTargetIdentifier(Texture? texture) => new(texture, name: default);

    /// <summary>The temporary target whose name has this id.</summary>
    public static implicit operator RenderTargetIdentifier(int nameId) => new(null, name: nameId);

    /// <summary>The temporary target of this name.</summary>
    public static implicit operator RenderTargetIdentifier(string name) => new(null, name);

    internal static RenderTargetIdentifier Temporary(NameId name) => new(null, name);

    internal ScoriaTexture Resolve(GraphicsDevice device) => IsSlice
        ? throw new ArgumentException("this takes a whole texture, not one of its mips or layers")
        : Whole(device);

    internal ScoriaSlice ResolveSlice(GraphicsDevice device) =>
        new() { Texture = Whole(device), Mip = mip, Layer = layer };

    private unsafe ScoriaTexture Whole(GraphicsDevice device)
    {
        if (name == 0)
        {
            return Texture?.Handle ?? default;
        }
        ScoriaTexture handle;
        Check(scoria_temporary_handle(device.Handle, name, &handle), device);
        return handle;
    }
}

/// <summary>A face of a cube. Its value is its layer.</summary>
public enum CubemapFace
{
    /// <summary>Towards +X.</summary>
    PositiveX,

    /// <summary>Towards -X.</summary>
    NegativeX,

    /// <summary>Towards +Y.</summary>
    PositiveY,

    /// <summary>Towards -Y.</summary>
    NegativeY,

    /// <summary>Towards +Z.</summary>
    PositiveZ,

    /// <summary>Towards -Z.</summary>
    NegativeZ,
}
