// Storage buffers.

namespace Scoria;

/// <inheritdoc cref="ScoriaBuffer"/>
public sealed unsafe class GraphicsBuffer : GraphicsResource
{
    /// <summary>Creates a buffer of <paramref name="size"/> bytes, all zero.</summary>
    public GraphicsBuffer(GraphicsDevice device, int size, string? name = null) : base(device)
    {
        ScoriaBuffer handle;
        fixed (byte* text = Encode(name))
        {
            Check(scoria_buffer_create(device.Handle, text, null, (nuint)size, &handle));
        }
        (Id, Size) = (handle.Id, size);
        AddMemoryPressure(size);
    }

    /// <summary>The handle, for the raw layer.</summary>
    public ScoriaBuffer Handle => new() { Id = Id };

    /// <summary>In bytes.</summary>
    public int Size { get; }

    /// <summary>Replaces the elements from <paramref name="start"/> on, for the whole of the next submit.</summary>
    public void SetData<T>(ReadOnlySpan<T> data, int start = 0) where T : unmanaged
    {
        fixed (T* first = data.Items())
        {
            Check(scoria_buffer_update(Handle, SizeOf<T>(start), first, SizeOf<T>(data.Length)), this);
        }
    }

    /// <inheritdoc cref="SetData{T}(ReadOnlySpan{T}, int)"/>
    public void SetData<T>(T[] data, int start = 0) where T : unmanaged => SetData<T>(data.AsSpan(), start);

    private protected override Status ReleaseHandle(ulong id) => scoria_buffer_release(new() { Id = id });
}
