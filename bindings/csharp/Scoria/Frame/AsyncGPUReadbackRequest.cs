// Readbacks.

namespace Scoria;

/// <summary>Data on its way back from the GPU. Its members throw until the submit that fetches it.</summary>
public sealed unsafe class AsyncGPUReadbackRequest : GraphicsResource
{
    internal AsyncGPUReadbackRequest(GraphicsDevice device, ScoriaReadback handle) : base(device) => Id = handle.Id;

    /// <summary>The handle, for the raw layer.</summary>
    public ScoriaReadback Handle => new() { Id = Id };

    /// <inheritdoc cref="ScoriaReadbackInfo.Ready"/>
    public bool Done => Poll().Ready;

    /// <inheritdoc cref="ScoriaReadbackInfo.DataSize"/>
    public long Size => (long)Poll().DataSize;

    /// <inheritdoc cref="ScoriaReadbackInfo.Width"/>
    public int Width => (int)Poll().Width;

    /// <inheritdoc cref="ScoriaReadbackInfo.Height"/>
    public int Height => (int)Poll().Height;

    /// <inheritdoc cref="ScoriaReadbackInfo.Format"/>
    public GraphicsFormat Format => Poll().Format;

    /// <summary>The data in a new array, waiting unless it has arrived. Depth is floats, with 1 nearest.</summary>
    public T[] GetData<T>() where T : unmanaged
    {
        var data = new T[Size / sizeof(T)];
        CopyTo<T>(data);
        return data;
    }

    /// <summary>Copies the data to a span of exactly its size, waiting unless it has arrived.</summary>
    public void CopyTo<T>(Span<T> destination) where T : unmanaged
    {
        fixed (T* first = destination)
        {
            Check(scoria_readback_read(Handle, first, SizeOf<T>(destination.Length)), this);
        }
    }

    /// <summary>The visible renderers in a new array, waiting unless they have arrived.</summary>
    public Renderer[] GetVisibleRenderers()
    {
        var renderers = new Renderer[GetVisibleRenderers([])];
        GetVisibleRenderers(renderers);
        return renderers;
    }

    /// <summary>Copies as many of the visible renderers as fit, waiting unless they have arrived.</summary>
    /// <returns>How many were visible, which may be more than fit.</returns>
    public int GetVisibleRenderers(Span<Renderer> destination)
    {
        nuint count, capacity = (nuint)destination.Length;
        fixed (Renderer* first = destination)
        {
            Check(scoria_readback_read_visible_renderers(Handle, (ScoriaRenderer*)first, capacity, &count), this);
        }
        return (int)count;
    }

    private protected override Status ReleaseHandle(ulong id) => scoria_readback_release(new() { Id = id });

    private ScoriaReadbackInfo Poll()
    {
        ScoriaReadbackInfo info;
        Check(scoria_readback_poll(Handle, &info, SizeOf<ScoriaReadbackInfo>()), this);
        return info;
    }
}
