// Meshes and renderers, by the pixels that they give.

namespace Scoria.Tests;

internal static class SceneTests
{
    private static readonly VertexAttributeDescriptor[] Layout =
    [
        new(VertexAttribute.Color, VertexAttributeFormat.Unorm8x4, 0),
        new(VertexAttribute.Position, VertexAttributeFormat.Float3, 4),
    ];

    public static void ARendererFollowsEachOfItsSetters(Stage s)
    {
        Renderer renderer = s.Put(s.Red, 0);
        renderer.SetTransform(Stage.InCell(3));
        renderer.SetMaterial(s.Green);
        Same(s.Draw(), "...G....");
        renderer.SetEnabled(false);
        Same(s.Draw(), "........");
        renderer.SetEnabled(true);
        renderer.SetLocalBounds(new Bounds { Center = new(100, 0, 0), Extents = Vector3.One });
        Same(s.Draw(), "........");
        renderer.SetLocalBounds(null);
        renderer.SetMesh(TwoCells(s), [s.Blue, s.Red]);
        renderer.SetMaterial(s.Green, subMesh: 1);
        Same(s.Draw(), "...BG...");
        renderer.Destroy();
        Same(s.Draw(), "........");
    }

    public static void BulkCreationKeepsEachDescriptorApart(Stage s)
    {
        RendererDescriptor[] descriptors =
        [
            new(TwoCells(s), [s.Red, s.Green], Stage.InCell(0)),
            new(s.Quad, s.Blue, Stage.InCell(2)) { Layer = 5 },
            new(s.Quad, s.Red, Stage.InCell(3)) { Enabled = false },
            new(s.Quad, s.Green, Stage.InCell(4)) { LocalBounds = new() { Center = new(0, 50, 0) } },
        ];
        var renderers = new Renderer[descriptors.Length];
        Renderer.Create(s.Device, descriptors, renderers);
        Same(renderers.Distinct().Count(), 4);
        Same(s.Draw(), "RGB.....");
        Same(s.Draw(new FilteringSettings { LayerMask = 1 << 5 }), "..B.....");
        Renderer.SetLayer(renderers.AsSpan(0, 1), 5);
        Same(s.Draw(new FilteringSettings { LayerMask = 1 << 5 }), "RGB.....");
        Renderer.SetEnabled(renderers, true);
        Renderer.SetLocalBounds(renderers, null);
        Renderer.Destroy(renderers.AsSpan(0, 2));
        Same(s.Draw(), "...RG...");
    }

    public static void EveryFormOfBulkMoveReachesEveryRenderer(Stage s)
    {
        Renderer[] renderers = [s.Put(s.Red, 0), s.Put(s.Green, 1)];
        Renderer.SetTransforms(renderers, [Stage.InCell(7), Stage.InCell(5)]);
        Same(s.Draw(), ".....G.R");

        static Matrix3x4 Packed(int cell) => new(new(1, 0, 0, cell), Vector4.UnitY, new(0, 0, 1, 0.5f));
        Renderer.SetTransforms(renderers, [Packed(2), Packed(4)]);
        Same(s.Draw(), "..R.G...");

        Entity[] entities = [new(0, Stage.InCell(1), renderers[0]), new(0, Stage.InCell(0), renderers[1])];
        Renderer.SetTransforms<Entity>(entities, rendererOffset: 72, transformOffset: 8);
        Renderer.SetTransforms<Entity>([], 72, 8);
        Same(s.Draw(), "GR......");
    }

    public static void AMeshTakesSeparateArraysOrInterleavedVertices(Stage s)
    {
        var white = new Material(s.Paint);
        Vector4[] yellow = [.. Stage.Corners.Select(_ => new Vector4(1, 1, 0, 1))];
        var separate = new Mesh(s.Device, Stage.Corners, Stage.Triangles, normals: Stage.Corners, colors: yellow);
        new Renderer(s.Device, new(separate, white, Stage.InCell(0)));

        static Vertex[] Vertices(uint color) => [.. Stage.Corners.Select(corner => new Vertex(color, corner))];
        var interleaved = Mesh.Create<Vertex, ushort>(s.Device, Vertices(0xFFFF0000), Layout, [0, 1, 2, 0, 2, 3]);
        new Renderer(s.Device, new(interleaved, white, Stage.InCell(1)));
        Same(s.Draw(), "YB......");

        interleaved.SetVertexBufferData<Vertex>(Vertices(0xFFFF00FF), Layout);
        separate.SetIndexBufferData<int>([0, 0, 0, 0, 0], firstIndex: 1);
        Same(s.Draw(), ".M......");
    }

    public static void TheStandardShaderFillsAGBuffer(Stage s)
    {
        var material = new Material(Shader.Standard(s.Device));
        material.SetColor("_BaseColor", new(0, 1, 1, 1));
        s.Put(material, 4);
        CullingResults visible = s.Begin();
        s.Cmd.SetRenderTarget(depth: "_Depth");
        s.Flush();
        s.Context.DrawRenderers(visible, new(new("DepthOnly")), new());
        RenderTargetIdentifier Temporary(string name) => s.Cmd.GetTemporaryRT(name, Stage.Cells, 1);
        s.Cmd.SetRenderTarget([s.Target, Temporary("_Normal"), Temporary("_Surface"), Temporary("_Glow")], "_Depth");
        s.Flush();
        s.Context.DrawRenderers(visible, new(new("GBuffer")), new());
        Same(s.Picture(), "....C...");
    }

    /// <summary>A submesh in cell 0, and another in cell 1.</summary>
    private static Mesh TwoCells(Stage s) => new(
        s.Device,
        [.. Stage.Corners, .. Stage.Corners.Select(corner => corner + Vector3.UnitX)],
        Stage.Triangles,
        subMeshes: [new() { IndexCount = 6 }, new() { IndexCount = 6, BaseVertex = 4 }]);

    private record struct Vertex(uint Color, Vector3 Position);

    private record struct Entity(double Health, Matrix4x4 Transform, Renderer Renderer);
}
