// Commands that run one pass of a material: meshes, procedural vertices and compute.

namespace Scoria.Tests;

internal static class SingleDrawTests
{
    private static readonly ShaderTagId Paint = Stage.PaintPass;

    public static void NewMatricesKeepTheConventionsOfTheCurrentView(Stage s)
    {
        // Mirrored, so that front faces wind the other way, and with a depth that only OpenGL's clip space holds.
        Matrix4x4 projection = Stage.Projection * Matrix4x4.CreateScale(-1, 1, 1);
        projection.M43 -= 1;
        s.Begin();
        s.Flush();
        var view = new ScriptableCullingParameters(Matrix4x4.Identity, projection);
        s.Context.Cull(view with { ClipSpace = ClipSpace.Opengl, FrontFace = Winding.Clockwise });
        s.Cmd.DrawMesh(s.Quad, Stage.InCell(0), s.Green, 0, Paint);
        s.Cmd.SetViewProjectionMatrices(Matrix4x4.CreateTranslation(3, 0, 0), projection);
        s.Cmd.DrawMesh(s.Quad, Stage.InCell(0), s.Red, 0, Paint);
        Same(s.Picture(), "....R..G");
    }

    public static void EachDrawCopiesItsPropertyBlock(Stage s)
    {
        var block = new MaterialPropertyBlock();
        s.Begin();
        block.SetColor("_Color", Stage.Cyan);
        s.Cmd.DrawMesh(s.Quad, Stage.InCell(0), s.Red, 0, Paint, block);
        block.SetFloat("_Slide", 1);
        block.SetColor("_Color", Vector4.One);
        s.Cmd.DrawMesh(s.Quad, Stage.InCell(1), s.Red, 0, Paint, block);
        block.Clear();
        s.Cmd.DrawMesh(s.Quad, Stage.InCell(4), s.Red, 0, Paint, block);
        s.Cmd.DrawMesh(s.Quad, Stage.InCell(5), s.Green, 0, Paint);
        Same((s.Picture(), block.IsEmpty), ("C.W.RG..", true));
    }

    public static void APropertyBlockHoldsEveryTypeOfValue(Stage s)
    {
        var block = new MaterialPropertyBlock();
        block.SetInteger("_Int", -1);
        block.SetFloat("_Float", 2);
        block.SetVector("_Pair", new Vector2(3, 4));
        block.SetVector("_Triple", Vector3.Zero);
        block.SetColor("_Triple", new(5, 6, 7, 99));
        block.SetMatrix("_Matrix", Matrix4x4.CreateTranslation(8, 9, 10));
        s.Begin();
        s.Cmd.SetRenderTarget(s.Cmd.GetTemporaryRT("_Values", 3, 1, GraphicsFormat.Rgba32f));
        Material values = s.Screen("values.frag");
        s.Cmd.DrawProcedural(Matrix4x4.Identity, values, Stage.ScreenPass, MeshTopology.Triangles, 3, 1, block);
        s.Flush();
        SameItems(Stage.Read<float>(s.Context, "_Values"), -1, 2, 3, 4, 5, 6, 7, 0, 8, 9, 10, 1);
    }

    public static void InstancesOfASubMeshAreCountedByTheHostOrByABuffer(Stage s)
    {
        Material spread = s.Painting("spread.vert");
        SubMeshDescriptor[] parts = [new(), new() { IndexCount = 6 }];
        var mesh = new Mesh(s.Device, Stage.Corners, Stage.Triangles, subMeshes: parts);
        var block = new MaterialPropertyBlock();
        block.SetVector("_Color", Stage.Cyan);
        s.Begin();
        s.Cmd.DrawMeshInstancedProcedural(mesh, 1, spread, Paint, 3);
        s.Cmd.DrawMeshInstancedIndirect(mesh, 1, spread, Paint, s.Words(0, 6, 2, 0, 0, 0), 4, block, Stage.InCell(5));
        Same(s.Picture(), "W.W.WC.C");
    }

    public static void ProceduralVerticesAreCountedByTheHostOrByABuffer(Stage s)
    {
        Material dots = s.Painting("dots.vert");
        s.Begin();
        s.Cmd.DrawProcedural(Stage.InCell(0), dots, Paint, MeshTopology.Points, 1, 2);
        s.Cmd.DrawProceduralIndirect(Stage.InCell(5), dots, Paint, MeshTopology.Points, s.Words(0, 2, 1, 1, 0), 4);
        Same(s.Picture(), "W...W.WW");
    }

    public static void AMeshMayHoldLinesOrPoints(Stage s)
    {
        VertexAttributeDescriptor[] layout = [new(VertexAttribute.Position, VertexAttributeFormat.Float3, 0)];
        Vector3[] dots = [new(0.5f, 0.5f, 0), new(2.5f, 0.5f, 0)];
        var line = new Mesh(s.Device, [new(0, 0.5f, 0), new(3, 0.5f, 0)], [0, 1], topology: MeshTopology.Lines);
        var points = Mesh.Create<Vector3, int>(s.Device, dots, layout, [], topology: MeshTopology.Points);
        s.Begin();
        s.Cmd.DrawMesh(line, Stage.InCell(0), s.Red, 0, Paint);
        s.Cmd.DrawMesh(points, Stage.InCell(5), s.Green, 0, Paint);
        Same(s.Picture(), "RRR..G.G");
    }

    public static void AViewIsOverriddenAndRestored(Stage s)
    {
        s.Begin();
        s.Cmd.SetViewProjectionMatrices(Matrix4x4.CreateTranslation(3, 0, 0), Stage.Projection);
        s.Cmd.DrawMesh(s.Quad, Stage.InCell(0), s.Red, 0, Paint);
        s.Cmd.SetViewProjectionMatrices(new(Matrix4x4.Identity, Stage.Projection) { FrontFace = Winding.Clockwise });
        s.Cmd.DrawMesh(s.Quad, Stage.InCell(1), s.Blue, 0, Paint);
        s.Cmd.RestoreViewProjectionMatrices();
        s.Cmd.DrawMesh(s.Quad, Stage.InCell(0), s.Green, 0, Paint);
        Same(s.Picture(), "G..R....");
    }

    public static void WorkgroupsAreCountedByTheHostOrByABuffer(Stage s)
    {
        Material stamp = s.Stamp();
        var descriptor = new RenderTextureDescriptor(Stage.Cells, 1, GraphicsFormat.Rgba8) { EnableRandomWrite = true };
        s.Cmd.GetTemporaryRT("_Image", descriptor);
        s.Cmd.DispatchCompute(stamp, Stage.StampPass, 2, 1, 2);
        Same(s.Picture("_Image"), "YY..YY..");

        var image = new RenderTexture(s.Device, descriptor);
        stamp.SetTexture("_Image", image);
        s.Cmd.DispatchCompute(stamp, Stage.StampPass, s.Words(0, 1, 2, 1), 4);
        Same(s.Picture(image), "Y.Y.....");
    }

    public static void AScopeNamesTheCommandsInItAndEndsWithItsBlock(Stage s)
    {
        using (new ProfilingScope(s.Cmd, "Sky"))
        {
            s.Cmd.DrawFullScreen(s.Red, Paint);
        }
        Refused(Status.InvalidCommand, "scope \"Sky\"", () => s.Picture());
        using (new ProfilingScope(s.Cmd, "Sky"))
        {
            s.Put(s.Red, 0);
            s.Context.DrawRenderers(s.Begin(), new(Paint), new());
        }
        Same(s.Picture(), "R.......");
    }
}
