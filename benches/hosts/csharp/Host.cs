// The benchmark's host in C#: the scene, and the calls that change it. GBufferPipeline.cs draws it.

namespace Bench;

internal sealed class Host : IDisposable
{
    private static readonly int ColorId = Shader.PropertyToID("_Color");

    private readonly GraphicsDevice device = new();
    private readonly List<Material> materials = [];
    private readonly Renderer[] renderers, movers;
    private readonly Texture[] gbuffer;
    private readonly Camera[] cameras;
    private readonly RenderPipelineManager manager;

    public Host(in SceneInput scene)
    {
        using Shader shader = CreateShader(scene);
        foreach ((Vector4 color, Vector4 surface) in scene.Materials.Span)
        {
            var material = new Material(shader);
            material.SetColor(ColorId, color);
            material.SetVector("_Surface", surface);
            materials.Add(material);
        }
        renderers = CreateRenderers(scene);
        movers = new Renderer[renderers.Length];

        int size = scene.Size;
        RenderTexture Target(GraphicsFormat format) => new(device, size, size, format);
        gbuffer = [Target(GraphicsFormat.Rgba8Srgb), Target(GraphicsFormat.Rgb10a2), Target(GraphicsFormat.Rgba8)];
        cameras = [new() { ReversedZ = true, CullingMask = 1, TargetTexture = gbuffer[0] }];
        manager = new(device, Asset = new(gbuffer, Target(GraphicsFormat.Depth)));
    }

    public GraphicsDevice Device => device;

    public GBufferPipelineAsset Asset { get; }

    public Renderer[] Renderers => renderers;

    public List<(Mesh, Material, Matrix4x4)> Objects { get; } = [];

    public Painter? Painter { get; set; }

    public int MoverCount { get; private set; }

    public int ImageBytes => gbuffer.Length * TargetBytes;

    private int TargetBytes => gbuffer[0].Width * gbuffer[0].Height * 4;

    public void NameMovers(ReadOnlySpan<int> objects)
    {
        MoverCount = objects.Length;
        for (int at = 0; at < objects.Length; at++)
        {
            movers[at] = renderers[objects[at]];
        }
    }

    public void Submit(in Matrix4x4 view, in Matrix4x4 projection, ReadOnlySpan<Matrix3x4> transforms)
    {
        Renderer.SetTransforms(movers.AsSpan(0, MoverCount), transforms);
        cameras[0].WorldToCameraMatrix = view;
        cameras[0].ProjectionMatrix = projection;
        manager.Render(0, cameras);
    }

    public void Wait() => device.WaitIdle();

    public void Read(Span<byte> destination)
    {
        var context = new ScriptableRenderContext(device);
        for (int at = 0; at < gbuffer.Length; at++)
        {
            using AsyncGPUReadbackRequest readback = context.RequestReadback(gbuffer[at]);
            context.Submit();
            readback.CopyTo(destination.Slice(at * TargetBytes, TargetBytes));
        }
    }

    public void SetEach(Setter setter, ReadOnlySpan<Change> changes)
    {
        switch (setter)
        {
            case Setter.Transform:
                for (int at = 0; at < changes.Length; at++)
                {
                    renderers[at].SetTransform(changes[at].Transform);
                }
                break;
            case Setter.Enabled:
                for (int at = 0; at < changes.Length; at++)
                {
                    renderers[at].SetEnabled(changes[at].Enabled != 0);
                }
                break;
            case Setter.Layer:
                for (int at = 0; at < changes.Length; at++)
                {
                    renderers[at].SetLayer(changes[at].Layer);
                }
                break;
            case Setter.Color:
                for (int at = 0, next = 0; at < changes.Length; at++, next = next + 1 < materials.Count ? next + 1 : 0)
                {
                    materials[next].SetColor(ColorId, changes[at].Color);
                }
                break;
        }
    }

    public void Dispose()
    {
        manager.Dispose();
        device.Dispose();
    }

    private Shader CreateShader(in SceneInput scene)
    {
        static byte[] Code(Items<uint> words) => MemoryMarshal.AsBytes(words.Span).ToArray();
        var depthPass = new ShaderPass("DepthOnly", Code(scene.DepthVertex), null);
        var gbufferPass = new ShaderPass("GBuffer", Code(scene.GBufferVertex), Code(scene.GBufferFragment))
        {
            DepthState = new(false, DepthTest.Equal),
        };
        return new(device, new("bench") { Passes = { depthPass, gbufferPass } });
    }

    private unsafe Mesh CreateMesh(MeshInput mesh)
    {
        var vertices = new Vertex[4];
        for (int at = 0; at < vertices.Length; at++)
        {
            vertices[at] = new(((Vector3*)mesh.Positions)[at], ((Vector3*)mesh.Normals)[at]);
        }
        return Mesh.Create<Vertex, ushort>(device, vertices, Vertex.Layout, new(mesh.Indices, 12));
    }

    private unsafe Renderer[] CreateRenderers(in SceneInput scene)
    {
        Mesh[] meshes = Array.ConvertAll(scene.Meshes.Span.ToArray(), CreateMesh);
        var descriptors = new RendererDescriptor[scene.Objects.Span.Length];
        for (int at = 0; at < descriptors.Length; at++)
        {
            (nint mesh, nint material) = scene.Objects.Span[at];
            descriptors[at] = new(meshes[mesh], materials[(int)material], scene.Transforms[at]);
            Objects.Add((meshes[mesh], materials[(int)material], scene.Transforms[at]));
        }
        var created = new Renderer[descriptors.Length];
        Renderer.Create(device, descriptors, created);
        return created;
    }

    private readonly record struct Vertex(Vector3 Position, Vector3 Normal)
    {
        public static readonly VertexAttributeDescriptor[] Layout =
        [
            new(VertexAttribute.Position, VertexAttributeFormat.Float3, 0),
            new(VertexAttribute.Normal, VertexAttributeFormat.Float3, 12),
        ];
    }
}
