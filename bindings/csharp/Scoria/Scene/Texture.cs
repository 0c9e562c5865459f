// Textures and render targets.

namespace Scoria;

/// <summary>An image that shaders sample.</summary>
public unsafe partial class Texture : GraphicsResource
{
    /// <summary>Creates a texture.</summary>
    /// <param name="device">The device that it will belong to.</param>
    /// <param name="descriptor">Its size, format and shape.</param>
    /// <param name="data">
    /// Mip after mip, each with all its layers or faces, tightly packed, top row first. With none it reads as zero.
    /// </param>
    public Texture(GraphicsDevice device, TextureDescriptor descriptor, ReadOnlySpan<byte> data = default)
        : base(device)
    {
        ScoriaTextureDesc desc = NotNull(descriptor, nameof(descriptor)).Desc;
        ScoriaTexture handle;
        fixed (byte* name = Encode(descriptor.Name), bytes = data.Items())
        {
            desc.Name = name;
            desc.Data = bytes;
            desc.DataSize = (nuint)data.Length;
            Check(scoria_texture_create(device.Handle, &desc, &handle));
        }
        Assign(handle);
        AddMemoryPressure(ByteSize);
    }

    private protected Texture(GraphicsDevice device) : base(device)
    {
    }

    /// <summary>The handle, for the raw layer.</summary>
    public ScoriaTexture Handle => new() { Id = Id };

    /// <summary>In texels.</summary>
    public int Width { get; private set; }

    /// <summary>In texels.</summary>
    public int Height { get; private set; }

    /// <inheritdoc cref="scoria_texture_byte_size"/>
    public long ByteSize
    {
        get
        {
            ulong bytes;
            Check(scoria_texture_byte_size(Handle, &bytes), this);
            return (long)bytes;
        }
    }

    /// <inheritdoc cref="scoria_texture_update"/>
    public void SetPixelData<T>(ReadOnlySpan<T> data) where T : unmanaged
    {
        fixed (T* first = data.Items())
        {
            Check(scoria_texture_update(Handle, first, SizeOf<T>(data.Length)), this);
        }
    }

    /// <inheritdoc cref="scoria_texture_update"/>
    public void SetPixelData<T>(T[] data) where T : unmanaged => SetPixelData<T>(data.AsSpan());

    internal void Assign(ScoriaTexture handle)
    {
        Id = handle.Id;
        uint width, height;
        Check(scoria_texture_size(Device.Handle, handle, &width, &height), this);
        (Width, Height) = ((int)width, (int)height);
    }

    private protected override Status ReleaseHandle(ulong id) => scoria_texture_release(new() { Id = id });
}

/// <summary>A texture that can be drawn and blitted to, and that keeps its contents between frames.</summary>
public sealed class RenderTexture(GraphicsDevice device, RenderTextureDescriptor descriptor, string? name = null)
    : Texture(device, descriptor.ToTexture(name))
{
    /// <summary>Creates a 2D target of one mip and one sample.</summary>
    public RenderTexture(
        GraphicsDevice device,
        int width,
        int height,
        GraphicsFormat format = GraphicsFormat.Rgba8Srgb,
        string? name = null) : this(device, new(width, height, format), name)
    {
    }
}
