// Ownership of native handles. Each is ended exactly once, by whichever comes first of Dispose and the finalizer.

using System.Diagnostics.CodeAnalysis;
using System.Threading;

namespace Scoria;

/// <summary>
/// Owns a native handle. It may be disposed from any thread, twice, and while renderers, commands or the GPU use it.
/// </summary>
public abstract class NativeObject : IDisposable
{
    private long id;

    private protected NativeObject()
    {
    }

    /// <summary>Ends a handle that was never disposed.</summary>
    ~NativeObject() => End();

    /// <summary>Whether the handle has ended. Using it then throws <see cref="ObjectDisposedException"/>.</summary>
    public virtual bool IsDisposed => Volatile.Read(ref id) == 0;

    internal ulong Id
    {
        get
        {
            ThrowIfDisposed();
            return (ulong)id;
        }
        set => id = (long)value;
    }

    /// <summary>Ends the handle.</summary>
    public void Dispose()
    {
        End();
        GC.SuppressFinalize(this);
    }

    internal void ThrowIfDisposed()
    {
        if (IsDisposed)
        {
            throw new ObjectDisposedException(ToString());
        }
    }

    /// <summary>
    /// Leaves the end of this object to <see cref="Dispose"/> alone. The collector cannot see the scene, nor the
    /// host's windows and Vulkan objects. So a finalizer might run while those use ours, or after the host has
    /// destroyed its own.
    /// </summary>
    [SuppressMessage("Usage", "CA1816", Justification = "The finalizer is what must not run.")]
    internal void EndOnlyByDispose() => GC.SuppressFinalize(this);

    internal Status End()
    {
        long ended = Interlocked.Exchange(ref id, 0);
        return ended == 0 ? Status.Ok : Release((ulong)ended);
    }

    private protected abstract Status Release(ulong id);
}
