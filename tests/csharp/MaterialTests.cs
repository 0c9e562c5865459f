// Shaders, materials, globals, textures and buffers, by what a shader reads of them.

namespace Scoria.Tests;

internal static class MaterialTests
{
    private const uint Red = 0xFF0000FF, Green = 0xFF00FF00, Blue = 0xFFFF0000;

    private static readonly Matrix4x4 Moved = Matrix4x4.CreateTranslation(8, 9, 10);

    public static void AColourSetsAFloat3AndNotTheValueAfterIt(Stage s)
    {
        using var material = new Material(Shader.Standard(s.Device));
        string[] others = ["_Cutoff", "_Metallic", "_Roughness", "_NormalScale", "_OcclusionStrength"];
        float[] before = [.. others.Select(name => material.GetFloat(name))];
        material.SetColor("_EmissionColor", new(1, 2, 3, 9));
        Same(material.GetVector("_EmissionColor"), new(1, 2, 3, 0));
        SameItems(others.Select(name => material.GetFloat(name)), before);
        Refused(Status.InvalidArgument, "a colour was given", () => material.SetColor("_Metallic", Vector4.One));
    }

    public static void EveryTypeOfValueReachesTheShader(Stage s)
    {
        Material values = s.Screen("values.frag");
        values.SetInteger("_Int", -1);
        values.SetFloat(Shader.PropertyToID("_Float"), 2);
        values.SetVector("_Pair", new Vector2(3, 4));
        values.SetVector("_Triple", new Vector3(5, 6, 7));
        values.SetMatrix("_Matrix", Moved);
        s.Cmd.SetGlobalInteger("_GlobalInt", 11);
        s.Cmd.SetGlobalFloat("_GlobalFloat", 12);
        s.Cmd.SetGlobalVector("_GlobalPair", new Vector2(13, 14));
        s.Cmd.SetGlobalMatrix("_GlobalMatrix", Moved * Moved);
        s.Cmd.SetRenderTarget(s.Cmd.GetTemporaryRT("_Values", 6, 1, GraphicsFormat.Rgba32f));
        s.Cmd.DrawFullScreen(values, Stage.ScreenPass);
        s.Device.BeginFrame(15).Cull(new());
        s.Context.ExecuteCommandBuffer(s.Cmd);

        float[] found = Stage.Read<float>(s.Context, "_Values");
        SameItems(found.Take(21), -1, 2, 3, 4, 5, 6, 7, 0, 8, 9, 10, 1, 11, 12, 13, 14, 16, 18, 20, 1, 15);
    }

    public static void AShadersDefaultsAreItsMaterialsFirstValues(Stage s)
    {
        Material values = s.Screen("values.frag", shader =>
        {
            (shader.Defaults["_Int"], shader.Defaults["_Float"], shader.Defaults["_Matrix"]) = (1, 2f, Moved);
            (shader.Defaults["_Pair"], shader.Defaults["_Triple"]) = (new Vector2(3, 4), new Vector3(5, 6, 7));
        });
        Same((values.GetInteger("_Int"), values.GetFloat("_Float"), values.GetMatrix("_Matrix")), (1, 2, Moved));
        Same((values.GetVector("_Pair"), values.GetVector("_Triple")), (new(3, 4, 0, 0), new(5, 6, 7, 0)));
        Same(values.GetPropertyType("_Triple"), ShaderPropertyType.Float3);
        Throws<ArgumentException>("Matrix", () => values.GetVector("_Matrix"));

        Material map = s.Screen("texture.frag", shader => shader.DefaultTextures["_Map"] = DefaultTexture.White);
        Same(s.Draw(map), "WWWWWWWW");
    }

    public static void ATextureIsSampledAsItsSamplerSays(Stage s)
    {
        Material map = s.Screen("texture.frag");
        var texture = new Texture(s.Device, new(2, 1), MemoryMarshal.AsBytes<uint>([Red, Green]));
        var nearest = new Sampler { MinFilter = FilterMode.Nearest, MagFilter = FilterMode.Nearest };
        s.Cmd.SetGlobalTexture("_Map", texture, nearest);
        Same(s.Draw(map), "RRGGRRGG");
        nearest.WrapU = TextureWrapMode.Mirror;
        map.SetTexture("_Map", texture, nearest);
        texture.SetPixelData([Blue, Red]);
        Same(s.Draw(map), "BBRRRRBB");
        map.Unset("_Map");
        Same(s.Draw(map), "BBRRBBRR");
    }

    public static void MipsAndLayersAreReadBackOneByOne(Stage s)
    {
        var descriptor = new TextureDescriptor(2, 1)
        {
            Format = GraphicsFormat.R32f,
            Dimension = TextureDimension.Tex2dArray,
            Layers = 2,
            MipCount = 2,
        };
        var texture = new Texture(s.Device, descriptor, MemoryMarshal.AsBytes<float>([1, 2, 3, 4, 5, 6]));
        AsyncGPUReadbackRequest layer = s.Context.RequestReadback(texture, layer: 1);
        AsyncGPUReadbackRequest mip = s.Context.RequestReadback(texture, mip: 1);
        s.Context.Submit();
        s.Device.WaitIdle();
        Same((layer.Done, layer.Width, layer.Height, layer.Format, layer.Size), (true, 2, 1, GraphicsFormat.R32f, 8));
        SameItems(layer.GetData<float>().Concat(mip.GetData<float>()), 3, 4, 5);
    }

    public static void ABufferIsReadFromTheMaterialOrElseTheGlobals(Stage s)
    {
        Material palette = s.Screen("buffer.frag");
        GraphicsBuffer global = new(s.Device, 4), own = new(s.Device, 12);
        global.SetData([Blue]);
        own.SetData([Red, Green], start: 1);
        s.Cmd.SetGlobalBuffer("_Palette", global);
        Same(s.Draw(palette), "BBBBBBBB");
        palette.SetBuffer("_Palette", own);
        AsyncGPUReadbackRequest request = s.Context.RequestReadback(own);
        Same(s.Draw(palette), ".RG.RG.R");
        SameItems(request.GetData<uint>(), 0u, Red, Green);

        palette.Unset("_Palette");
        s.Cmd.UnsetGlobal("_Palette");
        Refused(Status.InvalidCommand, "_Palette", () => s.Draw(palette));
    }

    public static void KeywordsChooseAVariant(Stage s)
    {
        s.Put(s.Red, 0);
        s.Put(s.Green, 1);
        s.Red.EnableKeyword("_INVERT");
        Same(s.Draw(), "CG......");
        s.Red.DisableKeyword("_INVERT");
        s.Cmd.EnableShaderKeyword("_INVERT");
        Same(s.Draw(), "CM......");
        s.Cmd.DisableShaderKeyword("_INVERT");
        Same(s.Draw(), "RG......");
    }

    public static void APassKeepsItsBlendStencilAndMask(Stage s)
    {
        var pass = new ShaderPass("Paint", Stage.Spirv("paint.vert"), Stage.Spirv("paint.frag"))
        {
            BlendState = new(new(BlendMode.One, BlendMode.One), new(BlendMode.One, BlendMode.Zero), ColorMask: 0b0011),
            StencilState = new(7, StencilTest.Equal),
        };
        var material = new Material(new(s.Device, new("adding") { Passes = { pass } }));
        material.SetColor("_Color", new(0, 1, 1, 1));
        s.Put(material, 1);
        string WithStencil(byte stencil)
        {
            CullingResults visible = s.Begin();
            s.Cmd.ClearRenderTarget(RTClearFlags.Color | RTClearFlags.Stencil, new(1, 0, 0, 1), stencil: stencil);
            s.Flush();
            s.Context.DrawRenderers(visible, new(Stage.PaintPass), new());
            return s.Picture();
        }
        Same(WithStencil(7), "RYRRRRRR");
        Same(WithStencil(6), "RRRRRRRR");
    }
}
