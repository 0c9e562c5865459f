// The host's own renderer features: their passes, their lives and their exceptions.

using System.Runtime.CompilerServices;

namespace Scoria.Tests;

internal static class FeatureTests
{
    public static void PassesRunByEventThenOffsetThenTheOrderOfEnqueuing(Stage s)
    {
        string ran = "";
        TestPass Pass(char name, RenderPassEvent at, int offset = 0) =>
            new((_, _) => ran += name) { Event = at, Offset = offset };
        const RenderPassEvent Early = RenderPassEvent.AfterLighting, Late = RenderPassEvent.AfterSkybox;
        var first = new TestFeature("first", Pass('e', Late, 1), Pass('c', Late), Pass('a', Early, 9));
        var second = new TestFeature("second", Pass('d', Late), Pass('b', Late, -1));
        var d = new DeferredStage(s, first, second);
        d.Draw();
        Same(ran, "abcde");
        d.Asset.RendererFeatures.Remove(second);
        d.Asset.RendererFeatures.Insert(0, second);
        d.Draw();
        Same(ran, "abcde" + "abdce");
    }

    public static void APassDrawsWhatTheCameraSeesAndHandsItsTargetToALaterOne(Stage s)
    {
        var mask = new TestPass((context, data) =>
        {
            Same((data.Camera, data.Width, data.Height), (s.Camera, Stage.Cells, 1));
            context.DrawRenderers(data.CullResults, new(Stage.PaintPass), new());
        });
        mask.ConfigureTarget("_Mask", CameraTargets.Depth);
        mask.ConfigureClear(RTClearFlags.Color, Vector4.One);
        Material negative = s.Screen("negative.frag");
        var show = TestPass.Recording(cmd => cmd.Blit("_Mask", CameraTargets.Color, negative, Stage.ScreenPass));
        show.ConfigureInput("_Mask");
        var d = new DeferredStage(s, new TestFeature("mask", (renderer, _) =>
        {
            renderer.CreateTemporaryRT("_Mask", RenderTextureDescriptor.Scaled(1));
            renderer.EnqueuePass(mask);
            renderer.EnqueuePass(show);
        }));
        s.Put(s.Red, 2);
        Same(d.Draw(new Camera(), s.Camera), "..C.....");
    }

    public static void AFeatureIsAskedOnlyWhileItIsOnAndForItsCameras(Stage s)
    {
        RenderPass pass = TestPass.Clearing(Stage.Cyan);
        var feature = new TestFeature("cyan", (renderer, _) => renderer.EnqueuePass(pass), CameraTypes.Editor);
        var d = new DeferredStage(s, feature);
        Same(d.Draw(), "........");
        s.Camera.CameraType = CameraType.Editor;
        Same(d.Draw(), "CCCCCCCC");
        feature.Enabled = false;
        Same(d.Draw(), "........");
        feature.Enabled = true;
        Same(d.Draw(), "CCCCCCCC");
        feature.Dispose();
        Same(d.Draw(), "........");
        d.Manager.Dispose();
        Same(feature.Life, "CD");
    }

    public static void AFeatureIsCreatedOnceAndDisposedOfOnce(Stage s)
    {
        TestFeature kept = new("kept"), removed = new("removed");
        var d = new DeferredStage(s, kept, removed);
        d.Draw();
        d.Asset.PreZ = false;
        d.Draw();
        Same((kept.Life, removed.Life), ("C", "C"));
        d.Manager.Asset = new DeferredRenderPipelineAsset { RendererFeatures = { kept } };
        d.Draw();
        Same((kept.Life, removed.Life), ("C", "CD"));

        var third = new TestFeature("third");
        var shared = new DeferredRenderPipelineAsset { RendererFeatures = { third, kept } };
        using var other = new RenderPipelineManager(s.Device, shared);
        Throws<InvalidOperationException>("\"kept\" is in another pipeline", () => other.Render(0, []));
        Same(third.Life, "CD");

        s.Device.Close();
        d.Manager.Dispose();
        d.Manager.Dispose();
        Same((kept.Life, removed.Life), ("CD", "CD"));
    }

    public static void AnExceptionComesOutOfRenderWithItsStackAndSparesTheNextFrame(Stage s)
    {
        string fault = "";
        var pass = TestPass.Recording(_ => FailIf(fault, "execute"));
        var d = new DeferredStage(s, new TestFeature("faulty", (renderer, _) =>
        {
            renderer.EnqueuePass(pass);
            FailIf(fault, "add");
        }));
        Renderer red = d.Put(d.Glowing(1, 0, 0), 0);
        foreach (string place in new[] { "add", "execute" })
        {
            red.SetTransform(Stage.InCell(0));
            Same(d.Draw(), "R.......");
            red.SetTransform(Stage.InCell(1));
            fault = place;
            Holds(Throws<FormatException>(place, () => d.Draw()).StackTrace!.Contains(nameof(FailIf)));
            Same(s.Picture(), "R.......");
            fault = "";
            Same(d.Draw(), ".R......");
        }
    }

    public static void MisuseIsRefusedWithItsCause(Stage s)
    {
        var d = new DeferredStage(s);
        void Draw(RenderPass pass)
        {
            d.Asset.RendererFeatures.Clear();
            d.Asset.RendererFeatures.Add(new TestFeature("misused", pass));
            d.Draw();
        }

        Refused(Status.InvalidArgument, "use AfterLighting", () => Draw(TestPass.Clearing(default, default)));
        Refused(Status.InvalidArgument, "callback", () => Draw(new TestPass((_, _) => d.Pipeline.SetLights([]))));
        Throws<InvalidOperationException>("cannot render", () => Draw(new TestPass((_, _) => d.Pipeline.WarmUp([]))));
        Throws<ArgumentException>("the limit is 16", () => new TestPass().ConfigureInput(new NameId[17]));
        d.Asset.RendererFeatures.Add(new TestFeature("misused"));
        Refused(Status.InvalidArgument, "already has a feature named \"misused\"", () => d.Draw());
        Draw(TestPass.Clearing(Stage.Cyan));
        Same(s.Picture(), "CCCCCCCC");
    }

    public static void AForgottenPipelineIsFinalisedWithoutCallingItsFeatures(Stage s)
    {
        bool wasDisposed = false;
        Native.ScoriaDeferredPipeline handle = Garbage.From(() =>
        {
            var d = new DeferredStage(s, new TestFeature("forgotten") { Disposing = () => wasDisposed = true });
            d.Draw();
            return d.Pipeline.Handle;
        });
        Garbage.CollectUntil(() => Native.Api.scoria_deferred_set_sky(handle, default) != Status.Ok);
        Holds(!wasDisposed);
        Same(new DeferredStage(s, new TestFeature("new", TestPass.Clearing(Vector4.One))).Draw(), "WWWWWWWW");
    }

    public static void ASteadyFrameWithAFeatureAllocatesNothing(Stage s)
    {
        var pass = TestPass.Recording(cmd => cmd.DrawMesh(s.Quad, Stage.InCell(3), s.Green, 0, Stage.PaintPass));
        var d = new DeferredStage(s, new TestFeature("steady", (renderer, _) =>
        {
            renderer.CreateTemporaryRT("_Spare", RenderTextureDescriptor.Scaled(1));
            pass.ConfigureInput(CameraTargets.GBuffer0);
            pass.ConfigureTarget(CameraTargets.Color, CameraTargets.Depth);
            renderer.EnqueuePass(pass);
        }));
        d.Asset.BuiltInFeatures.Add(new OutlineFeature());
        (Camera[] cameras, Light[] lights) = ([s.Camera], [new(), new()]);
        long BytesOfFrames(int frames)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int frame = 0; frame < frames; frame++)
            {
                d.Pipeline.SetLights(lights);
                d.Pipeline.SetEnvironment(new());
                d.Manager.Render(frame, cameras);
            }
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }

        BytesOfFrames(2);
        Same(BytesOfFrames(5), 0);
        Same(s.Picture(), "...G....");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void FailIf(string fault, string place)
    {
        if (fault == place)
        {
            throw new FormatException(place);
        }
    }
}
