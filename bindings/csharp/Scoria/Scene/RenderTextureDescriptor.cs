// The choices made for a render target, whether it is a temporary or a RenderTexture.

namespace Scoria;

/// <summary>A render target to get or to create. Give it either a width and a height, or a scale.</summary>
public unsafe struct RenderTextureDescriptor
{
    internal ScoriaTemporaryDesc Desc;

    /// <summary>Starts from the defaults, with no size yet.</summary>
    public RenderTextureDescriptor()
    {
        ScoriaTemporaryDesc desc;
        Check(scoria_temporary_desc_init(&desc, SizeOf<ScoriaTemporaryDesc>()));
        Desc = desc;
    }

    /// <summary>Starts from the defaults, with a size in texels.</summary>
    public RenderTextureDescriptor(int width, int height, GraphicsFormat format = GraphicsFormat.Rgba8Srgb) : this() =>
        (Width, Height, GraphicsFormat) = (width, height, format);

    /// <inheritdoc cref="ScoriaTemporaryDesc.Width"/>
    public int Width { readonly get => (int)Desc.Width; set => Desc.Width = (uint)value; }

    /// <inheritdoc cref="ScoriaTemporaryDesc.Height"/>
    public int Height { readonly get => (int)Desc.Height; set => Desc.Height = (uint)value; }

    /// <inheritdoc cref="ScoriaTemporaryDesc.Scale"/>
    public float Scale { readonly get => Desc.Scale; set => Desc.Scale = value; }

    /// <inheritdoc cref="ScoriaTemporaryDesc.Format"/>
    public GraphicsFormat GraphicsFormat { readonly get => Desc.Format; set => Desc.Format = value; }

    /// <inheritdoc cref="ScoriaTemporaryDesc.Kind"/>
    public TextureDimension Dimension { readonly get => Desc.Kind; set => Desc.Kind = value; }

    /// <inheritdoc cref="ScoriaTemporaryDesc.Layers"/>
    public int VolumeDepth { readonly get => (int)Desc.Layers; set => Desc.Layers = (uint)value; }

    /// <inheritdoc cref="ScoriaTemporaryDesc.Mips"/>
    public int MipCount { readonly get => (int)Desc.Mips; set => Desc.Mips = (uint)value; }

    /// <inheritdoc cref="ScoriaTemporaryDesc.Samples"/>
    public int MsaaSamples { readonly get => (int)Desc.Samples; set => Desc.Samples = (uint)value; }

    /// <inheritdoc cref="ScoriaTemporaryDesc.Storage"/>
    public bool EnableRandomWrite { readonly get => Desc.Storage; set => Desc.Storage = value; }

    /// <inheritdoc cref="ScoriaTemporaryDesc.Keep"/>
    public bool KeepContents { readonly get => Desc.Keep; set => Desc.Keep = value; }

    /// <summary>A temporary that follows <see cref="CommandBuffer.SetCameraSize"/>, as Unity's RTHandle does.</summary>
    public static RenderTextureDescriptor Scaled(float scale, GraphicsFormat format = GraphicsFormat.Rgba8Srgb) =>
        new(0, 0, format) { Scale = scale };

    internal readonly TextureDescriptor ToTexture(string? name)
    {
        Require(Scale == 0, "only a temporary target has a scale", "descriptor");
        var texture = new TextureDescriptor(Width, Height)
        {
            Name = name,
            Format = GraphicsFormat,
            Dimension = Dimension,
            Layers = VolumeDepth,
            MipCount = MipCount,
            EnableRandomWrite = EnableRandomWrite,
        };
        (texture.Desc.Target, texture.Desc.Samples) = (true, Desc.Samples);
        return texture;
    }
}
