// Draws a wall of cubes with animated colours, in a window or into a picture. Wall.cs is the lesson.

namespace PerObjectColor;

internal sealed class Program(GraphicsDevice device)
{
    // From here, a margin of one cell shows above and below the wall.
    private static readonly Vector3 Eye = new(0, 0, (Wall.Rows + 2) * Wall.Cell);
    private static readonly float FieldOfView = 2 * MathF.Atan(0.5f);
    private static readonly ShaderTagId DepthOnly = new("DepthOnly"), Forward = new("Forward");

    private readonly Wall wall = new(device);

    private static int Main(string[] arguments) => Sample.Run("per-object-color", arguments, options =>
    {
        using var device = new GraphicsDevice();
        Console.WriteLine($"Device: {device.Name}\nObjects: {Wall.Columns * Wall.Rows}");
        new Program(device).Run(options);
        Sample.ReportLastFrame(device);
    });

    private void Run(Options options)
    {
        var orbit = new Orbit(Eye, Vector3.Zero);
        if (options.Out is null)
        {
            using var host = new HostWindow("Scoria per-object-color", options.Size, orbit);
            host.Show(device, options.Frames, (time, target) => Record(time, target, orbit.View).Submit());
            return;
        }
        Directory.CreateDirectory(options.Out);
        using var target = new RenderTexture(device, options.Size.Width, options.Size.Height);
        Sample.RunFrames(device, options, 3, (frame, isLast) =>
        {
            ScriptableRenderContext context = Record(frame / 30f, target, orbit.View);
            using AsyncGPUReadbackRequest? picture = isLast ? context.RequestReadback(target) : null;
            context.Submit();
            if (picture is not null)
            {
                Sample.Save(options.Out, "colors", options.Size, picture);
            }
        });
    }

    private ScriptableRenderContext Record(float time, Texture target, Matrix4x4 view)
    {
        ScriptableRenderContext context = device.BeginFrame(time);
        wall.Animate(time);

        float aspect = (float)target.Width / target.Height;
        var projection = Matrix4x4.CreatePerspectiveFieldOfView(FieldOfView, aspect, 1, 10_000);
        CullingResults visible = context.Cull(new ScriptableCullingParameters(view, projection));
        CommandBuffer cmd = CommandBufferPool.Get(device, "wall");
        RenderTargetIdentifier depth = cmd.GetTemporaryRT("_Depth", target.Width, target.Height, GraphicsFormat.Depth);
        cmd.SetRenderTarget(depth: depth);
        Draw(DepthOnly);
        cmd.SetRenderTarget(target, depth);
        cmd.ClearRenderTarget(RTClearFlags.Color, new(0.01f, 0.01f, 0.01f, 1));
        Draw(Forward);
        CommandBufferPool.Release(cmd);
        return context;

        void Draw(ShaderTagId pass)
        {
            context.ExecuteCommandBuffer(cmd);
            cmd.Clear();
            context.DrawRenderers(visible, new DrawingSettings(pass), new FilteringSettings());
        }
    }
}
