// The life of a command buffer. The files beside this one have its commands.

namespace Scoria;

/// <summary>
/// A reusable list of commands, which any thread may record. Recording checks the arguments, and the submit checks the
/// rest. Take one from <see cref="CommandBufferPool"/>, or create one to keep.
/// </summary>
public sealed unsafe partial class CommandBuffer : GraphicsResource
{
    // The handle, while the buffer is in the pool and so counts as disposed.
    private ulong parkedId;

    /// <summary>Creates an empty buffer, with a name that messages show.</summary>
    public CommandBuffer(GraphicsDevice device, string? name = null) : base(device) => Acquire(name);

    /// <summary>The handle, for the raw layer.</summary>
    public ScoriaCommandBuffer Handle => new() { Id = Id };

    /// <summary>Shown in messages.</summary>
    public string? Name { get; private set; }

    /// <inheritdoc cref="scoria_cmd_reset"/>
    public void Clear() => Check(scoria_cmd_reset(Handle), this);

    internal void Park()
    {
        Clear();
        (parkedId, Id) = (Id, 0);
    }

    /// <summary>Only another name needs another handle.</summary>
    internal void Resume(string? name)
    {
        Id = parkedId;
        if (name != Name)
        {
            Check(End());
            Acquire(name);
        }
    }

    private protected override Status ReleaseHandle(ulong id) => scoria_cmd_release(new() { Id = id });

    private void Acquire(string? name)
    {
        ScoriaCommandBuffer handle;
        fixed (byte* text = Encode(name))
        {
            Check(scoria_cmd_acquire(Device.Handle, text, &handle));
        }
        (Name, Id) = (name, handle.Id);
    }
}
