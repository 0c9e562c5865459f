// The choices made when a texture is created.

namespace Scoria;

/// <summary>A texture to create.</summary>
public sealed unsafe class TextureDescriptor
{
    internal ScoriaTextureDesc Desc;

    /// <summary>Starts from the defaults, with a size in texels.</summary>
    public TextureDescriptor(int width, int height)
    {
        fixed (ScoriaTextureDesc* desc = &Desc)
        {
            Check(scoria_texture_desc_init(desc, SizeOf<ScoriaTextureDesc>()));
        }
        (Desc.Width, Desc.Height) = ((uint)width, (uint)height);
    }

    /// <inheritdoc cref="ScoriaTextureDesc.Name"/>
    public string? Name { get; set; }

    /// <inheritdoc cref="ScoriaTextureDesc.Format"/>
    public GraphicsFormat Format { get => Desc.Format; set => Desc.Format = value; }

    /// <inheritdoc cref="ScoriaTextureDesc.Kind"/>
    public TextureDimension Dimension { get => Desc.Kind; set => Desc.Kind = value; }

    /// <inheritdoc cref="ScoriaTextureDesc.Layers"/>
    public int Layers { get => (int)Desc.Layers; set => Desc.Layers = (uint)value; }

    /// <inheritdoc cref="ScoriaTextureDesc.Mips"/>
    public int MipCount { get => (int)Desc.Mips; set => Desc.Mips = (uint)value; }

    /// <inheritdoc cref="ScoriaTextureDesc.GenerateMips"/>
    public bool GenerateMips { get => Desc.GenerateMips; set => Desc.GenerateMips = value; }

    /// <inheritdoc cref="ScoriaTextureDesc.Storage"/>
    public bool EnableRandomWrite { get => Desc.Storage; set => Desc.Storage = value; }
}
