// Pinning for descriptors that point to lists of lists.

namespace Scoria.Native;

/// <summary>Keeps any number of arrays in place until it is disposed.</summary>
internal sealed unsafe class Pins : IDisposable
{
    private readonly List<GCHandle> handles = [];

    public T* Add<T>(T[]? array) where T : unmanaged
    {
        handles.Add(GCHandle.Alloc(array, GCHandleType.Pinned));
        return (T*)handles[^1].AddrOfPinnedObject();
    }

    public void Dispose() => handles.ForEach(handle => handle.Free());
}
