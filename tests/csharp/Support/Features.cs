// A feature and a pass whose code a test gives, and the strip as the deferred pipeline draws it.

namespace Scoria.Tests;

internal delegate void AddPasses(ScriptableRenderer renderer, Camera camera);

internal delegate void ExecutePass(ScriptableRenderContext context, RenderingData data);

internal sealed class TestFeature(string name, AddPasses add, CameraTypes cameras = CameraTypes.All)
    : RendererFeature(name, cameras)
{
    public TestFeature(string name, params RenderPass[] passes) : this(name, (renderer, _) =>
    {
        foreach (RenderPass pass in passes)
        {
            renderer.EnqueuePass(pass);
        }
    })
    {
    }

    /// <summary>A C for each time that it was created, and a D for each that it was disposed of.</summary>
    public string Life { get; private set; } = "";

    public Action? Disposing { get; set; }

    protected override void Create(GraphicsDevice device) => Life += "C";

    protected override void AddRenderPasses(ScriptableRenderer renderer, Camera camera) => add(renderer, camera);

    protected override void Dispose(bool disposing)
    {
        Life += "D";
        Disposing?.Invoke();
        base.Dispose(disposing);
    }
}

internal sealed class TestPass(ExecutePass? execute = null) : RenderPass
{
    /// <summary>A pass that only clears the camera's colour.</summary>
    public static TestPass Clearing(Vector4 color, RenderPassEvent at = RenderPassEvent.AfterTransparents)
    {
        var pass = new TestPass { Event = at };
        pass.ConfigureClear(RTClearFlags.Color, color);
        return pass;
    }

    /// <summary>A pass that executes some commands from the pool.</summary>
    public static TestPass Recording(Action<CommandBuffer> record) => new((context, _) =>
    {
        CommandBuffer cmd = CommandBufferPool.Get();
        record(cmd);
        context.ExecuteCommandBuffer(cmd);
        CommandBufferPool.Release(cmd);
    });

    protected override void Execute(ScriptableRenderContext context, RenderingData data) =>
        execute?.Invoke(context, data);
}

/// <summary>It starts dark, with no bloom or tone mapping, so that what glows keeps its exact colour.</summary>
internal sealed class DeferredStage
{
    private readonly Stage stage;
    private readonly Shader standard;

    public DeferredStage(Stage stage, params RendererFeature[] features)
    {
        (this.stage, standard, Manager) = (stage, Shader.Standard(stage.Device), new(stage.Device, Asset));
        Quad = new(stage.Device, Stage.Corners, Stage.Triangles, Enumerable.Repeat(-Vector3.UnitZ, 4).ToArray());
        Pipeline.SetEnvironment(new() { SunColor = default, AmbientColor = default });
        Array.ForEach(features, Asset.RendererFeatures.Add);
    }

    public DeferredRenderPipelineAsset Asset { get; } = new() { ToneMapping = ToneMapping.None, BloomIntensity = 0 };
    public RenderPipelineManager Manager { get; }
    public Mesh Quad { get; }
    public DeferredRenderPipeline Pipeline => Manager.GetPipeline<DeferredRenderPipeline>();

    /// <summary>A rough white surface that gives off this light.</summary>
    public Material Glowing(float red, float green, float blue)
    {
        var material = new Material(standard);
        material.SetVector("_EmissionColor", new Vector3(red, green, blue));
        material.SetFloat("_Roughness", 1);
        return material;
    }

    public Renderer Put(Material material, int cell, float z = 0.5f, int layer = 0) =>
        new(stage.Device, new(Quad, material, Stage.InCell(cell, z)) { Layer = layer });

    /// <summary>The picture of a frame with these cameras, or with the stage's own.</summary>
    public string Draw(params Camera[] cameras)
    {
        Manager.Render(0, cameras.Length == 0 ? [stage.Camera] : cameras);
        return stage.Picture();
    }
}
