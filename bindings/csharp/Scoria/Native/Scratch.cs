// Room for the native form of a list, for the length of one call.

using System.Buffers;

namespace Scoria.Native;

/// <summary>An array from the shared pool, so that a steady frame allocates nothing.</summary>
internal readonly ref struct Scratch<T> where T : unmanaged
{
    private readonly T[] array;

    public Scratch(int length)
    {
        array = ArrayPool<T>.Shared.Rent(length);
        Span = array.AsSpan(0, length);
    }

    public Span<T> Span { get; }

    public void Dispose() => ArrayPool<T>.Shared.Return(array);
}
