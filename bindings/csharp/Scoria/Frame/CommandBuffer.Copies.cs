// Commands that move texels and bytes. They leave the current targets as they are.

namespace Scoria;

public sealed unsafe partial class CommandBuffer
{
    /// <inheritdoc cref="scoria_cmd_blit"/>
    public void Blit(RenderTargetIdentifier source, RenderTargetIdentifier destination, bool flip = false)
    {
        Status status = scoria_cmd_blit(Handle, source.Resolve(Device), destination.Resolve(Device), flip);
        Check(status, this, source.Texture, destination.Texture);
    }

    /// <inheritdoc cref="scoria_cmd_blit_with"/>
    public void Blit(
        RenderTargetIdentifier source,
        RenderTargetIdentifier destination,
        Material material,
        ShaderTagId pass)
    {
        ScoriaSlice to = destination.ResolveSlice(Device);
        ScoriaMaterial handle = NotNull(material, nameof(material)).Handle;
        Check(scoria_cmd_blit_with(Handle, source.Resolve(Device), &to, handle, pass.Value), this, material);
        GC.KeepAlive(source.Texture);
        GC.KeepAlive(destination.Texture);
    }

    /// <summary>
    /// Copies an area, or with null all, of one mip of one layer to the place (x, y) in another texture of the same
    /// format. Each identifier says which mip and layer; the default is the first.
    /// </summary>
    public void CopyTexture(
        RenderTargetIdentifier source,
        RenderTargetIdentifier destination,
        Rect? area = null,
        int x = 0,
        int y = 0)
    {
        ScoriaSlice from = source.ResolveSlice(Device), to = destination.ResolveSlice(Device);
        Rect part = area.GetValueOrDefault();
        Status status = scoria_cmd_copy_texture(Handle, &from, area.HasValue ? &part : null, &to, (uint)x, (uint)y);
        Check(status, this, source.Texture, destination.Texture);
    }

    /// <inheritdoc cref="scoria_cmd_generate_mips"/>
    public void GenerateMips(RenderTargetIdentifier texture) =>
        Check(scoria_cmd_generate_mips(Handle, texture.Resolve(Device)), this, texture.Texture);

    /// <summary>Replaces the elements from <paramref name="start"/> on, at this point of the submit.</summary>
    public void SetBufferData<T>(GraphicsBuffer buffer, ReadOnlySpan<T> data, int start = 0) where T : unmanaged
    {
        ScoriaBuffer handle = NotNull(buffer, nameof(buffer)).Handle;
        fixed (T* first = data.Items())
        {
            Status status = scoria_cmd_update_buffer(Handle, handle, SizeOf<T>(start), first, SizeOf<T>(data.Length));
            Check(status, this, buffer);
        }
    }

    /// <inheritdoc cref="SetBufferData{T}(GraphicsBuffer, ReadOnlySpan{T}, int)"/>
    public void SetBufferData<T>(GraphicsBuffer buffer, T[] data, int start = 0) where T : unmanaged =>
        SetBufferData<T>(buffer, data.AsSpan(), start);

    /// <summary>Copies all of a buffer to the start of another.</summary>
    public void CopyBuffer(GraphicsBuffer source, GraphicsBuffer destination) =>
        CopyBuffer(source, 0, destination, 0, NotNull(source, nameof(source)).Size);

    /// <inheritdoc cref="scoria_cmd_copy_buffer"/>
    public void CopyBuffer(
        GraphicsBuffer source,
        int sourceOffset,
        GraphicsBuffer destination,
        int destinationOffset,
        int size)
    {
        ScoriaBuffer from = NotNull(source, nameof(source)).Handle;
        ScoriaBuffer to = NotNull(destination, nameof(destination)).Handle;
        Check(
            scoria_cmd_copy_buffer(Handle, from, (nuint)sourceOffset, to, (nuint)destinationOffset, (nuint)size),
            this,
            source,
            destination);
    }
}
