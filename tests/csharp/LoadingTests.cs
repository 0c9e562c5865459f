// Shader bundles, warm-up and the pipeline cache.

using System.IO;

namespace Scoria.Tests;

internal static class LoadingTests
{
    /// <summary>Its Paint pass is yellow, and slides one cell to the right, until a material says otherwise.</summary>
    private static byte[] Bundle() => File.ReadAllBytes(Path.Combine(AppContext.BaseDirectory, "paint.bundle"));

    public static void ABundleDrawsWithItsDefaults(Stage s)
    {
        s.Put(new(Shader.Load(s.Device, Bundle())), 0);
        Same(s.Draw(), ".Y......");
        Refused(Status.InvalidShader, "truncated", () => Shader.Load(s.Device, []));
    }

    public static void AReloadKeepsValuesAndOneThatFailsChangesNothing(Stage s)
    {
        s.Put(s.Red, 0);
        Refused(Status.InvalidShader, "truncated", () => s.Paint.Reload(Bundle().AsSpan(0, 100)));
        Same(s.Draw(), "R.......");
        s.Paint.Reload(Bundle());
        Same(s.Draw(), ".R......");
    }

    public static void AWarmedFrameCompilesNothing(Stage s)
    {
        s.Put(s.Red, 0);
        s.Context.DrawRenderers(s.Begin(), new(Stage.PaintPass), new());
        Same(s.Context.WarmUp(), 2);
        Same(s.Picture(), "........");
        Same((s.Draw(), s.Device.Statistics.CompiledPipelines), ("R.......", 0ul));

        s.Cmd.DispatchCompute(s.Stamp(), Stage.StampPass, 1, 1, 1);
        Same((s.Context.WarmUp(s.Cmd), s.Context.WarmUp(s.Cmd)), (1, 0));
    }

    public static void ACacheIsLoadedFromWhereItWasSaved(Stage s)
    {
        string path = Path.Combine(Path.GetTempPath(), $"pipelines é {Guid.NewGuid()}");
        Holds(!s.Device.LoadPipelineCache(path));
        Refused(Status.Io, "pipelines é", () => s.Device.SavePipelineCache(Path.Combine(path, "in no folder")));
        s.Device.SavePipelineCache(path);
        Same((File.Exists(path), s.Device.LoadPipelineCache(path)), (true, true));
        File.Delete(path);
    }
}
