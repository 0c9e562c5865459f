// What belongs to a device.

namespace Scoria;

/// <summary>Something in a device. It keeps the device from being finalised, and ends when that is disposed.</summary>
public abstract class GraphicsResource : NativeObject
{
    private long pressure;

    private protected GraphicsResource(GraphicsDevice device) => Device = NotNull(device, nameof(device));

    /// <summary>The device that it belongs to.</summary>
    public GraphicsDevice Device { get; }

    /// <inheritdoc/>
    public sealed override bool IsDisposed => base.IsDisposed || Device.IsDisposed;

    /// <summary>Tells the collector of the memory behind this small object, until its handle ends.</summary>
    private protected void AddMemoryPressure(long bytes)
    {
        if (bytes > 0)
        {
            GC.AddMemoryPressure(bytes);
            pressure += bytes;
        }
    }

    private protected sealed override Status Release(ulong id)
    {
        if (pressure > 0)
        {
            GC.RemoveMemoryPressure(pressure);
        }
        // The library reuses a context's number in the end, so a handle that outlived its device is never passed on.
        return Device.IsDisposed ? Status.Ok : ReleaseHandle(id);
    }

    private protected abstract Status ReleaseHandle(ulong id);
}
