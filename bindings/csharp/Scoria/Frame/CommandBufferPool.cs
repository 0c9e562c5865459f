// The library pools the commands' memory. This pools the managed objects, so that neither side allocates.

namespace Scoria;

/// <summary>Lends command buffers, to any thread.</summary>
public static class CommandBufferPool
{
    /// <summary>An empty buffer, for the device whose pipeline is rendering on this thread.</summary>
    /// <exception cref="InvalidOperationException">No pipeline is rendering on this thread.</exception>
    public static CommandBuffer Get(string? name = null)
    {
        GraphicsDevice device = RenderPipelineManager.RenderingDevice ?? throw new InvalidOperationException(
            "no pipeline is rendering on this thread, so name the device: CommandBufferPool.Get(device, name)");
        return Get(device, name);
    }

    /// <summary>An empty buffer for a device, with a name that messages show.</summary>
    public static CommandBuffer Get(GraphicsDevice device, string? name = null)
    {
        Stack<CommandBuffer> idle = NotNull(device, nameof(device)).IdleCommandBuffers;
        CommandBuffer? buffer;
        lock (idle)
        {
            idle.TryPop(out buffer);
        }
        buffer?.Acquire(name);
        return buffer ?? new(device, name);
    }

    /// <summary>Gives a buffer back. Commands that were executed from it still run.</summary>
    /// <exception cref="ObjectDisposedException">It was already released or disposed.</exception>
    public static void Release(CommandBuffer buffer)
    {
        Stack<CommandBuffer> idle = NotNull(buffer, nameof(buffer)).Device.IdleCommandBuffers;
        lock (idle)
        {
            buffer.ThrowIfDisposed();
            Check(buffer.End());
            idle.Push(buffer);
        }
    }
}
