// Targets, the parts of them that are drawn to, and copies.

namespace Scoria.Tests;

internal static class TargetTests
{
    private const uint Red = 0xFF0000FF, Green = 0xFF00FF00, Blue = 0xFFFF0000;

    public static void AViewportMapsAndAScissorCuts(Stage s)
    {
        s.Begin();
        s.Cmd.EnableScissorRect(new(1, 0, 2, 1));
        s.Cmd.ClearRenderTarget(RTClearFlags.Color, Stage.Cyan);
        s.Cmd.DisableScissorRect();
        s.Cmd.SetViewport(new(4, 0, 16, 1));
        s.Cmd.DrawMesh(s.Quad, Stage.InCell(0), s.Red, 0, Stage.PaintPass);
        s.Cmd.SetViewport(null);
        s.Cmd.DrawMesh(s.Quad, Stage.InCell(7), s.Green, 0, Stage.PaintPass);
        Same(s.Picture(), ".CC.RR.G");
    }

    public static void AnIdentifierNamesAMipOfAFace(Stage s)
    {
        var cube = new RenderTexture(s.Device, new(2, 2) { Dimension = TextureDimension.Cube, MipCount = 2 });
        s.Cmd.SetRenderTarget(new RenderTargetIdentifier(cube, 1, CubemapFace.NegativeY));
        s.Cmd.ClearRenderTarget(RTClearFlags.Color, Stage.Cyan);
        Same(string.Concat(Enumerable.Range(0, 6).Select(face => s.Picture(cube, 1, face))), "...C..");
        Same(s.Picture(cube, 0, 3), "....");
        Throws<ArgumentException>("whole texture", () => s.Cmd.GenerateMips(new(cube, 1)));
    }

    public static void LayersAreCopiedToAndFilteredIntoMips(Stage s)
    {
        var colors = new Texture(s.Device, new(4, 1), MemoryMarshal.AsBytes<uint>([Red, Red, Green, Green]));
        var array = new RenderTextureDescriptor(4, 1) { Dimension = TextureDimension.Tex2dArray, VolumeDepth = 2 };
        s.Cmd.GetTemporaryRT("_Array", array with { MipCount = 2 });
        s.Cmd.CopyTexture(colors, new("_Array", 0, depthSlice: 1));
        s.Cmd.GenerateMips("_Array");
        var strip = new RenderTexture(s.Device, Stage.Cells, 1);
        s.Cmd.CopyTexture(new("_Array", 1, depthSlice: 1), strip, x: 1);
        s.Cmd.CopyTexture(colors, strip, new Rect(2, 0, 1, 1), x: 6);
        Same(s.Picture(strip), ".RG...G.");
    }

    public static void SamplesAreAveragedByAResolve(Stage s)
    {
        var descriptor = new RenderTextureDescriptor(Stage.Cells, 1, GraphicsFormat.Rgba8) { MsaaSamples = 4 };
        var smooth = new RenderTexture(s.Device, descriptor);
        s.Begin();
        s.Cmd.GetTemporaryRT("_SmoothDepth", descriptor with { GraphicsFormat = GraphicsFormat.Depth });
        s.Cmd.SetRenderTarget(smooth, "_SmoothDepth");
        s.Cmd.DrawMesh(s.Quad, Matrix4x4.CreateScale(1.5f, 1, 1) * Stage.InCell(0), s.Red, 0, Stage.PaintPass);
        s.Cmd.ResolveAntiAliasedSurface(smooth, s.Target);
        Same(s.Picture(), "R?......");
        Holds(Stage.Read<byte>(s.Context, s.Target)[4] is 127 or 128);
    }

    public static void DepthThatIsReadOnlyIsSampledAndNotWritten(Stage s)
    {
        Material map = s.Screen("texture.frag");
        s.Begin();
        s.Cmd.ClearRenderTarget(RTClearFlags.Depth, default, depth: 0);
        s.Cmd.SetGlobalTexture("_Map", "_Depth");
        s.Cmd.SetRenderTarget(s.Target, "_Depth", readOnlyDepth: true);
        s.Cmd.DrawFullScreen(map, Stage.ScreenPass);
        s.Flush();
        Holds(Stage.Read<uint>(s.Context, s.Target).All(pixel => (byte)pixel == 255));

        s.Begin();
        s.Cmd.SetRenderTarget([s.Target], "_Depth", readOnlyDepth: true);
        s.Cmd.DrawMesh(s.Quad, Stage.InCell(0), s.Red, 0, Stage.PaintPass);
        Refused(Status.InvalidCommand, "read-only", () => s.Picture());
    }

    public static void AScaledTargetFollowsTheCameraAndIsBlittedWithAMaterial(Stage s)
    {
        s.Cmd.SetCameraSize(6, 2);
        s.Cmd.SetRenderTarget(s.Cmd.GetTemporaryRT("_Half", RenderTextureDescriptor.Scaled(0.5f)));
        s.Cmd.ClearRenderTarget(RTClearFlags.Color, Stage.Cyan);
        s.Cmd.Blit("_Half", s.Target, s.Screen("negative.frag"), Stage.ScreenPass);
        Same((s.Picture("_Half"), s.Picture()), ("CCC", "RRRRRRRR"));
        Throws<ArgumentException>("scale", () => new RenderTexture(s.Device, RenderTextureDescriptor.Scaled(1)));
    }

    public static void AKeptTargetHasItsContentsInTheNextSubmit(Stage s)
    {
        var history = new RenderTextureDescriptor(1, 1) { KeepContents = true };
        s.Cmd.SetRenderTarget(s.Cmd.GetTemporaryRT("_History", history));
        s.Cmd.ClearRenderTarget(RTClearFlags.Color, Stage.Cyan);
        s.Picture();
        s.Cmd.SetRenderTarget(s.Cmd.GetTemporaryRT("_History", history));
        s.Cmd.ClearRenderTarget(RTClearFlags.None, default);
        Same(s.Picture("_History"), "C");
    }

    public static void BuffersAreUpdatedAndCopiedInOrder(Stage s)
    {
        GraphicsBuffer pair = s.Words(Red, Red), log = s.Words(0, 0, 0, 0);
        s.Cmd.CopyBuffer(pair, log);
        s.Cmd.SetBufferData(pair, [Blue], start: 1);
        s.Cmd.CopyBuffer(pair, 4, log, 12, 4);
        s.Cmd.SetGlobalBuffer("_Palette", log);
        Same(s.Draw(s.Screen("buffer.frag")), "RR.BRR.B");
    }
}
