// Statistics by sample.

namespace Scoria.Tests;

internal static class ProfileTests
{
    public static void EachSampleHasARowAfterTheSubmits(Stage s)
    {
        s.Put(s.Red, 0);
        s.Put(s.Red, 20);
        s.Put(s.Green, 1).SetLayer(1);
        s.Device.SetProfiling(true);
        CullingResults visible = s.Begin();
        s.Cmd.BeginSample("Scene");
        foreach ((string name, int layer) in new[] { ("Røde", 0), ("Green", 1) })
        {
            using (new ProfilingScope(s.Cmd, name))
            {
                s.Flush();
                s.Context.DrawRenderers(visible, new(Stage.PaintPass), new() { LayerMask = 1 << layer });
            }
        }
        s.Cmd.EndSample();
        Same(s.Picture(), "RG......");

        s.Device.WaitIdle();
        ScopeStatistics[] rows = s.Device.GetProfile(s.Device.Statistics.Submit);
        var table = rows.Select(row => $"{row.Depth}{row.SampleName}:{row.Drawn}+{row.FrustumCulled}={row.Objects}");
        SameItems(table, "0:2+1=3", "1Scene:2+1=3", "2Røde:1+1=2", "2Green:1+0=1");
        Same((rows[0].Triangles, rows[0].DrawCalls, rows[0].Transforms.Ranges), (4ul, 2ul, 3ul));
    }

    public static void ThereAreNoRowsUntilASubmitWasMeasured(Stage s)
    {
        Refused(Status.InvalidArgument, "profiling", () => s.Device.GetProfile());
        s.Device.SetProfiling(true);
        Same(s.Device.GetProfile().Length, 0);
    }

    public static void ReadingIntoASpanAllocatesNothing(Stage s)
    {
        s.Device.SetProfiling(true);
        new ProfilingScope(s.Cmd, "Empty").Dispose();
        s.Draw();
        s.Device.WaitIdle();
        var rows = new ScopeStatistics[1];
        s.Device.GetProfile(rows);
        long before = GC.GetAllocatedBytesForCurrentThread();
        int count = s.Device.GetProfile(rows);
        Same((GC.GetAllocatedBytesForCurrentThread() - before, count), (0L, 2));
        Same(rows[0].Submit, s.Device.Statistics.Submit);
    }
}
