// Each test plants one reason for a renderer not to show, or for a batch to break, and asks a capture for it.

using System.IO;

namespace Scoria.Tests;

internal static class CaptureTests
{
    public static void ADrawnRendererNamesItsBatch(Stage s)
    {
        s.Green.EnableKeyword("_INVERT");
        s.Green.SetRenderQueue(1000);
        Renderer[] renderers = [s.Put(s.Red, 0), s.Put(s.Green, 1), s.Put(s.Blue, 2)];
        using FrameCapture capture = Capture(s, "RMB.....");
        var answers = renderers.Select(renderer => capture.ExplainRenderer(renderer));
        SameItems(answers.Select(answer => $"{answer.Verdict}:{answer.Batch}"), "Drawn:1", "Drawn:0", "Drawn:1");
    }

    public static void ARendererIsDisabled(Stage s)
    {
        Renderer renderer = s.Put(s.Red, 0);
        renderer.SetEnabled(false);
        IsMissing(s, renderer, Verdict.Disabled, "disabled");
    }

    public static void ARendererIsOnAnotherLayer(Stage s)
    {
        Renderer renderer = s.Put(s.Red, 0);
        renderer.SetLayer(7);
        IsMissing(s, renderer, Verdict.LayerMask, "7", new() { LayerMask = 1 });
    }

    public static void ARendererHasOtherRenderingLayers(Stage s) =>
        IsMissing(s, s.Put(s.Red, 0), Verdict.RenderingLayerMask, "rendering layer", new() { RenderingLayerMask = 2 });

    public static void AMaterialIsInAnotherQueue(Stage s)
    {
        s.Red.SetRenderQueue(3123);
        IsMissing(s, s.Put(s.Red, 0), Verdict.QueueRange, "3123", new(RenderQueueRange.Opaque));
    }

    public static void AShaderHasNoPassWithTheTag(Stage s)
    {
        Renderer renderer = s.Put(new Material(Shader.Standard(s.Device)), 0);
        RendererExplanation answer = IsMissing(s, renderer, Verdict.NoPass, "GBuffer");
        Holds(new[] { "DepthOnly", "GBuffer", "ShadowCaster" }.All(answer.PassTags.Contains));
        Holds(!answer.PassTags.Contains("Paint"));
    }

    public static void ARendererIsOutsideTheFrustum(Stage s) =>
        IsMissing(s, s.Put(s.Red, 20), Verdict.OutsideFrustum, "frustum");

    public static void ARendererIsBelowItsLastLod(Stage s)
    {
        s.Camera.LodBias = 0.2f;
        IsMissing(s, LodTests.PutGroup(s), Verdict.BelowLastLod, "last LOD");
    }

    public static void ARendererCastsNoShadows(Stage s)
    {
        Renderer renderer = s.Put(s.Red, 0);
        renderer.SetShadowCastingMode(ShadowCastingMode.Off);
        IsMissing(s, renderer, Verdict.NotShadowCaster, "shadow", new() { ShadowCasters = true });
    }

    public static void ARendererCastsOnlyShadows(Stage s)
    {
        Renderer renderer = s.Put(s.Red, 0);
        renderer.SetShadowCastingMode(ShadowCastingMode.Only);
        IsMissing(s, renderer, Verdict.ShadowsOnly, "shadow");
    }

    public static void ARendererIsOccluded(Stage s)
    {
        Renderer[] wall = Enumerable.Range(0, Stage.Cells).Select(cell => s.Put(s.Red, cell, z: 0.2f)).ToArray();
        Renderer hidden = s.Put(s.Green, 3, z: 0.8f);
        using var history = new OcclusionHistory(s.Device);
        s.Camera.TryGetCullingParameters(out ScriptableCullingParameters view);
        s.Device.BeginCapture(images: false);
        foreach (string frame in new[] { "First", "Second" })
        {
            using (new ProfilingScope(s.Cmd, frame))
            {
                s.Begin();
                CullingResults visible = s.Context.Cull(view, history);
                s.Context.DrawRenderers(visible, new(Stage.PaintPass), new() { Subset = Subset.Early });
                s.Context.ResolveOcclusion(visible);
                s.Context.DrawRenderers(visible, new(Stage.PaintPass), new() { Subset = Subset.Late });
            }
            Same(s.Picture(), "RRRRRRRR");
        }
        using FrameCapture capture = s.Device.EndCapture();
        Same(capture.ExplainRenderer(hidden, "First", draw: 1).Verdict, Verdict.Drawn);
        Same(capture.ExplainRenderer(hidden, "Second", draw: 1).Verdict, Verdict.Occluded);
        Same(capture.ExplainRenderer(wall[3], "Second", draw: 1).Verdict, Verdict.OtherSubset);
    }

    public static void AShaderBreaksABatch(Stage s) =>
        Breaks(s, s.Red, s.Painting("paint.vert"), BatchBreak.Shader, "paint", "paint.vert");

    public static void AKeywordBreaksABatch(Stage s)
    {
        s.Green.EnableKeyword("_INVERT");
        Same(Breaks(s, s.Red, s.Green, BatchBreak.Keyword, "_INVERT").Subject, "_INVERT");
    }

    public static void RenderStateBreaksABatch(Stage s)
    {
        s.Green.SetCullMode(CullMode.None);
        Breaks(s, s.Red, s.Green, BatchBreak.RenderState, "cull", "back", "none");
    }

    public static void ATextureBreaksABatch(Stage s)
    {
        var pass = new ShaderPass("Paint", Stage.Spirv("paint.vert"), Stage.Spirv("mapped.frag"));
        var shader = new Shader(s.Device, new("mapped") { Passes = { pass } });
        Material With(string texture)
        {
            var material = new Material(shader);
            material.SetTexture("_Map", new RenderTexture(s.Device, 1, 1, GraphicsFormat.Rgba8, texture));
            return material;
        }
        Same(Breaks(s, With("brick"), With("stone"), BatchBreak.Texture, "brick", "stone").Subject, "_Map");
    }

    public static void AMaterialPageBreaksABatch(Stage s)
    {
        // The shader declares 16 materials to a page.
        Material[] more = Enumerable.Range(0, 16).Select(_ => s.Colored(1, 1, 1)).ToArray();
        Breaks(s, s.Red, more[^1], BatchBreak.MaterialPage, "page");
        GC.KeepAlive(more);
    }

    public static void AVertexLayoutBreaksABatch(Stage s)
    {
        Vector4[] colors = Enumerable.Repeat(Stage.Cyan, 4).ToArray();
        var colored = new Mesh(s.Device, Stage.Corners, Stage.Triangles, colors: colors);
        s.Put(s.Red, 0);
        new Renderer(s.Device, new(colored, s.Red, Stage.InCell(1)));
        SecondBatch(s, BatchBreak.VertexLayout, "color");
    }

    public static void MirroringBreaksABatch(Stage s)
    {
        s.Put(s.Red, 0);
        s.Put(s.Red, 1).SetTransform(Matrix4x4.CreateScale(-1, 1, 1) * Stage.InCell(2));
        SecondBatch(s, BatchBreak.Mirroring, "mirrored");
    }

    public static void TheSortOrderBreaksABatch(Stage s)
    {
        s.Green.EnableKeyword("_INVERT");
        Renderer[] backToFront = [s.Put(s.Red, 0, z: 0.9f), s.Put(s.Green, 1, z: 0.5f), s.Put(s.Red, 2, z: 0.1f)];
        s.Device.BeginCapture(images: false);
        Same(s.Draw(drawing: new(Stage.PaintPass, SortingCriteria.CommonTransparent)), "RMR.....");
        using FrameCapture capture = s.Device.EndCapture();
        SameItems(backToFront.Select(renderer => capture.ExplainRenderer(renderer).Batch), 0, 1, 2);
        Same(capture.ExplainBatch(0).Cause, BatchBreak.NewCommand);
        Same(capture.ExplainBatch(2).Cause, BatchBreak.SortOrder);
    }

    public static void ACaptureSavesItsFilesAndRefusesWhatItLacks(Stage s)
    {
        Renderer renderer = s.Put(s.Red, 0);
        Refused(Status.InvalidArgument, "capture", () => s.Device.EndCapture());
        s.Device.BeginCapture();
        Same(s.Draw(), "R.......");
        using FrameCapture capture = s.Device.EndCapture();
        Refused(Status.InvalidArgument, "batch", () => capture.ExplainBatch(1));
        Refused(Status.InvalidArgument, "Absent", () => capture.ExplainRenderer(renderer, "Absent"));

        string folder = Path.Combine(Path.GetTempPath(), Path.GetRandomFileName() + " é");
        capture.Save(folder);
        Holds(File.ReadAllText(Path.Combine(folder, "frame.json")).Contains("\"strip\""));
        Holds(File.Exists(Path.Combine(folder, "frame.html")) && File.Exists(Path.Combine(folder, "images/00000.png")));
        Refused(Status.Io, "frame.json", () => capture.Save(Path.Combine(folder, "frame.json")));
        Directory.Delete(folder, recursive: true);
    }

    private static FrameCapture Capture(Stage s, string picture, FilteringSettings? filtering = null)
    {
        s.Device.BeginCapture(images: false);
        Same(s.Draw(filtering), picture);
        return s.Device.EndCapture();
    }

    private static RendererExplanation IsMissing(
        Stage s, Renderer renderer, Verdict verdict, string word, FilteringSettings? filtering = null)
    {
        using FrameCapture capture = Capture(s, "........", filtering);
        RendererExplanation answer = capture.ExplainRenderer(renderer);
        Same((answer.Verdict, answer.Batch), (verdict, null));
        Says(answer.Text, word);
        return answer;
    }

    private static BatchExplanation Breaks(
        Stage s, Material one, Material other, BatchBreak cause, params string[] words)
    {
        s.Put(one, 0);
        s.Put(other, 1);
        return SecondBatch(s, cause, words);
    }

    private static BatchExplanation SecondBatch(Stage s, BatchBreak cause, params string[] words)
    {
        s.Device.BeginCapture(images: false);
        s.Draw();
        using FrameCapture capture = s.Device.EndCapture();
        BatchExplanation answer = capture.ExplainBatch(1);
        Same(answer.Cause, cause);
        Holds(answer.Before != answer.After, $"both sides are {answer.Before}");
        Says(answer.Text, words);
        return answer;
    }

    private static void Says(string text, params string[] words) => Holds(
        words.All(word => text.Contains(word, StringComparison.OrdinalIgnoreCase)),
        $"\"{text}\" lacks one of: {string.Join(", ", words)}");
}
