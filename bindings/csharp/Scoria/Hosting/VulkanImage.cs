// Sharing images with the host's own Vulkan code.

namespace Scoria;

/// <inheritdoc cref="ScoriaVulkanImage"/>
public sealed unsafe class VulkanImage
{
    internal ScoriaVulkanImage Native;

    /// <summary>Starts from the defaults.</summary>
    public VulkanImage()
    {
        fixed (ScoriaVulkanImage* native = &Native)
        {
            Check(scoria_vulkan_image_init(native, SizeOf<ScoriaVulkanImage>()));
        }
    }

    /// <inheritdoc cref="ScoriaVulkanImage.Image"/>
    public ulong Image { get => Native.Image; set => Native.Image = value; }

    /// <inheritdoc cref="ScoriaVulkanImage.Kind"/>
    public TextureDimension Dimension { get => Native.Kind; set => Native.Kind = value; }

    /// <inheritdoc cref="ScoriaVulkanImage.Format"/>
    public uint Format { get => Native.Format; set => Native.Format = value; }

    /// <inheritdoc cref="ScoriaVulkanImage.Usage"/>
    public uint Usage { get => Native.Usage; set => Native.Usage = value; }

    /// <inheritdoc cref="ScoriaVulkanImage.Width"/>
    public int Width { get => (int)Native.Width; set => Native.Width = (uint)value; }

    /// <inheritdoc cref="ScoriaVulkanImage.Height"/>
    public int Height { get => (int)Native.Height; set => Native.Height = (uint)value; }

    /// <inheritdoc cref="ScoriaVulkanImage.Layers"/>
    public int Layers { get => (int)Native.Layers; set => Native.Layers = (uint)value; }

    /// <inheritdoc cref="ScoriaVulkanImage.Mips"/>
    public int MipCount { get => (int)Native.Mips; set => Native.Mips = (uint)value; }

    /// <inheritdoc cref="ScoriaVulkanImage.EntryLayout"/>
    public uint EntryLayout { get => Native.EntryLayout; set => Native.EntryLayout = value; }

    /// <inheritdoc cref="ScoriaVulkanImage.ExitLayout"/>
    public uint ExitLayout { get => Native.ExitLayout; set => Native.ExitLayout = value; }
}

public unsafe partial class Texture
{
    /// <summary>
    /// Makes a texture of the host's image, and a target where its usage allows. The image stays the host's, to destroy
    /// once the texture is disposed, nothing names it, and the submits that used it have finished.
    /// </summary>
    public static Texture Import(GraphicsDevice device, VulkanImage image, string? name = null)
    {
        var texture = new Texture(device);
        ScoriaVulkanImage native = NotNull(image, nameof(image)).Native;
        ScoriaTexture handle;
        fixed (byte* text = Encode(name))
        {
            native.Name = text;
            Check(scoria_texture_import(device.Handle, &native, &handle));
        }
        texture.Assign(handle);
        return texture;
    }

    /// <summary>
    /// Gives the texture's image, say for an editor's viewport. From the next submit on, it changes hands in
    /// SHADER_READ_ONLY_OPTIMAL. It lasts until the texture is disposed.
    /// </summary>
    public VulkanImage Export()
    {
        EndOnlyByDispose();
        Device.EndOnlyByDispose();
        ScoriaVulkanImage native;
        Check(scoria_texture_export(Handle, &native, SizeOf<ScoriaVulkanImage>()));
        return new() { Native = native };
    }

    /// <inheritdoc cref="scoria_texture_set_layouts"/>
    public void SetLayouts(uint entryLayout, uint exitLayout) =>
        Check(scoria_texture_set_layouts(Handle, entryLayout, exitLayout), this);
}
