// The class that a feature's passes derive from, and what they execute with.

namespace Scoria;

/// <summary>
/// One step that a <see cref="RendererFeature"/> adds to a camera's frame. Its inputs and targets go by name: those in
/// <see cref="CameraTargets"/>, and those from <see cref="ScriptableRenderer.CreateTemporaryRT"/>.
/// </summary>
public abstract unsafe class RenderPass
{
    private const int MaxInputs = 16, MaxColors = 8;

    private ScoriaRenderPass desc;

    /// <summary>A pass with no inputs, which draws to the camera's colour and depth.</summary>
    /// <param name="name">For messages and profilers. The default is the feature's.</param>
    protected RenderPass(string? name = null)
    {
        ScoriaRenderPass defaults;
        Check(scoria_render_pass_init(&defaults, SizeOf<ScoriaRenderPass>()));
        desc = defaults with { Name = name is null ? 0 : (uint)Shader.PropertyToID(name) };
    }

    /// <inheritdoc cref="ScoriaRenderPass.Event"/>
    public RenderPassEvent Event { get => desc.Event; set => desc.Event = value; }

    /// <inheritdoc cref="ScoriaRenderPass.Offset"/>
    public int Offset { get => desc.Offset; set => desc.Offset = value; }

    /// <summary>
    /// Says what it samples. The camera's colour, if it is a target too, is read from a copy; depth is then read-only.
    /// </summary>
    public void ConfigureInput(ReadOnlySpan<NameId> inputs) =>
        SetIds(ref desc.Inputs[0], MaxInputs, inputs, nameof(inputs));

    /// <inheritdoc cref="ConfigureInput(ReadOnlySpan{NameId})"/>
    public void ConfigureInput(NameId input) => ConfigureInput(One(ref input));

    /// <summary>Says what it draws to, which is set before it executes. What is left out, it does not have.</summary>
    public void ConfigureTarget(NameId color = default, NameId depth = default) =>
        ConfigureTarget(One(ref color), depth);

    /// <inheritdoc cref="ConfigureTarget(NameId, NameId)"/>
    public void ConfigureTarget(ReadOnlySpan<NameId> colors, NameId depth = default)
    {
        SetIds(ref desc.Colors[0], MaxColors, colors, nameof(colors));
        desc.Depth = depth.Value;
    }

    /// <summary>Says what is cleared first: colour to this, depth to the far plane, and stencil to 0.</summary>
    public void ConfigureClear(RTClearFlags flags, Vector4 color = default) =>
        (desc.Clear, desc.ClearColor) = ((uint)flags, color);

    internal ScoriaRenderPass ToNative(nuint key) => desc with { Key = key };

    /// <summary>Records the pass, and does not submit. Its targets are set, and the camera's view is current.</summary>
    protected internal abstract void Execute(ScriptableRenderContext context, RenderingData data);
}

/// <summary>The camera that a pass executes for. It lasts for the call.</summary>
public readonly ref struct RenderingData
{
    internal RenderingData(Camera camera, in ScoriaPassContext frame) =>
        (Camera, CullResults, Width, Height) = (camera, new(frame.Results), (int)frame.Width, (int)frame.Height);

    /// <summary>The camera.</summary>
    public Camera Camera { get; }

    /// <summary>What it sees.</summary>
    public CullingResults CullResults { get; }

    /// <summary>The width of its <see cref="CameraTargets"/>: that of its viewport, times the render scale.</summary>
    public int Width { get; }

    /// <summary>Their height.</summary>
    public int Height { get; }
}
