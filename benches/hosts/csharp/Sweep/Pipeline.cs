// The ready pipeline.

using System.Text;

namespace Bench;

internal sealed unsafe partial class Sweep
{
    private static void StartUp(in SweepInput input)
    {
        string cachePath = input.Path;
        double start = input.Now();
        var device = new GraphicsDevice();
        device.LoadPipelineCache(cachePath);
        start = Report(input, "context", 1, start);
        using var sweep = new Sweep(input, device);
        sweep.CreateRenderers(sweep.mesh);
        start = Report(input, "scene", 1, start);
        sweep.CreatePipeline(new DeferredRenderPipelineAsset { ShadowSize = 64 });
        start = Report(input, "pipeline", 1, start);
        sweep.cameras = sweep.CreateCameras(1);
        sweep.TimeFrame();
        Report(input, "first-frame", 1, start);
        device.SavePipelineCache(cachePath);
    }

    private DeferredRenderPipeline CreatePipeline(DeferredAssetBase asset)
    {
        manager = new(device, asset);
        return manager.GetPipeline<DeferredRenderPipeline>();
    }

    private void Pipeline()
    {
        int few = count / 1000;
        var lights = ArrayOf<Light>();
        var asset = new DeferredRenderPipelineAsset { ShadowSize = 64 };
        DeferredRenderPipeline pipeline = null!;
        ForSome(count, at => lights[at] = new()
        {
            Type = at % 2 == 1 ? LightType.Spot : LightType.Point,
            Range = 0.001f * input.Sizes[at],
            Position = input.Transforms[at].Translation,
        });
        Camera[] one = CreateCameras(1), several = CreateCameras(few);
        cameras = one;
        One("create", _ => pipeline = CreatePipeline(asset));
        One("set-environment", _ => pipeline.SetEnvironment(new()));
        Step("cameras", few, () => cameras = several);
        cameras = one;
        Step("set-lights", count, () => pipeline.SetLights(lights));
        Step("set-lights-again", count, () => pipeline.SetLights(lights));
        pipeline.SetLights([]);
        for (int at = 0; at < few; at++)
        {
            asset.BuiltInFeatures.Add(new OcclusionHighlightFeature { Name = $"feature {at}" });
        }
        Step("set-features", few, asset.SetDirty);
    }

    private void Features()
    {
        const string Settings = "shadow_size = 64\n", Table = "[[feature]]\ntype = 'outline'\nenabled = false\n";
        var features = ArrayOf<RendererFeature>();
        var names = ArrayOf<NameId>();
        var asset = new DeferredRenderPipelineFile("sweep.toml", Encoding.UTF8.GetBytes(Settings));
        byte[] file = Encoding.UTF8.GetBytes(Settings + new StringBuilder().Insert(0, Table, count));
        var sky = Keep(new Texture(device, new(TargetSize, TargetSize) { Dimension = TextureDimension.Cube }));
        ForSome(count, at => names[at] = $"feature {at}");
        ForSome(count, at => features[at] = new ClearingFeature($"feature {at}", cmd));
        cameras = CreateCameras(1);
        DeferredRenderPipeline pipeline = CreatePipeline(asset);
        TimeFrame();

        One("set-sky", _ => pipeline.SetSky(sky));
        Each("add", at => asset.RendererFeatures.Add(features[at]));
        Step("warm-up", count, () => pipeline.WarmUp(cameras));
        Each("disable", at => pipeline.SetFeatureEnabled(names[at], false));
        Each("remove", at => asset.RendererFeatures.Remove(features[at]));
        Each("set-material", at => pipeline.SetMaterial(names[at], material));
        Step("load-asset", count, () => asset.Reload(file));
        (RenderPipelineManager released, manager) = (manager!, null);
        Step("release", count, released.Dispose);
    }

    // Its one pass clears a temporary target of its own.
    private sealed class ClearingFeature : RendererFeature
    {
        private readonly NameId target;
        private readonly RenderPass pass;

        public ClearingFeature(string name, CommandBuffer commands) : base(name)
        {
            (target, pass) = (name, new ExecutingPass(commands));
            pass.ConfigureTarget(target);
            pass.ConfigureClear(RTClearFlags.Color);
        }

        protected override void AddRenderPasses(ScriptableRenderer renderer, Camera camera)
        {
            renderer.CreateTemporaryRT(target, new(TargetSize, TargetSize));
            renderer.EnqueuePass(pass);
        }
    }

    private sealed class ExecutingPass(CommandBuffer commands) : RenderPass
    {
        protected override void Execute(ScriptableRenderContext context, RenderingData data) =>
            context.ExecuteCommandBuffer(commands);
    }
}
