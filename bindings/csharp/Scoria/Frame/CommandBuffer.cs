// Command buffers: their life, their targets and their draws. CommandBuffer.Globals.cs has the rest.

namespace Scoria;

/// <summary>
/// A reusable list of commands, which any thread may record. Recording checks the arguments, and the submit checks the
/// rest. Take one from <see cref="CommandBufferPool"/>, or create one to keep.
/// </summary>
public sealed unsafe partial class CommandBuffer : GraphicsResource
{
    private const int TargetsOnStack = 8;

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

    /// <summary>
    /// Takes a target from the pool until it is released or the submit ends. Shaders find it as a global texture of the
    /// same name, and drawing to it starts from zero, which for depth is the far plane.
    /// </summary>
    /// <returns>The target. Its name stands for it just as well.</returns>
    public RenderTargetIdentifier GetTemporaryRT(
        NameId name,
        int width,
        int height,
        GraphicsFormat format = GraphicsFormat.Rgba8Srgb)
    {
        ScoriaTexture handle;
        Check(scoria_cmd_get_temporary(Handle, name.Value, (uint)width, (uint)height, format, &handle), this);
        return RenderTargetIdentifier.Temporary(name);
    }

    /// <inheritdoc cref="scoria_cmd_release_temporary"/>
    public void ReleaseTemporaryRT(RenderTargetIdentifier temporary) =>
        Check(scoria_cmd_release_temporary(Handle, temporary.Resolve(Device)), this);

    /// <summary>
    /// Sets what later clears and draws of this submit go to. For depth alone: <c>SetRenderTarget(depth: map)</c>.
    /// </summary>
    public void SetRenderTarget(RenderTargetIdentifier color = default, RenderTargetIdentifier depth = default) =>
        SetRenderTarget(MemoryMarshal.CreateReadOnlySpan(ref color, color.IsNone ? 0 : 1), depth);

    /// <summary>Sets several colour targets, and perhaps depth. All have one size.</summary>
    public void SetRenderTarget(ReadOnlySpan<RenderTargetIdentifier> colors, RenderTargetIdentifier depth = default)
    {
        Span<ScoriaTexture> handles = colors.Length <= TargetsOnStack
            ? stackalloc ScoriaTexture[TargetsOnStack]
            : new ScoriaTexture[colors.Length];
        for (int at = 0; at < colors.Length; at++)
        {
            handles[at] = colors.Items()[at].Resolve(Device);
        }
        ScoriaTexture depthHandle = depth.Resolve(Device);
        fixed (ScoriaTexture* first = handles)
        {
            ScoriaTexture* anyDepth = depth.IsNone ? null : &depthHandle;
            Check(scoria_cmd_set_targets(Handle, first, (nuint)colors.Length, anyDepth), this, depth.Texture);
        }
        foreach (RenderTargetIdentifier color in colors.Items())
        {
            GC.KeepAlive(color.Texture);
        }
    }

    /// <summary>Clears depth, colour or both. As in Unity, a depth of 1 is the far plane.</summary>
    public void ClearRenderTarget(bool clearDepth, bool clearColor, Vector4 backgroundColor, float depth = 1)
    {
        RTClearFlags flags = (clearDepth ? RTClearFlags.Depth : 0) | (clearColor ? RTClearFlags.Color : 0);
        ClearRenderTarget(flags, backgroundColor, depth);
    }

    /// <summary>Clears parts of the current targets. As in Unity, a depth of 1 is the far plane.</summary>
    public void ClearRenderTarget(RTClearFlags flags, Vector4 backgroundColor, float depth = 1, byte stencil = 0) =>
        Check(scoria_cmd_clear(Handle, (uint)flags, &backgroundColor.X, 1 - depth, stencil), this);

    /// <inheritdoc cref="scoria_cmd_draw_fullscreen"/>
    public void DrawFullScreen(Material material, ShaderTagId pass) => Check(
        scoria_cmd_draw_fullscreen(Handle, NotNull(material, nameof(material)).Handle, pass.Value), this, material);

    /// <inheritdoc cref="scoria_cmd_blit"/>
    public void Blit(RenderTargetIdentifier source, RenderTargetIdentifier destination, bool flip = false)
    {
        Status status = scoria_cmd_blit(Handle, source.Resolve(Device), destination.Resolve(Device), flip);
        Check(status, this, source.Texture, destination.Texture);
    }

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

/// <summary>The parts of the current targets to clear.</summary>
[Flags]
[System.Diagnostics.CodeAnalysis.SuppressMessage("Naming", "CA1711", Justification = "It is Unity's name.")]
public enum RTClearFlags
{
    /// <summary>Nothing.</summary>
    None = 0,

    /// <summary>Every colour target.</summary>
    Color = (int)SCORIA_CLEAR_COLOR,

    /// <summary>Depth.</summary>
    Depth = (int)SCORIA_CLEAR_DEPTH,

    /// <summary>Stencil.</summary>
    Stencil = (int)SCORIA_CLEAR_STENCIL,

    /// <summary>All three.</summary>
    All = Color | Depth | Stencil,
}
