// Draws a city with a deferred pipeline, in a window or into pictures. DeferredPipeline.cs is the lesson.

namespace Deferred;

internal sealed class Program(GraphicsDevice device, City city, Options options) : IDisposable
{
    private readonly Scene scene = new(device, city);
    private readonly RenderPipelineManager manager =
        new(device, new DeferredAsset(ScreenShader.Create(device), city.Sun, city.Camera.Mirror));

    public void Dispose() => manager.Dispose();

    private static int Main(string[] arguments) => Sample.Run("deferred-cs", arguments, options =>
    {
        City city = CityFiles.ReadCity();
        using var device = new GraphicsDevice();
        using var program = new Program(device, city, options);
        program.Run();
    });

    private void Run()
    {
        Console.WriteLine($"Device: {device.Name}\nObjects: {city.Objects.Length} ({city.Cars.Length} moving)");
        if (options.Out is null)
        {
            ShowInWindow();
        }
        else
        {
            SaveLastFrame(Directory.CreateDirectory(options.Out));
        }
        Sample.ReportLastFrame(device);
    }

    private void Render(float time, Camera[] cameras, Texture target, Matrix4x4 view)
    {
        Matrix4x4 projection = city.Camera.Projection;
        projection.M11 /= (float)target.Width / target.Height;
        cameras[0].ProjectionMatrix = projection;
        cameras[0].WorldToCameraMatrix = view;
        cameras[0].TargetTexture = target;
        scene.MoveCars(time);
        manager.Render(time, cameras);
    }

    private void ShowInWindow()
    {
        var orbit = new Orbit(city.Camera.Eye, city.Camera.Focus);
        using var host = new HostWindow("Scoria deferred-cs", options.Size, orbit);
        Camera[] cameras = [new()];
        host.Show(device, options.Frames, (time, target) => Render(time, cameras, target, orbit.View));
    }

    private void SaveLastFrame(DirectoryInfo folder)
    {
        using var target = new RenderTexture(device, options.Size.Width, options.Size.Height);
        var inspecting = new InspectingCamera();
        Sample.RunFrames(device, options, 3, (frame, isLast) =>
            Render(frame / 30f, [isLast ? inspecting : new Camera()], target, city.Camera.View));
        foreach ((string name, AsyncGPUReadbackRequest picture) in inspecting.Pictures)
        {
            Sample.Save(folder.ToString(), name, options.Size, picture);
        }
    }
}
