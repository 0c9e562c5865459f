// Commands that get targets, set them, and clear them.

namespace Scoria;

public sealed unsafe partial class CommandBuffer
{
    private const int TargetsOnStack = 8;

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

    /// <inheritdoc cref="scoria_cmd_get_temporary_with"/>
    public RenderTargetIdentifier GetTemporaryRT(NameId name, RenderTextureDescriptor descriptor)
    {
        ScoriaTexture handle;
        Check(scoria_cmd_get_temporary_with(Handle, name.Value, &descriptor.Desc, &handle), this);
        return RenderTargetIdentifier.Temporary(name);
    }

    /// <inheritdoc cref="scoria_cmd_release_temporary"/>
    public void ReleaseTemporaryRT(RenderTargetIdentifier temporary) =>
        Check(scoria_cmd_release_temporary(Handle, temporary.Resolve(Device)), this);

    /// <inheritdoc cref="scoria_cmd_set_camera_size"/>
    public void SetCameraSize(int width, int height) =>
        Check(scoria_cmd_set_camera_size(Handle, (uint)width, (uint)height), this);

    /// <summary>
    /// Sets what later clears and draws of this submit go to, and resets the viewport and the scissor. For depth alone:
    /// <c>SetRenderTarget(depth: map)</c>. Depth that is read-only can be sampled meanwhile.
    /// </summary>
    public void SetRenderTarget(
        RenderTargetIdentifier color = default,
        RenderTargetIdentifier depth = default,
        bool readOnlyDepth = false)
    {
        int count = color.IsNone ? 0 : 1;
        if (color.IsSlice || depth.IsSlice || readOnlyDepth)
        {
            SetRenderTarget(MemoryMarshal.CreateReadOnlySpan(ref color, count), depth, readOnlyDepth);
            return;
        }
        ScoriaTexture colorHandle = color.Resolve(Device), depthHandle = depth.Resolve(Device);
        Status status = scoria_cmd_set_targets(Handle, &colorHandle, (nuint)count, depth.IsNone ? null : &depthHandle);
        Check(status, this, color.Texture, depth.Texture);
    }

    /// <summary>Sets several colour targets, and perhaps depth. All have one size and one sample count.</summary>
    public void SetRenderTarget(
        ReadOnlySpan<RenderTargetIdentifier> colors,
        RenderTargetIdentifier depth = default,
        bool readOnlyDepth = false)
    {
        Span<ScoriaSlice> slices = colors.Length <= TargetsOnStack
            ? stackalloc ScoriaSlice[TargetsOnStack]
            : new ScoriaSlice[colors.Length];
        for (int at = 0; at < colors.Length; at++)
        {
            slices[at] = colors.Items()[at].ResolveSlice(Device);
        }
        ScoriaSlice depthSlice = depth.ResolveSlice(Device);
        fixed (ScoriaSlice* first = slices)
        {
            ScoriaSlice* anyDepth = depth.IsNone ? null : &depthSlice;
            Status status = scoria_cmd_set_target_slices(Handle, first, (nuint)colors.Length, anyDepth, readOnlyDepth);
            Check(status, this, depth.Texture);
        }
        foreach (RenderTargetIdentifier color in colors.Items())
        {
            GC.KeepAlive(color.Texture);
        }
    }

    /// <summary>Maps clip space to this part of the current targets, or with null to all of them.</summary>
    public void SetViewport(Rect? pixelRect)
    {
        Rect area = pixelRect.GetValueOrDefault();
        Check(scoria_cmd_set_viewport(Handle, pixelRect.HasValue ? &area : null), this);
    }

    /// <summary>Keeps draws and clears inside this part of the current targets.</summary>
    public void EnableScissorRect(Rect scissor) => Check(scoria_cmd_set_scissor(Handle, &scissor), this);

    /// <summary>Lets draws and clears reach the whole viewport again.</summary>
    public void DisableScissorRect() => Check(scoria_cmd_set_scissor(Handle, null), this);

    /// <summary>Clears depth, colour or both. As in Unity, a depth of 1 is the far plane.</summary>
    public void ClearRenderTarget(bool clearDepth, bool clearColor, Vector4 backgroundColor, float depth = 1)
    {
        RTClearFlags flags = (clearDepth ? RTClearFlags.Depth : 0) | (clearColor ? RTClearFlags.Color : 0);
        ClearRenderTarget(flags, backgroundColor, depth);
    }

    /// <summary>Clears parts of the current targets. As in Unity, a depth of 1 is the far plane.</summary>
    public void ClearRenderTarget(RTClearFlags flags, Vector4 backgroundColor, float depth = 1, byte stencil = 0) =>
        Check(scoria_cmd_clear(Handle, (uint)flags, &backgroundColor.X, 1 - depth, stencil), this);

    /// <inheritdoc cref="scoria_cmd_resolve"/>
    public void ResolveAntiAliasedSurface(RenderTargetIdentifier source, RenderTargetIdentifier destination)
    {
        ScoriaSlice to = destination.ResolveSlice(Device);
        Check(scoria_cmd_resolve(Handle, source.Resolve(Device), &to), this, source.Texture, destination.Texture);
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
