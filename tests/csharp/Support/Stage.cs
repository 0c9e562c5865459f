// The scene that the tests draw: a strip of eight cells, one pixel each, whose picture is read back as text.
//
// Cell n spans X from n to n + 1, and a lesser Z is nearer. "R.G....." is red in cell 0 and green in cell 2.

using System.IO;

namespace Scoria.Tests;

internal sealed class Stage : IDisposable
{
    public const int Cells = 8;

    public static readonly Vector3[] Corners = [new(0, 0, 0), new(1, 0, 0), new(1, 1, 0), new(0, 1, 0)];
    public static readonly int[] Triangles = [0, 1, 2, 0, 2, 3];
    public static readonly ShaderTagId PaintPass = new("Paint"), ScreenPass = new("Screen"), StampPass = new("Stamp");
    public static readonly Vector4 Cyan = new(0, 1, 1, 1);
    public static readonly Matrix4x4 Projection = Matrix4x4.CreateOrthographicOffCenter(0, Cells, 0, 1, 0, -1);

    public Stage()
    {
        bool strict = Environment.GetEnvironmentVariable("SCORIA_TEST_STRICT") == "1";
        Device = new(new() { Validation = true, Strict = strict });
        Context = Device.BeginFrame(0);
        Cmd = new(Device, "stage");
        Target = new(Device, Cells, 1, GraphicsFormat.Rgba8, "strip");
        Quad = new(Device, Corners, Triangles);

        var pass = new ShaderPass("Paint", Spirv("paint.vert"), Spirv("paint.frag"));
        pass.Variants.Add(new(Spirv("paint.vert"), Spirv("invert.frag"), "_INVERT"));
        Paint = new(Device, new("paint") { Passes = { pass }, Defaults = { ["_Color"] = Vector4.One } });
        (Red, Green, Blue) = (Colored(1, 0, 0), Colored(0, 1, 0), Colored(0, 0, 1));
        Camera = new() { ProjectionMatrix = Projection, TargetTexture = Target };
    }

    public GraphicsDevice Device { get; }
    public ScriptableRenderContext Context { get; }
    public CommandBuffer Cmd { get; }
    public RenderTexture Target { get; }
    public Camera Camera { get; }
    public Mesh Quad { get; }

    /// <summary>Draws _Color times the vertex colour, or with _INVERT its complement.</summary>
    public Shader Paint { get; }
    public Material Red { get; }
    public Material Green { get; }
    public Material Blue { get; }

    /// <summary>One of tests/c/shaders or tests/csharp/shaders, compiled.</summary>
    public static byte[] Spirv(string name) =>
        File.ReadAllBytes(Path.Combine(Environment.GetEnvironmentVariable("SCORIA_TEST_SHADERS")!, name + ".spv"));

    public static Matrix4x4 InCell(int cell, float z = 0.5f) => Matrix4x4.CreateTranslation(cell, 0, z);

    /// <summary>A letter for each RGBA8 pixel whose channels are all off or full, and else a question mark.</summary>
    public static string Letters(IEnumerable<uint> pixels)
    {
        uint[] colors = [0x000000, 0x0000FF, 0x00FF00, 0xFF0000, 0x00FFFF, 0xFF00FF, 0xFFFF00, 0xFFFFFF];
        return string.Concat(pixels.Select(pixel => "?.RGBYMCW"[Array.IndexOf(colors, pixel & 0xFFFFFF) + 1]));
    }

    /// <summary>Submits, and gives a texture as the commands so far leave it.</summary>
    public static T[] Read<T>(
        ScriptableRenderContext context, RenderTargetIdentifier texture, int mip = 0, int layer = 0) where T : unmanaged
    {
        using AsyncGPUReadbackRequest request = context.RequestReadback(texture, mip, layer);
        context.Submit();
        return request.GetData<T>();
    }

    public Material Colored(float red, float green, float blue)
    {
        var material = new Material(Paint, "paint");
        material.SetColor("_Color", new(red, green, blue, 1));
        return material;
    }

    /// <summary>A material whose one pass, Screen, covers the target with this fragment shader.</summary>
    public Material Screen(string fragment, Action<ShaderDescriptor>? adjust = null)
    {
        var descriptor = new ShaderDescriptor(fragment);
        descriptor.Passes.Add(new("Screen", Spirv("screen.vert"), Spirv(fragment))
        {
            DepthState = new(false, DepthTest.Always),
            RasterState = new(CullMode.None),
        });
        adjust?.Invoke(descriptor);
        using var shader = new Shader(Device, descriptor);
        return new(shader);
    }

    /// <summary>A white material whose one pass, Paint, has this vertex shader.</summary>
    public Material Painting(string vertex) => new(new Shader(Device, new(vertex)
    {
        Passes = { new("Paint", Spirv(vertex), Spirv("paint.frag")) },
        Defaults = { ["_Color"] = Vector4.One },
    }));

    /// <summary>A material whose one pass, Stamp, turns a cell of _Image yellow for each workgroup.</summary>
    public Material Stamp() =>
        new(new Shader(Device, new("stamp") { Passes = { ShaderPass.Compute("Stamp", Spirv("stamp.comp")) } }));

    public GraphicsBuffer Words(params uint[] words)
    {
        var buffer = new GraphicsBuffer(Device, sizeof(uint) * words.Length);
        buffer.SetData(words);
        return buffer;
    }

    public Renderer Put(Material material, int cell, float z = 0.5f) =>
        new(Device, new(Quad, material, InCell(cell, z)));

    public void Flush()
    {
        Context.ExecuteCommandBuffer(Cmd);
        Cmd.Clear();
    }

    /// <summary>Targets the strip and a temporary _Depth, clears both, and culls for the camera.</summary>
    public CullingResults Begin()
    {
        Cmd.SetRenderTarget(Target, Cmd.GetTemporaryRT("_Depth", Cells, 1, GraphicsFormat.DepthStencil));
        Cmd.ClearRenderTarget(RTClearFlags.All, default);
        Flush();
        Camera.TryGetCullingParameters(out ScriptableCullingParameters view);
        return Context.Cull(ref view);
    }

    public string Picture() => Picture(Target);

    public string Picture(RenderTargetIdentifier texture, int mip = 0, int layer = 0)
    {
        Flush();
        return Letters(Read<uint>(Context, texture, mip, layer));
    }

    /// <summary>The picture of a whole frame of the scene.</summary>
    public string Draw(
        FilteringSettings? filtering = null, DrawingSettings? drawing = null, RenderStateBlock state = default)
    {
        Context.DrawRenderers(Begin(), drawing ?? new(PaintPass), filtering ?? new(), state);
        return Picture();
    }

    /// <summary>The picture of a material from <see cref="Screen"/>.</summary>
    public string Draw(Material screen)
    {
        Cmd.SetRenderTarget(Target);
        Cmd.DrawFullScreen(screen, ScreenPass);
        return Picture();
    }

    public void Dispose() => Device.Dispose();
}
