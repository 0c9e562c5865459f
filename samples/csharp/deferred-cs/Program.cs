// Draws a city with a deferred pipeline, in a window or into pictures. DeferredPipeline.cs is the lesson.

namespace Deferred;

internal sealed class Program(GraphicsDevice device, City city, Options options) : IDisposable
{
    private readonly Scene scene = new(device, city);
    private readonly RenderPipelineManager manager =
        new(device, new DeferredAsset(ScreenShader.Create(device), city.Sun, city.Camera.Mirror));

    public void Dispose() => manager.Dispose();

    private static int Main(string[] arguments)
    {
        try
        {
            Options options = Options.Parse(arguments);
            City city = CityFiles.ReadCity();
            using var device = new GraphicsDevice();
            using var program = new Program(device, city, options);
            program.Run();
            return 0;
        }
        catch (Exception error) when (error
            is ScoriaException or SampleException or IOException or UnauthorizedAccessException or DllNotFoundException)
        {
            Console.Error.WriteLine($"deferred-cs: {error.Message}");
            return 1;
        }
    }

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
        Statistics last = device.Statistics;
        Console.WriteLine($"Last frame: {last.DrawCalls} draw calls, {last.UploadBytes} upload bytes");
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
        using var host = new HostWindow("Scoria deferred-cs", options.Size, new(city.Camera.Eye, city.Camera.Focus));
        using var window = new Window(device, host.Native, host.Size.Width, host.Size.Height); // Disposed first.
        Camera[] cameras = [new()];
        for (int shown = 0; shown != options.Frames && host.PollEvents();)
        {
            Size size = host.Size;
            window.Resize(size.Width, size.Height);
            if (window.TryGetBackBuffer(out Texture? target))
            {
                Render(host.Time, cameras, target, host.Orbit.View);
            }
            if (target is not null && window.TryPresent())
            {
                shown++;
                host.CountFrame();
            }
            else
            {
                host.Rest();
            }
        }
    }

    private void SaveLastFrame(DirectoryInfo folder)
    {
        using var target = new RenderTexture(device, options.Size.Width, options.Size.Height);
        var inspecting = new InspectingCamera();
        for (int frame = 1, last = options.Frames ?? 3; frame <= last; frame++)
        {
            Render(frame / 30f, [frame == last ? inspecting : new Camera()], target, city.Camera.View);
        }
        foreach ((string name, AsyncGPUReadbackRequest picture) in inspecting.Pictures)
        {
            string path = Path.Combine(folder.ToString(), $"{name}.png");
            Png.Save(path, options.Size, picture.GetData<byte>());
            Console.WriteLine($"Wrote {path}");
        }
    }
}
