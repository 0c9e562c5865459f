// The ready pipeline: its assets, cameras, lights and built-in features.

using System.IO;
using System.Text;

namespace Scoria.Tests;

internal static class DeferredTests
{
    private const string Plain = "tone_mapping = \"none\"\r\nbloom_intensity = 0\r\n";

    public static void CamerasDrawInTheirOrderToTheirViewportsAndOverlaysBlend(Stage s)
    {
        var d = new DeferredStage(s);
        d.Put(d.Glowing(1, 0, 0), 0);
        d.Put(d.Glowing(0, 1, 0), 1, layer: 3);
        s.Camera.BackgroundColor = new(0, 0, 1, 1);
        var inset = new Camera
        {
            ProjectionMatrix = Matrix4x4.CreateOrthographicOffCenter(0, 3, 0, 1, 0, -1),
            TargetTexture = s.Target,
            PixelRect = new(5, 0, 3, 1),
            CullingMask = 1 << 3,
            Order = 1,
        };
        Camera[] cameras = [inset, new() { Name = "without a target" }, s.Camera];
        Same(d.Draw(cameras), "RGBBB.G.");
        inset.IsOverlay = true;
        Same(d.Draw(cameras), "RGBBBBGB");
        inset.Order = -1;
        Same(d.Draw(cameras), "RGBBBBBB");
    }

    public static void ACameraChoosesItsExposureItsDebugViewAndItsFace(Stage s)
    {
        var d = new DeferredStage(s);
        d.Put(d.Glowing(0.25f, 0, 0), 0);
        s.Camera.Exposure = 4;
        Same(d.Draw(), "R.......");
        s.Camera.RenderPostProcessing = false;
        Same(d.Draw(), "?.......");
        s.Camera.DebugView = DebugView.Albedo;
        Same(d.Draw(), "W.......");

        var shape = new RenderTextureDescriptor(8, 8, GraphicsFormat.Rgba8) { Dimension = TextureDimension.Cube };
        (s.Camera.TargetTexture, s.Camera.TargetDepthSlice) = (new RenderTexture(s.Device, shape), 4);
        d.Draw();
        Same(s.Picture(s.Camera.TargetTexture, layer: 4).Substring(0, Stage.Cells), "W.......");
    }

    public static void EachLightOfASpanReachesItsOwnCellAndOutlivesTheAsset(Stage s)
    {
        var d = new DeferredStage(s);
        Array.ForEach([1, 3, 5], cell => d.Put(d.Glowing(0, 0, 0), cell));
        static Light Over(int cell, Vector3 color) =>
            new() { Position = new(cell + 0.5f, 0.5f, 0), Color = 100 * color, Range = 1 };
        Light spot = Over(5, Vector3.UnitZ) with { Type = LightType.Spot, Direction = Vector3.UnitZ };
        Light[] lights = [Over(3, Vector3.UnitY), Over(1, Vector3.UnitX), spot];
        d.Pipeline.SetLights(lights.AsSpan(1));
        Same(d.Draw(), ".R...B..");
        d.Asset.GbufferLayout = GbufferLayout.Compact;
        Same(d.Draw(), ".R...B..");

        Refused(Status.InvalidArgument, "light 0", () => d.Pipeline.SetLights(new Light[1]));
        d.Pipeline.SetLights([]);
        Same(d.Draw(), "........");
    }

    public static void TheSunAndTheSkyLightTheScene(Stage s)
    {
        var d = new DeferredStage(s);
        d.Put(d.Glowing(0, 0, 0), 0);
        var dark = new EnvironmentLighting { SunColor = default, AmbientColor = default, SkyTint = new(4) };
        d.Pipeline.SetEnvironment(dark with { SunDirection = Vector3.UnitZ, SunColor = new(0, 10, 0) });
        Same(d.Draw(), "G.......");

        var shape = new TextureDescriptor(1, 1) { Dimension = TextureDimension.Cube };
        byte[] blue = [.. Enumerable.Repeat(0xFFFF0000, 6).SelectMany(BitConverter.GetBytes)];
        using (var sky = new Texture(s.Device, shape, blue))
        {
            d.Pipeline.SetSky(sky);
        }
        d.Pipeline.SetEnvironment(dark);
        Same(d.Draw(), "BBBBBBBB");
        s.Camera.RenderSkybox = false;
        Same(d.Draw(), "B.......");
        d.Pipeline.SetSky(null);
        Same(d.Draw(), "........");
    }

    public static void AChangedAssetTakesEffectInTheSamePipelineAndABadOneThrowsUntilItIsMended(Stage s)
    {
        var d = new DeferredStage(s);
        d.Put(d.Glowing(1, 0, 0), 0);
        d.Put(d.Glowing(0, 1, 0), 1, layer: 1);
        DeferredRenderPipeline first = d.Pipeline;
        Same(d.Draw(), "RG......");
        d.Asset.OpaqueLayerMask = 2;
        Same(d.Draw(), ".G......");
        d.Asset.ShadowCascades = 5;
        Refused(Status.InvalidArgument, "shadow_cascades", () => d.Draw());
        Refused(Status.InvalidArgument, "shadow_cascades", () => d.Draw());
        (d.Asset.ShadowCascades, d.Asset.ShadowSplits) = (3, new(0.5f, 0.25f, 0));
        Refused(Status.InvalidArgument, "[0.5, 0.25, 0.0]", () => d.Draw());
        (d.Asset.ShadowCascades, d.Asset.ShadowDepthBias, d.Asset.ShadowNormalBias) = (2, 9, 9);
        Refused(Status.InvalidArgument, "shadow_depth_bias", () => d.Draw());
        (d.Asset.ShadowDepthBias, d.Asset.ShadowSoftness) = (1, 9);
        Refused(Status.InvalidArgument, "shadow_normal_bias", () => d.Draw());
        d.Asset.ShadowNormalBias = 2;
        Refused(Status.InvalidArgument, "shadow_softness", () => d.Draw());
        d.Asset.ShadowSoftness = 3;
        Same(d.Draw(), ".G......");
        Same(d.Pipeline, first);

        d.Manager.Asset = new StripAsset();
        d.Draw();
        Throws<ObjectDisposedException>("DeferredRenderPipeline", () => first.SetLights([]));
    }

    public static void AChangedAssetLetsGoOfWhatItNoLongerNames(Stage s)
    {
        const int Side = 1024, TextureBytes = 4 * Side * Side;
        var d = new DeferredStage(s);
        long SettledBytes()
        {
            for (int frame = 0; frame < 3; frame++)
            {
                s.Device.WaitIdle();
                d.Manager.Render(frame, [s.Camera]);
            }
            return (long)s.Device.Statistics.MemoryBytes;
        }

        long before = SettledBytes();
        using (Material material = d.Glowing(0, 0, 0))
        using (var map = new RenderTexture(s.Device, Side, Side))
        {
            material.SetTexture("_BaseMap", map);
            d.Asset.BuiltInFeatures.Add(new RenderObjectsFeature { OverrideMaterial = material });
            d.Draw();
        }
        Holds(SettledBytes() - before >= TextureBytes);
        d.Asset.BuiltInFeatures.Clear();
        Holds(SettledBytes() - before < TextureBytes);
    }

    public static void AFileIsReadAgainAndAFaultHasItsLine(Stage s)
    {
        var d = new DeferredStage(s);
        d.Put(d.Glowing(1, 0, 0), 0);
        string path = Path.GetTempFileName();
        File.WriteAllText(path, Plain, Encoding.UTF8);
        var file = new DeferredRenderPipelineFile(path);
        d.Manager.Asset = file;
        Same(d.Draw(), "R.......");

        File.AppendAllText(path, "shadow_sise = 512\r\n");
        file.Reload();
        File.Delete(path);
        Refused(Status.InvalidArgument, $"{path}:3", () => d.Draw());

        string feature = "[[feature]]\ntype = 'render_objects'\nname = 'Repaint'\noverride_material = 'green'";
        file.Reload(Encoding.UTF8.GetBytes(Plain + feature));
        d.Pipeline.SetMaterial("green", d.Glowing(0, 1, 0));
        Same(d.Draw(), "G.......");
        d.Pipeline.SetFeatureEnabled("Repaint", false);
        Same(d.Draw(), "R.......");
    }

    public static void RenderObjectsOverridesMaterialDepthStencilAndCamera(Stage s)
    {
        var d = new DeferredStage(s);
        d.Put(d.Glowing(1, 0, 0), 0, z: 0.2f);
        Array.ForEach([0, 1, 2], cell => d.Put(s.Green, cell, layer: 1));
        d.Put(s.Blue, 2, z: 0.8f, layer: 2);
        var objects = new RenderObjectsFeature { LayerMask = 1 << 1, PassNames = [Stage.PaintPass] };
        d.Asset.BuiltInFeatures.Add(objects);
        Same(d.Draw(), "RGG.....");
        objects.DepthState = new(false, DepthTest.Always);
        Same(d.Draw(), "GGG.....");
        objects.OverrideMaterial = s.Colored(1, 1, 0);
        Same(d.Draw(), "YYY.....");
        objects.CameraOffset = new(-1, 0, 0);
        Same(d.Draw(), "RYYY....");

        d.Asset.BuiltInFeatures.Add(new RenderObjectsFeature
        {
            Offset = -1,
            LayerMask = 1 << 2,
            PassNames = [Stage.PaintPass],
            StencilState = new(1, StencilTest.Always, StencilOp.Replace),
        });
        objects.StencilState = new(1, StencilTest.NotEqual);
        Same(d.Draw(), "RYBY....");
        objects.CameraTypes = CameraTypes.Editor;
        Same(d.Draw(), "R.B.....");
        d.Asset.BuiltInFeatures.Clear();
        Same(d.Draw(), "R.......");
    }

    public static void OnlyTheHiddenPartIsHighlighted(Stage s)
    {
        var d = new DeferredStage(s);
        Array.ForEach([0, 1], cell => d.Put(d.Glowing(1, 0, 0), cell, z: 0.2f));
        Array.ForEach([1, 2], cell => d.Put(d.Glowing(0, 1, 0), cell, layer: 1));
        var highlight = new OcclusionHighlightFeature { LayerMask = 1 << 1, Color = Stage.Cyan };
        d.Asset.BuiltInFeatures.Add(highlight);
        Same(d.Draw(), "RCG.....");
        highlight.Bias = 0.4f;
        Same(d.Draw(), "RRG.....");
    }

    public static void AnOutlineLiesAroundItsObjectWhileItIsOn(Stage s)
    {
        var d = new DeferredStage(s);
        Array.ForEach([0, 1], cell => d.Put(d.Glowing(1, 0, 0), cell));
        var outline = new OutlineFeature { Color = Stage.Cyan, Width = 2 };
        d.Asset.BuiltInFeatures.Add(outline);
        string picture = d.Draw();
        Holds(picture is ['R', 'R', not '.', .., '.'], picture);
        outline.Enabled = false;
        Same(d.Draw(), "RR......");
    }

    public static void AWarmedUpFrameCompilesNothing(Stage s)
    {
        var d = new DeferredStage(s, new TestFeature("idle", TestPass.Recording(_ => { })));
        d.Put(d.Glowing(1, 0, 0), 0);
        Holds(d.Pipeline.WarmUp([s.Camera]) > 0);
        d.Manager.Render(0, [s.Camera]);
        Same(s.Device.Statistics.CompiledPipelines, 0ul);
    }
}
