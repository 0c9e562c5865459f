// Each device keeps its idle buffers, with their handles and their memory, so that neither side allocates.

namespace Scoria;

/// <summary>Lends command buffers, to any thread.</summary>
public static class CommandBufferPool
{
    /// <summary>An empty buffer, for the device whose pipeline is rendering on this thread.</summary>
    /// <exception cref="InvalidOperationException">No pipeline is rendering on this thread.</exception>
    public static CommandBuffer Get(string? name = null)
    {
        GraphicsDevice device = DeviceScope.Current ?? throw new InvalidOperationException(
            "no pipeline is rendering on this thread, so name the device: CommandBufferPool.Get(device, name)");
        return Get(device, name);
    }

    /// <summary>An empty buffer for a device, with a name that messages show.</summary>
    public static CommandBuffer Get(GraphicsDevice device, string? name = null)
    {
        NotNull(device, nameof(device)).ThrowIfDisposed();
        Stack<CommandBuffer> idle = device.IdleCommandBuffers;
        CommandBuffer? buffer;
        lock (idle)
        {
            idle.TryPop(out buffer);
        }
        buffer?.Resume(name);
        return buffer ?? new(device, name);
    }

    /// <summary>Gives a buffer back. Commands that were executed from it still run.</summary>
    /// <exception cref="ObjectDisposedException">It was already released or disposed.</exception>
    public static void Release(CommandBuffer buffer)
    {
        Stack<CommandBuffer> idle = NotNull(buffer, nameof(buffer)).Device.IdleCommandBuffers;
        lock (idle)
        {
            buffer.Park();
            idle.Push(buffer);
        }
    }
}
