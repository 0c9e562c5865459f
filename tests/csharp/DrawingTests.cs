// Views, drawing settings, filters and clears.

namespace Scoria.Tests;

internal static class DrawingTests
{
    public static void AQueueRangeSelectsMaterials(Stage s)
    {
        s.Put(s.Red, 0);
        s.Put(s.Green, 1);
        s.Red.SetRenderQueue(2500);
        s.Green.SetRenderQueue(2501);
        Same(s.Draw(new FilteringSettings(RenderQueueRange.Opaque)), "R.......");
        Same(s.Draw(new FilteringSettings(RenderQueueRange.Transparent)), ".G......");
        Same(s.Draw(new FilteringSettings(RenderQueueRange.All)), "RG......");
    }

    public static void ADrawTriesEachTag(Stage s)
    {
        s.Put(s.Red, 0);
        var drawing = new DrawingSettings(new("Unknown"));
        Same(s.Draw(drawing: drawing), "........");
        drawing.SetShaderPassName(1, Stage.PaintPass);
        Same(s.Draw(drawing: drawing), "R.......");
    }

    public static void WindingAndCullModeDecideWhichFacesShow(Stage s)
    {
        s.Put(s.Red, 0);
        s.Camera.FrontFace = Winding.Clockwise;
        Same(s.Draw(), "........");
        s.Red.SetCullMode(CullMode.Front);
        Same(s.Draw(), "R.......");
        s.Red.SetCullMode(null);
        Same(s.Draw(), "........");
    }

    public static void ACamerasConventionsDecideWhatIsNear(Stage s)
    {
        s.Put(s.Red, 0, z: 0.25f);
        s.Put(s.Green, 0, z: 0.75f);
        s.Put(s.Blue, 1, z: -0.5f);
        s.Camera.ReversedZ = true;
        Same(s.Draw(), "G.......");
        (s.Camera.ReversedZ, s.Camera.ClipSpace) = (false, ClipSpace.Opengl);
        Same(s.Draw(), "RB......");
    }

    public static void DepthIsClearedAsInUnityWithOneFarthest(Stage s)
    {
        s.Put(s.Red, 0, z: 0.2f);
        s.Put(s.Green, 1, z: 0.4f);
        CullingResults visible = s.Begin();
        s.Cmd.ClearRenderTarget(clearDepth: true, clearColor: false, Vector4.One, depth: 0.3f);
        s.Flush();
        AsyncGPUReadbackRequest? fragments = OrSkip("pipelineStatisticsQuery", s.Context.RequestFragmentCount);
        s.Context.DrawRenderers(visible, new(Stage.PaintPass), new());
        Same(s.Picture(), "R.......");
        Holds(fragments is null || fragments.GetData<ulong>().Single() > 0);
    }

    public static void ABlitCanFlip(Stage s)
    {
        var column = new Texture(s.Device, new(1, 2), [255, 0, 0, 255, 0, 255, 0, 255]);
        var copy = new RenderTexture(s.Device, 1, 2);
        s.Cmd.Blit(column, copy, flip: true);
        s.Flush();
        Same(Stage.Letters(Stage.Read<uint>(s.Context, copy)), "GR");
    }
}
