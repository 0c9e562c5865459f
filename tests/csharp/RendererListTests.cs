// Which renderers DrawRenderers draws, in what order, with what state, and in how many calls.

namespace Scoria.Tests;

internal static class RendererListTests
{
    private static readonly RenderStateBlock LastOnTop = new(RenderStateMask.Depth)
    {
        DepthState = new(WriteEnabled: false, DepthTest.Always),
    };

    public static void TheCriteriaDecideWhatIsDrawnLast(Stage s)
    {
        Material white = s.Colored(1, 1, 1);
        white.SetRenderQueue(2100);
        s.Put(white, 0, z: 0.5f);
        Renderer near = s.Put(s.Red, 0, z: 0.2f);
        s.Put(s.Green, 0, z: 0.8f);
        new Renderer(s.Device, new(s.Quad, s.Colored(1, 1, 0), Stage.InCell(0)) { Priority = 1 });
        s.Put(s.Blue, 0, z: 0.5f);
        char Last(SortingCriteria criteria) => s.Draw(drawing: new(Stage.PaintPass, criteria), state: LastOnTop)[0];

        SortingCriteria[] orders =
        [
            SortingCriteria.RenderQueue,
            SortingCriteria.BackToFront,
            SortingCriteria.FrontToBack,
            SortingCriteria.RendererPriority,
            SortingCriteria.CreationOrder,
        ];
        Same(string.Concat(orders.Select(Last)), "WRGYB");
        near.SetPriority(2);
        Same(Last(SortingCriteria.RendererPriority), 'R');
    }

    public static void OcclusionCullingDropsWhatAWallHides(Stage s)
    {
        for (int cell = 0; cell < Stage.Cells; cell++)
        {
            s.Put(s.Red, cell, z: 0.2f);
        }
        s.Put(s.Green, 3, z: 0.8f);
        using var history = new OcclusionHistory(s.Device);
        s.Camera.TryGetCullingParameters(out ScriptableCullingParameters view);
        foreach (int inSight in new[] { Stage.Cells + 1, Stage.Cells })
        {
            s.Begin();
            CullingResults visible = s.Context.Cull(view, history);
            s.Context.DrawRenderers(visible, new(Stage.PaintPass), new() { Subset = Subset.Early });
            s.Context.ResolveOcclusion(visible);
            s.Context.DrawRenderers(visible, new(Stage.PaintPass), new() { Subset = Subset.Late });
            FilteringSettings unoccluded = new() { Subset = Subset.Unoccluded };
            using AsyncGPUReadbackRequest list = s.Context.RequestVisibleRenderers(visible, unoccluded);
            Same(s.Picture(), "RRRRRRRR");
            Same(list.GetVisibleRenderers([]), inSight);
        }
    }

    public static void AnOverrideMaterialDrawsEverything(Stage s)
    {
        s.Put(s.Red, 0);
        s.Put(s.Green, 2);
        var drawing = new DrawingSettings(Stage.PaintPass) { OverrideMaterial = s.Blue };
        Same(s.Draw(drawing: drawing with { OverrideMaterialPass = Stage.PaintPass }), "B.B.....");
        drawing.OverrideMaterialPass = new("Outline");
        Refused(Status.InvalidCommand, "Outline", () => s.Draw(drawing: drawing));
    }

    public static void AStateBlockReplacesJustThePartsInItsMask(Stage s)
    {
        s.Put(s.Red, 0, z: 0.75f);
        s.Put(s.Green, 0, z: 0.25f);
        s.Put(s.Blue, 0, z: 0.5f);
        Blend add = new(BlendMode.One, BlendMode.One);
        RenderStateBlock block = LastOnTop with
        {
            BlendState = new(add, add, ColorMask: 0b0111),
            RasterState = new(CullMode.Front),
            StencilState = new(reference: 0, StencilTest.Equal, StencilOp.IncrementClamp),
        };
        var drawing = new DrawingSettings(Stage.PaintPass, SortingCriteria.CreationOrder);
        var filtering = new FilteringSettings();
        char With(RenderStateMask mask)
        {
            block.Mask = mask;
            s.Context.DrawRenderers(s.Begin(), ref drawing, ref filtering, ref block);
            return s.Picture()[0];
        }

        RenderStateMask[] masks =
        [
            RenderStateMask.Nothing,
            RenderStateMask.Depth,
            RenderStateMask.Blend,
            RenderStateMask.Raster,
            RenderStateMask.Stencil,
            RenderStateMask.Depth | RenderStateMask.Blend,
        ];
        Same(string.Concat(masks.Select(With)), "GBY.RW");
        block.BlendState = block.BlendState with { ColorMask = 0b0101 };
        Same(With(RenderStateMask.Depth | RenderStateMask.Blend), 'M');
    }

    public static void FiltersSelectRenderingLayersAndShadowCasters(Stage s)
    {
        Renderer red = s.Put(s.Red, 0);
        new Renderer(s.Device, new(s.Quad, s.Green, Stage.InCell(1)) { RenderingLayerMask = 0b10 });
        new Renderer(s.Device, new(s.Quad, s.Blue, Stage.InCell(2)) { ShadowCastingMode = ShadowCastingMode.Only });
        FilteringSettings second = new() { RenderingLayerMask = 0b10 }, casters = new() { ShadowCasters = true };
        Same((s.Draw(), s.Draw(second), s.Draw(casters)), ("RG......", ".G......", "RGB....."));
        red.SetRenderingLayerMask(0b110);
        red.SetShadowCastingMode(ShadowCastingMode.Off);
        Same((s.Draw(second), s.Draw(casters)), ("RG......", ".GB....."));
    }

    public static void TheHostLearnsWhatWasVisible(Stage s)
    {
        Renderer[] seen = [s.Put(s.Red, 0), s.Put(s.Green, 1)];
        s.Put(s.Blue, 20);
        seen[1].SetLayer(1);
        CullingResults results = s.Begin();
        AsyncGPUReadbackRequest all = s.Context.RequestVisibleRenderers(results);
        AsyncGPUReadbackRequest some = s.Context.RequestVisibleRenderers(results, new() { LayerMask = 1 << 1 });
        s.Context.Submit();
        Holds(all.GetVisibleRenderers().ToHashSet().SetEquals(seen));
        SameItems(some.GetVisibleRenderers(), seen[1]);

        var room = new Renderer[2];
        Same(all.GetVisibleRenderers(room.AsSpan(0, 1)), 2);
        Holds(seen.Contains(room[0]) && room[1] == default);
    }

    public static void EveryBatchingModeGivesThePictureInItsOwnNumberOfCalls(Stage s)
    {
        new Renderer(s.Device, new(s.Quad, s.Red, Stage.InCell(0)) { IsStatic = true });
        s.Put(s.Red, 2).SetStatic(true);
        s.Put(s.Red, 4);
        ulong Calls(BatchingMode mode, float chunkSize)
        {
            s.Device.SetBatchingMode(mode);
            s.Device.SetStaticBatching(chunkSize);
            Same(s.Draw(), "R.R.R...");
            return s.Device.Statistics.DrawCalls;
        }

        Same((Calls(BatchingMode.Indirect, 0), Calls(BatchingMode.None, 0)), (1ul, 3ul));
        Same((Calls(BatchingMode.Persistent, 32), s.Device.Statistics.StaticChunks), (2ul, 1ul));
    }
}
