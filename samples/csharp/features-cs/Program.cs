// Draws a courtyard with the ready deferred pipeline, in a window or into pictures. The built-in features come from
// pipeline.toml, and PulseFeature.cs is the lesson.

namespace Features;

internal sealed class Program : IDisposable
{
    private readonly GraphicsDevice device;
    private readonly Courtyard courtyard;
    private readonly RenderPipelineManager manager;
    private readonly PulseFeature pulse = new();
    private readonly Orbit orbit = new(new(0, 3.6f, 10.5f), new(0, 0.9f, 0), nearest: 4);
    private readonly Camera player = new() { Name = "Player" };

    // It is not a game camera, so the features that are only for those pass it by.
    private readonly Camera minimap = new()
    {
        Name = "Minimap",
        Order = 1,
        CameraType = CameraType.Preview,
        CullingMask = (1 << Layers.Scenery) | (1 << Layers.Guard) | (1 << Layers.Treasure),
        RenderShadows = false,
        Exposure = 1.5f,
        WorldToCameraMatrix = Matrix4x4.CreateLookAt(new(0, 20, 0), Vector3.Zero, -Vector3.UnitZ),
        ProjectionMatrix = Matrix4x4.CreateOrthographic(16, 16, 1, 30),
    };

    private readonly Camera[] cameras;

    private Program(GraphicsDevice device)
    {
        var asset = new DeferredRenderPipelineFile($"{AppContext.BaseDirectory}pipeline.toml");
        asset.RendererFeatures.Add(pulse);
        (this.device, courtyard, manager, cameras) = (device, new(device), new(device, asset), [player, minimap]);

        using Texture sky = Dusk.CreateSky(device);
        Pipeline.SetSky(sky);
        Pipeline.SetEnvironment(Dusk.Environment);
    }

    private DeferredRenderPipeline Pipeline => manager.GetPipeline<DeferredRenderPipeline>();

    public void Dispose() => manager.Dispose();

    private static int Main(string[] arguments) => Sample.Run("features-cs", arguments, options =>
    {
        using var device = new GraphicsDevice();
        Console.WriteLine($"Device: {device.Name}");
        using var program = new Program(device);
        if (options.Out is null)
        {
            using var host = new HostWindow("Scoria features-cs", options.Size, program.orbit);
            host.Show(device, options.Frames, program.Render);
            Sample.ReportLastFrame(device);
        }
        else
        {
            program.SavePictures(Directory.CreateDirectory(options.Out).ToString(), options);
        }
    });

    private void Render(float time, Texture target)
    {
        (int width, int height) = (target.Width, target.Height);
        player.TargetTexture = minimap.TargetTexture = target;
        player.WorldToCameraMatrix = orbit.View;
        player.ProjectionMatrix = Matrix4x4.CreatePerspectiveFieldOfView(0.9f, (float)width / height, 0.1f, 500);
        (int side, int margin) = (Math.Max(Math.Min(width, height) / 4, 1), Math.Min(width, height) / 40);
        minimap.PixelRect = new(width - side - margin, margin, side, side);

        courtyard.Animate(time, orbit.View);
        Pipeline.SetLights(courtyard.Lights);
        pulse.Radius = (11 + 6 * time) % 36;
        manager.Render(time, cameras);
    }

    // The same moment, without the pulse and with it.
    private void SavePictures(string folder, Options options)
    {
        using var target = new RenderTexture(device, options.Size.Width, options.Size.Height);
        var context = new ScriptableRenderContext(device);
        foreach ((string name, bool hasPulse) in new[] { ("features", false), ("pulse", true) })
        {
            pulse.Enabled = hasPulse;
            Options part = hasPulse ? options : options with { Capture = null };
            Sample.RunFrames(device, part, 1, (frame, _) => Render(frame / 30f, target));
            using AsyncGPUReadbackRequest picture = context.RequestReadback(target);
            context.Submit();
            Sample.Save(folder, name, options.Size, picture);
        }
    }
}
