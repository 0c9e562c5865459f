// What every native call needs: a check of its status, and text in UTF-8.

using System.Runtime.CompilerServices;
using System.Text;

namespace Scoria.Native;

internal static unsafe class Calls
{
    [ThreadStatic]
    private static byte[]? encoded;

    /// <summary>
    /// Throws where a call failed. Name the objects whose handles the call took: they then stay reachable until it has
    /// returned, so that no finalizer releases one in the middle of it.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Check(Status status, object? first = null, object? second = null, object? third = null)
    {
        GC.KeepAlive(first);
        GC.KeepAlive(second);
        GC.KeepAlive(third);
        if (status != Status.Ok)
        {
            Throw(status);
        }
    }

    /// <summary>Zero-terminated UTF-8, in a buffer that this thread's next call reuses.</summary>
    public static byte[]? Encode(string? text)
    {
        if (text is null)
        {
            return null;
        }
        Require(!text.Contains('\0'), "a name holds a zero character", nameof(text));
        int capacity = Encoding.UTF8.GetMaxByteCount(text.Length) + 1;
        if (encoded is null || encoded.Length < capacity)
        {
            encoded = new byte[capacity];
        }
        encoded[Encoding.UTF8.GetBytes(text, 0, text.Length, encoded, 0)] = 0;
        return encoded;
    }

    public static string Decode(byte* text) => Marshal.PtrToStringUTF8((nint)text) ?? "";

    /// <summary>
    /// The same memory, for indexing, enumerating and pinning; it is never written. In Debian's Mono, the members of
    /// a read-only span that do those have another signature than netstandard2.1 gives them, and are not found.
    /// </summary>
    public static Span<T> Items<T>(this ReadOnlySpan<T> span) =>
        MemoryMarshal.CreateSpan(ref MemoryMarshal.GetReference(span), span.Length);

    /// <summary>A span of one item, which must not outlive it.</summary>
    public static ReadOnlySpan<T> One<T>(ref T item) => MemoryMarshal.CreateSpan(ref item, 1);

    /// <summary>Fills a descriptor's array of ids, which ends at the first 0, with names or tags.</summary>
    public static void SetIds<T>(ref uint first, int capacity, ReadOnlySpan<T> ids, string parameter) where T : struct
    {
        if (ids.Length > capacity)
        {
            throw new ArgumentException($"{ids.Length} names were given; the limit is {capacity}", parameter);
        }
        Span<uint> room = MemoryMarshal.CreateSpan(ref first, capacity);
        room.Clear();
        MemoryMarshal.Cast<T, uint>(ids.Items()).CopyTo(room);
    }

    public static nuint SizeOf<T>(int count = 1) where T : unmanaged => (nuint)sizeof(T) * (nuint)count;

    /// <summary>Checks what the library cannot, such as the length of a span.</summary>
    public static void Require(bool holds, string message, string parameter)
    {
        if (!holds)
        {
            throw new ArgumentException(message, parameter);
        }
    }

    /// <summary>Checks that a field of <paramref name="size"/> bytes lies within a <typeparamref name="T"/>.</summary>
    public static void RequireField<T>(int offset, int size, string parameter) where T : unmanaged =>
        Require(offset >= 0 && offset <= sizeof(T) - size, "a field lies outside its struct", parameter);

    /// <summary>The count of a call that takes one value for each item of <paramref name="parameter"/>.</summary>
    public static nuint SameLength(int count, int values, string parameter) => count == values
        ? (nuint)count
        : throw new ArgumentException($"there are {count} {parameter} for {values} values", parameter);

    public static T NotNull<T>(T? value, string parameter) where T : class =>
        value ?? throw new ArgumentNullException(parameter);

    private static void Throw(Status status) => throw new ScoriaException(status, Decode(scoria_last_error()));
}
