// What all groups of the sweep share: a device with a small scene, its frame, and the timing of a step.

namespace Bench;

internal sealed unsafe partial class Sweep : IDisposable
{
    private const int TargetSize = 32, Bones = 8;
    private static readonly ShaderTagId DepthOnly = new("DepthOnly"), GBuffer = new("GBuffer");

    private readonly SweepInput input;
    private readonly int count;
    private readonly GraphicsDevice device;
    private readonly ScriptableRenderContext context;
    private readonly Shader shader;
    private readonly Mesh mesh;
    private readonly Material material;
    private readonly Texture[] gbuffer;
    private readonly RenderTargetIdentifier[] colors;
    private readonly Texture depth;
    private readonly CommandBuffer targets;
    // What a step records here follows the next frame's GBuffer pass.
    private readonly CommandBuffer cmd;
    // What a group leaves to the device's end, so that no finalizer releases it during a later step.
    private readonly List<object> kept = [];
    private SortingCriteria sorting;
    // Where there is one, it draws the frames.
    private RenderPipelineManager? manager;
    private Camera[] cameras = [];

    private Sweep(in SweepInput input, GraphicsDevice device)
    {
        (this.input, count, this.device, context) = (input, (int)input.Count, device, new(device));
        GraphicsFormat[] formats =
            [GraphicsFormat.Rgba8Srgb, GraphicsFormat.Rgb10a2, GraphicsFormat.Rgba8, GraphicsFormat.R11g11b10f];
        gbuffer = Array.ConvertAll<GraphicsFormat, Texture>(formats, format => CreateTarget(TargetSize, format));
        colors = Array.ConvertAll(gbuffer, texture => (RenderTargetIdentifier)texture);
        depth = CreateTarget(TargetSize, GraphicsFormat.Depth);
        (targets, cmd) = (new(device), new(device));
        shader = Shader.Standard(device);
        material = new(shader);
        mesh = CreateMesh(1);
        CreateRenderer(mesh, material, 0);
    }

    public void Dispose() => device.Dispose();

    // Reports a step that no frame follows, and returns when the next one starts.
    private static double Report(in SweepInput input, string name, int items, double start)
    {
        Report(input, name, new(0, items, input.Now() - start));
        return input.Now();
    }

    private static void Report(in SweepInput input, string name, SweepStep step)
    {
        step = step with { Name = Marshal.StringToCoTaskMemUTF8(name) };
        input.Report(input.Steps, &step);
        Marshal.FreeCoTaskMem(step.Name);
    }

    private T Keep<T>(T thing) where T : class
    {
        kept.Add(thing);
        return thing;
    }

    private T[] ArrayOf<T>() => Keep(new T[count]);

    // This many items, made of the noise from its float at `first` on.
    private ReadOnlySpan<T> Noise<T>(int length, int first = 0) where T : unmanaged => new(input.Noise + first, length);

    private ReadOnlySpan<Matrix4x4> Transforms(int first, int length) => new(input.Transforms + first, length);

    private Texture CreateTexture(int width, int height, bool generateMips = false) =>
        new(device, new(width, height) { GenerateMips = generateMips }, Noise<byte>(width * height * 4));

    private RenderTexture CreateTarget(int size, GraphicsFormat format) => new(device, size, size, format);

    private Mesh CreateMesh(int triangles, SkinDescriptor skin = default)
    {
        ReadOnlySpan<Vector3> vectors = Noise<Vector3>(3 * triangles);
        return new(device, vectors, new(input.Indices, 3 * triangles), vectors, skin: skin);
    }

    private Renderer CreateRenderer(Mesh drawn, Material with, int at) =>
        new(device, new RendererDescriptor(drawn, with, input.Transforms[at]));

    private Renderer[] CreateRenderers(Mesh drawn)
    {
        var renderers = new Renderer[count];
        for (int at = 0; at < count; at++)
        {
            renderers[at] = CreateRenderer(drawn, material, at);
        }
        return renderers;
    }

    private Camera[] CreateCameras(int number) =>
        Array.ConvertAll(new int[number], _ => new Camera { TargetTexture = gbuffer[0] });

    private CullingResults Cull() => context.Cull(new ScriptableCullingParameters());

    private void DrawPass(CullingResults results, ShaderTagId pass, int colorCount, RTClearFlags clear)
    {
        targets.Clear();
        targets.SetRenderTarget(colors.AsSpan(0, colorCount), depth);
        targets.ClearRenderTarget(clear, default);
        context.ExecuteCommandBuffer(targets);
        context.DrawRenderers(results, new(pass, sorting), new());
    }

    private void Draw(int at, MaterialPropertyBlock? own = null) =>
        cmd.DrawMesh(mesh, input.Transforms[at], material, 0, GBuffer, own);

    private void Clear(RenderTargetIdentifier target)
    {
        cmd.SetRenderTarget(target);
        cmd.ClearRenderTarget(RTClearFlags.Color, default);
    }

    private void DrawFrame()
    {
        if (manager is not null)
        {
            manager.Render(0, cameras);
            return;
        }
        device.BeginFrame(0);
        CullingResults results = Cull();
        DrawPass(results, DepthOnly, 0, RTClearFlags.Depth);
        DrawPass(results, GBuffer, colors.Length, RTClearFlags.Color);
        context.ExecuteCommandBuffer(cmd);
        cmd.Clear();
        context.Submit();
    }

    // Draws a frame, and returns its time without the wait that follows it.
    private double TimeFrame()
    {
        double start = input.Now();
        DrawFrame();
        double ms = input.Now() - start;
        device.WaitIdle();
        return ms;
    }

    // Times calls that handle this many things, and the frames after them.
    private void Step(string name, int items, Action calls)
    {
        double start = input.Now();
        calls();
        double callsMs = input.Now() - start, framesMs = TimeFrame();
        Statistics counts = device.Statistics;
        framesMs += TimeFrame();
        ulong bytes = counts.UploadBytes + counts.UniformBytes;
        Report(input, name, new(0, items, callsMs, framesMs, counts.DrawCalls, bytes));
    }

    // Runs calls for the first numbers of the shuffled order.
    private void ForSome(int number, Action<int> calls)
    {
        for (int turn = 0; turn < number; turn++)
        {
            calls(input.Order[turn]);
        }
    }

    private void Some(string name, int number, Action<int> calls) => Step(name, number, () => ForSome(number, calls));

    private void Each(string name, Action<int> calls) => Some(name, count, calls);

    private void One(string name, Action<int> calls) => Some(name, 1, calls);
}
