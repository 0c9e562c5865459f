// Pipelines, their assets and their cameras.

namespace Scoria.Tests;

internal static class PipelineTests
{
    public static void TheFrameAfterAPipelineThrewIsSound(Stage s)
    {
        s.Put(s.Red, 0);
        var asset = new StripAsset();
        asset.BeforeDraw = cmd =>
        {
            asset.BeforeDraw = _ => { };
            cmd.BeginSample("never ended");
            s.Context.ExecuteCommandBuffer(cmd);
            throw new FormatException("half-way");
        };
        using var manager = new RenderPipelineManager(s.Device, asset);
        Throws<FormatException>("half-way", () => manager.Render(0, [s.Camera]));
        manager.Render(0, [s.Camera]);
        Same(s.Picture(), "R.......");
    }

    public static void ACamerasPixelSizeIsThatOfItsRectOrElseOfItsTargetsMip(Stage s)
    {
        var camera = new Camera { TargetTexture = new RenderTexture(s.Device, 8, 2) };
        Same((camera.PixelWidth, camera.PixelHeight), (8, 2));
        camera.TargetMipLevel = 2;
        Same((camera.PixelWidth, camera.PixelHeight), (2, 1));
        (camera.TargetMipLevel, camera.PixelRect) = (0, new(2, 1, 5, 1));
        Same((camera.PixelWidth, camera.PixelHeight), (5, 1));
    }

    public static void ACullingMaskNarrowsEveryDrawOfItsResults(Stage s)
    {
        s.Put(s.Red, 0);
        s.Put(s.Green, 2).SetLayer(3);
        s.Begin();
        s.Flush();
        CullingResults results = s.Context.Cull(new(Matrix4x4.Identity, Stage.Projection));
        s.Context.SetCullingMask(results, 1 << 3);
        s.Context.DrawRenderers(results, new(Stage.PaintPass), new());
        Same(s.Picture(), "..G.....");
    }

    public static void EachCameraDrawsItsOwnViewAndLayersToItsOwnTarget(Stage s)
    {
        s.Put(s.Red, 0);
        s.Put(s.Green, 2).SetLayer(3);
        var shifted = new Camera
        {
            WorldToCameraMatrix = Matrix4x4.CreateTranslation(4, 0, 0),
            ProjectionMatrix = Stage.Projection,
            CullingMask = 1 << 3,
            BackgroundColor = new(0, 0, 1, 1),
            TargetTexture = new RenderTexture(s.Device, Stage.Cells, 1),
        };
        using var manager = new RenderPipelineManager(s.Device, new StripAsset());
        manager.Render(0, [s.Camera, new Camera { Name = "without a target" }, shifted]);
        Same(s.Picture(), "R.G.....");
        Same(Stage.Letters(Stage.Read<uint>(s.Context, shifted.TargetTexture)), "BBBBBBGB");
    }

    public static void AChangedAssetDisposesOfItsPipelineAndCreatesAnother(Stage s)
    {
        s.Put(s.Red, 0);
        StripAsset first = new(), second = new();
        var manager = new RenderPipelineManager(s.Device, first);
        void Frame(string picture, params int[] disposals)
        {
            manager.Render(0, [s.Camera]);
            Same(s.Picture(), picture);
            SameItems(first.Created.Concat(second.Created).Select(pipeline => pipeline.Disposals), disposals);
        }

        Frame("R.......", 0);
        first.Inverted = false;
        Frame("R.......", 0);
        first.Inverted = true;
        Frame("C.......", 1, 0);
        Frame("C.......", 1, 0);
        manager.Asset = second;
        Frame("R.......", 1, 1, 0);
        manager.CurrentPipeline!.Dispose();
        Frame("R.......", 1, 1, 1, 0);

        manager.Dispose();
        manager.Dispose();
        Same(second.Created[^1].Disposals, 1);
        Throws<ObjectDisposedException>("RenderPipelineManager", () => manager.Render(0, []));
    }

    public static void AnAssetThatChangesDuringAFrameKeepsItsPipelineUntilTheNext(Stage s)
    {
        var asset = new StripAsset();
        asset.BeforeDraw = _ => asset.Inverted = true;
        using var manager = new RenderPipelineManager(s.Device, asset);
        manager.Render(0, [s.Camera]);
        Holds(!asset.Created.Single().Disposed);
        manager.Render(0, [s.Camera]);
        Same(asset.Created.Count, 2);
    }

    public static void DiscardedCommandsNeverRun(Stage s)
    {
        s.Cmd.SetRenderTarget(s.Target);
        s.Cmd.ClearRenderTarget(RTClearFlags.Color, Stage.Cyan);
        s.Flush();
        s.Context.Discard();
        Same(s.Picture(), "........");
    }

    public static void ANormalisedViewHasYDownAndOneAtTheNearPlane(Stage _)
    {
        Matrix4x4 projection = new ScriptableCullingParameters(Matrix4x4.Identity, Stage.Projection)
            .Normalized().ProjectionMatrix;
        Same(Vector3.Transform(new(0, 1, 0), projection), new(-1, -1, 1));
        Same(Vector3.Transform(new(Stage.Cells, 0, 1), projection), new(1, 1, 0));
    }

    public static void ThePoolKnowsTheDeviceOnlyWhileAPipelineRenders(Stage s)
    {
        var asset = new StripAsset { BeforeDraw = cmd => throw new FormatException(cmd.Name) };
        using var manager = new RenderPipelineManager(s.Device, asset);
        Throws<FormatException>(s.Camera.Name, () => manager.Render(0, [s.Camera]));
        Throws<InvalidOperationException>("name the device", () => CommandBufferPool.Get());
    }

    public static void APooledBufferComesBackEmptyWithItsNewName(Stage s)
    {
        CommandBuffer first = CommandBufferPool.Get(s.Device, "first");
        first.Blit(s.Target, s.Target);
        CommandBufferPool.Release(first);
        Throws<ObjectDisposedException>("CommandBuffer", () => CommandBufferPool.Release(first));
        Throws<ObjectDisposedException>("CommandBuffer", first.Clear);

        s.Context.ExecuteCommandBuffer(CommandBufferPool.Get(s.Device, "first"));
        s.Context.Submit();
        CommandBufferPool.Release(first);

        CommandBuffer second = CommandBufferPool.Get(s.Device, "zweiter Durchgang für Schatten");
        Same(second, first);
        Holds(CommandBufferPool.Get(s.Device) != second);
        s.Context.ExecuteCommandBuffer(second);
        s.Context.Submit();

        second.DrawFullScreen(s.Red, Stage.PaintPass);
        s.Context.ExecuteCommandBuffer(second);
        Refused(Status.InvalidCommand, "zweiter Durchgang für Schatten", s.Context.Submit);
    }
}
