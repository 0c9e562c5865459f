// What commands take for a texture.

namespace Scoria;

/// <summary>A texture, or the name of a temporary target. Each converts to it, and the default is none.</summary>
public readonly struct RenderTargetIdentifier
{
    private readonly uint name;

    private RenderTargetIdentifier(Texture? texture, NameId name) => (Texture, this.name) = (texture, name.Value);

    internal Texture? Texture { get; }

    internal bool IsNone => Texture is null && name == 0;

    /// <summary>A texture, or with null none.</summary>
    public static implicit operator RenderTargetIdentifier(Texture? texture) => new(texture, default);

    /// <summary>The temporary target whose name has this id.</summary>
    public static implicit operator RenderTargetIdentifier(int nameId) => new(null, nameId);

    /// <summary>The temporary target of this name.</summary>
    public static implicit operator RenderTargetIdentifier(string name) => new(null, name);

    internal static RenderTargetIdentifier Temporary(NameId name) => new(null, name);

    internal unsafe ScoriaTexture Resolve(GraphicsDevice device)
    {
        if (name == 0)
        {
            return Texture?.Handle ?? default;
        }
        ScoriaTexture handle;
        Check(scoria_temporary(device.Handle, name, &handle), device);
        return handle;
    }
}
