// Instancing without renderers.

using Values = Scoria.Tests.Tinted.Values;

namespace Scoria.Tests;

internal static class InstancerTests
{
    public static void FlushedInstancesOutliveAGarbageCollection(Stage s)
    {
        // Mono's collector may take any stale word for a reference, so it is given several to choose from.
        WeakReference[] dropped = Garbage.From(() => Enumerable.Range(0, 8).Select(cell =>
        {
            var instancer = new Instancer(s.Device);
            instancer.Submit(s.Quad, s.Colored(1, 1, 0), Stage.InCell(cell));
            instancer.Flush();
            return new WeakReference(instancer);
        }).ToArray());
        Garbage.CollectUntil(() => dropped.Any(instancer => !instancer.IsAlive));
        Garbage.Collect();
        Same(s.Draw(), "YYYYYYYY");
    }

    public static void InstancesShowTheirValuesFromOneFlushToTheNext(Stage s)
    {
        Material material = Tinted.Material(s);
        var instancer = new Instancer(s.Device, Tinted.Instance);
        instancer.Begin();
        instancer.Submit(s.Quad, material, Stage.InCell(0));
        instancer.Submit(s.Quad, material, Stage.InCell(1), new Values(Stage.Cyan, 1));
        instancer.Submit(s.Quad, material, [Stage.InCell(2), Stage.InCell(3)]);
        Values[] values = [new(Tinted.Red, 2), new(Tinted.Green, 3)];
        instancer.Submit<Values>(s.Quad, material, [Stage.InCell(4), Stage.InCell(5)], values);
        instancer.Submit<Values>(s.Quad, material, [], []);
        Same(s.Draw(), "........");
        instancer.Flush();
        Same((s.Draw(), (int)s.Device.Statistics.DrawCalls), ("BCBBRG..", 1));

        instancer.Begin();
        instancer.Submit(s.Quad, s.Red, Stage.InCell(7));
        Same(s.Draw(), "BCBBRG..");
        instancer.Flush();
        Same(s.Draw(), ".......R");
        instancer.Dispose();
        Same(s.Draw(), "........");
    }

    public static void InstancesHaveTheirInstancersFiltersAndAMaterialForEachSubmesh(Stage s)
    {
        Vector3[] corners = [.. Stage.Corners, .. Stage.Corners.Select(corner => corner + Vector3.UnitX)];
        int[] indices = [.. Stage.Triangles, .. Stage.Triangles.Select(index => index + 4)];
        var pair = new Mesh(s.Device, corners, indices, subMeshes:
            [new() { FirstIndex = 0, IndexCount = 6 }, new() { FirstIndex = 6, IndexCount = 6 }]);
        using var instancer = new Instancer(s.Device, null, "pairs", 3, 4, ShadowCastingMode.Off);
        instancer.Submit(pair, [s.Red, s.Green], [Stage.InCell(0), Stage.InCell(4)]);
        instancer.Flush();
        Same(s.Draw(filtering: new() { LayerMask = 1 << 3, RenderingLayerMask = 4 }), "RG..RG..");
        Same(s.Draw(filtering: new() { LayerMask = ~(1 << 3) }), "........");
        Same(s.Draw(filtering: new() { RenderingLayerMask = ~4u }), "........");
        Same(s.Draw(filtering: new() { ShadowCasters = true }), "........");
    }

    public static void ValuesOfAnotherSizeOrNumberAreRefused(Stage s)
    {
        using var instancer = new Instancer(s.Device, Tinted.Instance, "crowd");
        Matrix4x4 matrix = Stage.InCell(0);
        Refused(Status.InvalidArgument, "20 bytes, not 16", () => instancer.Submit(s.Quad, s.Red, matrix, Tinted.Red));
        Throws<ArgumentException>("1 matrices for 0", () => instancer.Submit<Values>(s.Quad, s.Red, [matrix], []));
    }
}
