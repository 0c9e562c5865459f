// Misuse gets an exception that names the cause, and the device keeps working.

namespace Scoria.Tests;

internal static class ErrorTests
{
    public static void AnExceptionCarriesTheNativeStatusAndMessage(Stage s)
    {
        s.Put(s.Red, 0);
        var brick = new Material(s.Paint, "brique émaillée");
        Refused(Status.InvalidArgument, "material \"brique émaillée\"", () => brick.SetFloat("_Color", 1));
        var damaged = new ShaderDescriptor("damaged") { Passes = { new("Broken", [1], null) } };
        Refused(Status.InvalidShader, "Broken", () => new Shader(s.Device, damaged));
        Refused(Status.InvalidArgument, "beam", () => new Mesh(s.Device, Stage.Corners, [0, 1, 4], name: "beam"));
        Refused(Status.InvalidHandle, "null", () => default(Renderer).Destroy());
        Refused(Status.Unsupported, "no such card", () => new GraphicsDevice(new() { DeviceName = "no such card" }));
        Same(s.Draw(), "R.......");
    }

    public static void NegativeNumbersAreRefused(Stage s)
    {
        var buffer = new GraphicsBuffer(s.Device, 16);
        Action[] calls =
        [
            () => new GraphicsBuffer(s.Device, -1),
            () => buffer.SetData([1], start: -1),
            () => new RenderTexture(s.Device, -1, 1),
            () => s.Quad.SetIndexBufferData<int>([0], firstIndex: -1),
            () => s.Put(s.Red, 0).SetLayer(-1),
        ];
        Array.ForEach(calls, call => Throws<ScoriaException>("", call));

        Action[] commands =
        [
            () => s.Cmd.SetBufferData(buffer, [1], start: -1),
            () => s.Cmd.CopyBuffer(buffer, -4, s.Words(0), 0, 4),
            () => s.Cmd.SetViewport(new(0, 0, -1, 1)),
            () => s.Cmd.SetRenderTarget(new RenderTargetIdentifier(s.Target, -1)),
            () => s.Cmd.DrawMesh(s.Quad, Stage.InCell(0), s.Red, -1, Stage.PaintPass),
            () => s.Cmd.DrawMeshInstancedIndirect(s.Quad, 0, s.Red, Stage.PaintPass, buffer, -4),
            () => s.Cmd.DispatchCompute(s.Stamp(), Stage.StampPass, -1, 1, 1),
        ];
        foreach (Action command in commands)
        {
            s.Begin();
            Throws<ScoriaException>("", command + (() => s.Picture()));
            s.Picture();
        }
        Throws<ArgumentOutOfRangeException>("count", () =>
            s.Cmd.DrawMeshInstancedProcedural(s.Quad, 0, s.Red, Stage.PaintPass, -1));
        Throws<ArgumentOutOfRangeException>("count", () =>
            s.Cmd.DrawProcedural(Matrix4x4.Identity, s.Red, Stage.PaintPass, MeshTopology.Points, -1));
    }

    public static void NoSpanIsReadPastItsEnd(Stage s)
    {
        Renderer[] two = [s.Put(s.Red, 0), s.Put(s.Red, 1)];
        VertexAttributeDescriptor[] tooWide = [new(VertexAttribute.Position, VertexAttributeFormat.Float3, 4)];
        Throws<ArgumentException>("2 renderers for 1", () => Renderer.SetTransforms(two, new Matrix4x4[1]));
        Throws<ArgumentException>("2 renderers for 3", () => Renderer.SetTransforms(two, new Matrix3x4[3]));
        Throws<ArgumentException>("2 renderers for 0", () => Renderer.Create(s.Device, [], two));
        Throws<ArgumentException>("outside", () => Renderer.SetTransforms<Renderer>(two, 0, 0));
        Throws<ArgumentException>("outside", () => s.Quad.SetVertexBufferData<Vector3>(Stage.Corners, tooWide));
        Throws<ArgumentException>("each position", () => new Mesh(s.Device, Stage.Corners, [], uv: new Vector2[3]));
        Throws<ArgumentException>("16 or 32", () => s.Quad.SetIndexBufferData<byte>([0]));

        var drawing = new DrawingSettings();
        for (int at = 0; at < DrawingSettings.MaxShaderPasses; at++)
        {
            drawing.SetShaderPassName(at, Stage.PaintPass);
        }
        Throws<ArgumentOutOfRangeException>("at most 16", () => drawing.SetShaderPassName(16, Stage.PaintPass));
        Same(s.Draw(drawing: drawing), "RR......");
    }

    public static void TooManyTargetsAreRefusedByTheLibrary(Stage s)
    {
        var targets = Enumerable.Range(0, 40).Select(at => s.Cmd.GetTemporaryRT($"_{at}", 1, 1)).ToArray();
        Throws<ScoriaException>("40", () =>
        {
            s.Cmd.SetRenderTarget(targets);
            s.Picture();
        });
    }

    public static void NullsAndBadNamesAreRefused(Stage s)
    {
        Throws<ArgumentNullException>("shader", () => new Material(null!));
        Throws<ArgumentNullException>("material", () => new Renderer(s.Device, default));
        Throws<ArgumentNullException>("material", () => s.Cmd.DrawMesh(s.Quad, default, null!, 0, default));
        Throws<ArgumentNullException>("name", () => Shader.PropertyToID(null!));
        Throws<ArgumentException>("zero character", () => Shader.PropertyToID("_Color\0Map"));
        Throws<InvalidOperationException>("no device", default(ScriptableRenderContext).Submit);
    }

    public static void ARejectedSubmitNamesItsCommandAndTheNextOneDraws(Stage s)
    {
        s.Put(s.Red, 0);
        s.Cmd.ReleaseTemporaryRT(s.Cmd.GetTemporaryRT("_Gone", 1, 1));
        s.Cmd.Blit("_Gone", s.Target);
        Refused(Status.InvalidCommand, "_Gone", () => s.Picture());
        Same(s.Draw(), "R.......");
    }

    public static void ADeviceDescribesItself(Stage s)
    {
        using var named = new GraphicsDevice(new() { DeviceName = s.Device.Name, FramesInFlight = 1 });
        Same(named.Name, s.Device.Name);
        Refused(Status.LimitExceeded, "", () => new RenderTexture(named, (int)named.Limits.TextureSize + 1, 1));
        Same(GraphicsDevice.LibraryVersion.ToString(), typeof(Shader).Assembly.GetName().Version!.ToString(3));
    }
}
