// What belongs to a device.

namespace Scoria;

/// <summary>Something in a device. It keeps the device from being finalised, and ends when that is disposed.</summary>
public abstract class GraphicsResource : NativeObject
{
    private protected GraphicsResource(GraphicsDevice device) => Device = NotNull(device, nameof(device));

    /// <summary>The device that it belongs to.</summary>
    public GraphicsDevice Device { get; }

    /// <inheritdoc/>
    public sealed override bool IsDisposed => base.IsDisposed || Device.IsDisposed;

    // The library reuses a context's number in the end, so a handle that outlived its device is never passed on.
    private protected sealed override Status Release(ulong id) => Device.IsDisposed ? Status.Ok : ReleaseHandle(id);

    private protected abstract Status ReleaseHandle(ulong id);
}
