// Sharing a device with the host's own Vulkan code.

namespace Scoria;

public sealed unsafe partial class GraphicsDevice
{
    /// <summary>The Vulkan handles, and the features in use. They last until this device is disposed.</summary>
    public VulkanDevice GetVulkanDevice()
    {
        EndOnlyByDispose();
        ScoriaVulkanDevice native;
        Check(scoria_context_vulkan_device(Handle, &native, SizeOf<ScoriaVulkanDevice>()));
        return new() { Native = native };
    }

    /// <inheritdoc cref="scoria_context_vulkan_timeline"/>
    public (ulong Semaphore, ulong Value) GetVulkanTimeline()
    {
        EndOnlyByDispose();
        ulong semaphore, value;
        Check(scoria_context_vulkan_timeline(Handle, &semaphore, &value));
        return (semaphore, value);
    }

    /// <summary>Gives this thread the queue, for the host's own submits, until the result is disposed.</summary>
    public QueueLock LockQueue()
    {
        ScoriaContext handle = Handle;
        Check(scoria_queue_lock(handle));
        return new(this, handle);
    }
}

/// <summary>This thread's hold on a device's queue. It cannot cross an <c>await</c>.</summary>
public readonly ref struct QueueLock
{
    private readonly GraphicsDevice? device;

    // A thread that disposes of the device has taken its handle away, and is then waiting for this lock.
    private readonly ScoriaContext handle;

    internal QueueLock(GraphicsDevice device, ScoriaContext handle)
    {
        this.device = device;
        this.handle = handle;
    }

    /// <summary>Gives the queue back. The device may have been disposed meanwhile, on any thread.</summary>
    public void Dispose()
    {
        Status status = scoria_queue_unlock(handle);
        if (device is { IsDisposed: false })
        {
            Check(status);
        }
    }
}
