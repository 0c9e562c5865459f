// The `api` suite's steps in C#. They are those of sweep.c, which says what each group's things are.

namespace Bench;

internal sealed unsafe partial class Sweep
{
    private static readonly VertexAttributeDescriptor[] Positions =
        [new(VertexAttribute.Position, VertexAttributeFormat.Float3, 0)];

    public static void Run(in SweepInput input)
    {
        string group = Marshal.PtrToStringUTF8(input.Group)!;
        if (group == "start-up")
        {
            StartUp(input);
            return;
        }
        var sweep = new Sweep(input, new());
        sweep.TimeFrame();
        sweep.Group(group)();
        double start = input.Now();
        sweep.Dispose();
        Report(input, "destroy-context", sweep.count, start);
    }

    private static void StartUp(in SweepInput input)
    {
        string cachePath = Marshal.PtrToStringUTF8(input.CachePath)!;
        double start = input.Now();
        var device = new GraphicsDevice();
        device.LoadPipelineCache(cachePath);
        start = Report(input, "context", 1, start);
        using var sweep = new Sweep(input, device);
        sweep.CreateRenderers(sweep.mesh);
        start = Report(input, "scene", 1, start);
        sweep.CreatePipeline(new() { ShadowSize = 64 });
        start = Report(input, "pipeline", 1, start);
        sweep.cameras = sweep.CreateCameras(1);
        sweep.TimeFrame();
        Report(input, "first-frame", 1, start);
        device.SavePipelineCache(cachePath);
    }

    private static void ReadBack(AsyncGPUReadbackRequest readback, byte[] destination)
    {
        readback.CopyTo(destination.AsSpan(0, (int)readback.Size));
        readback.Dispose();
    }

    private Action Group(string name) => name switch
    {
        "textures" => Textures,
        "image" => Image,
        "buffers" => Buffers,
        "meshes" => Meshes,
        "lods" => Lods,
        "geometry" => Geometry,
        "materials" => Materials,
        "shaders" => Shaders,
        "renderers" => Renderers,
        "modes" => Modes,
        "objects" => Objects,
        "instances" => Instances,
        "animation" => Animation,
        "commands" => Commands,
        "pipeline" => Pipeline,
        _ => throw new ArgumentException($"there is no group {name}"),
    };

    private void Textures()
    {
        Texture[] textures = ArrayOf<Texture>(), withMips = ArrayOf<Texture>();
        var readbacks = ArrayOf<AsyncGPUReadbackRequest>();
        var texels = new byte[64 * 64 * 4];
        Each("create", at => textures[at] = CreateTexture(input.Sizes[at], input.Sizes[at]));
        Each("update", at => textures[at].SetPixelData(Noise<uint>(input.Sizes[at] * input.Sizes[at], 1)));
        Each("request", at => readbacks[at] = context.RequestReadback(textures[at]));
        Each("read", at => ReadBack(readbacks[at], texels));
        One("replace-one", at =>
        {
            textures[at].Dispose();
            textures[at] = CreateTexture(64, 64);
        });
        Each("release", at => textures[at].Dispose());
        Each("create-with-mips", at => withMips[at] = CreateTexture(input.Sizes[at], input.Sizes[at], true));
        Each("create-target", at => textures[at] = CreateTarget(input.Sizes[at], GraphicsFormat.Rgba8));
    }

    private void Image()
    {
        var texels = new byte[count * 4096];
        Array.Fill(texels, byte.MaxValue);
        Texture texture = null!;
        AsyncGPUReadbackRequest readback = null!;
        Step("create", count, () => texture = CreateTexture(1024, count));
        Step("update", count, () => texture.SetPixelData(Noise<uint>(count * 1024, 1)));
        Step("request", count, () => readback = context.RequestReadback(texture));
        Step("read", count, () => ReadBack(readback, texels));
        Step("release", count, texture.Dispose);
        Step("create-with-mips", count, () => Keep(CreateTexture(1024, count, true)));
    }

    private void Buffers()
    {
        var buffers = ArrayOf<GraphicsBuffer>();
        var readbacks = ArrayOf<AsyncGPUReadbackRequest>();
        var bytes = new byte[64 * 64];
        Each("create", at => buffers[at] = new(device, 64 * input.Sizes[at]));
        Each("update", at => buffers[at].SetData(Noise<byte>(64 * input.Sizes[at])));
        Each("request", at => readbacks[at] = context.RequestReadback(buffers[at]));
        Each("read", at => ReadBack(readbacks[at], bytes));
        Each("release", at => buffers[at].Dispose());
        var large = Keep(new GraphicsBuffer(device, 64 * count));
        Each("update-range", at => large.SetData(Noise<byte>(32), 64 * at));
    }

    private void UpdateVertices(Mesh updated, int first, int length) =>
        updated.SetVertexBufferData(Noise<Vector3>(length, 3), Positions, first);

    private void UpdateIndices(Mesh updated, int length) =>
        updated.SetIndexBufferData(new ReadOnlySpan<int>(input.Indices, length));

    private void Meshes()
    {
        var meshes = ArrayOf<Mesh>();
        var renderers = ArrayOf<Renderer>();
        Each("create", at => meshes[at] = CreateMesh(input.Sizes[at]));
        Each("use", at => renderers[at] = CreateRenderer(meshes[at], material, at));
        One("change-nothing", _ => { });
        Each("update-vertices", at => UpdateVertices(meshes[at], 0, 3 * input.Sizes[at]));
        Each("update-indices", at => UpdateIndices(meshes[at], 3 * input.Sizes[at]));
        One("update-one", at => UpdateVertices(meshes[at], 0, 3));
        One("add-one", at => CreateRenderer(Keep(CreateMesh(64)), material, at));
        Each("stop-using", at => renderers[at].Destroy());
        Some("release", count / 2, at => meshes[at].Dispose());
        Some("fill-gaps", count / 2, at => meshes[at] = CreateMesh(65 - input.Sizes[at]));
    }

    private void Lods()
    {
        Mesh[] meshes = ArrayOf<Mesh>(), groups = ArrayOf<Mesh>();
        var renderers = ArrayOf<Renderer>();
        ForSome(count, at => meshes[at] = CreateMesh(2));
        TimeFrame();
        Each("create", at => groups[at] = Mesh.CreateLODGroup(device, [new(0.01f, meshes[at]), new(0.001f, mesh)]));
        Each("use", at => renderers[at] = CreateRenderer(groups[at], material, at));
        Each("update-level", at => UpdateVertices(meshes[at], 0, 6));
        One("update-one", at => UpdateVertices(meshes[at], 0, 3));
        Each("release", at =>
        {
            renderers[at].Destroy();
            groups[at].Dispose();
        });
    }

    private void Geometry()
    {
        Mesh large = null!;
        Step("create", count, () => large = CreateMesh(count));
        Step("update-vertices", count, () => UpdateVertices(large, 0, 3 * count));
        Step("update-indices", count, () => UpdateIndices(large, 3 * count));
        Some("update-ranges", count / 10, at => UpdateVertices(large, 3 * at, 3));
        One("update-one", at => UpdateVertices(large, 3 * at, 3));
        Step("release", count, large.Dispose);
    }

    private void Materials()
    {
        var materials = ArrayOf<Material>();
        var renderers = ArrayOf<Renderer>();
        Texture[] maps = Keep(Array.ConvertAll(new int[count / 4], _ => CreateTexture(4, 4)));
        NameId color = "_BaseColor", roughness = "_Roughness", map = "_BaseMap", keyword = "_ALPHATEST_ON";
        Each("create", at => materials[at] = new(shader));
        Each("use", at => renderers[at] = CreateRenderer(mesh, materials[at], at));
        Each("set-float", at => materials[at].SetFloat(roughness, input.Noise[at]));
        Each("set-vector", at => materials[at].SetVector(color, Noise<Vector4>(1, at)[0]));
        Each("set-by-name", at => materials[at].SetFloat("_Metallic", input.Noise[at]));
        Each("get", at => materials[at].GetVector(color));
        One("set-one-float", at => materials[at].SetFloat(roughness, 2));
        Each("set-texture", at => materials[at].SetTexture(map, maps[at / 4]));
        One("change-nothing", _ => { });
        One("set-one-texture", at => materials[at].SetTexture(map, Keep(CreateTexture(4, 4))));
        Step("replace-texture", maps.Length, () =>
        {
            for (int at = 0; at < maps.Length; at++)
            {
                maps[at].Dispose();
                maps[at] = CreateTexture(4, 4);
                for (int user = 4 * at; user < (4 * at) + 4; user++)
                {
                    materials[user].SetTexture(map, maps[at]);
                }
            }
        });
        Each("unset", at => materials[at].Unset(map));
        Step("release-texture", maps.Length, () => Array.ForEach(maps, texture => texture.Dispose()));
        Each("set-keyword", at => materials[at].SetKeyword(keyword, at % 2 == 1));
        Each("set-cull-mode", at => materials[at].SetCullMode(CullMode.None));
        Each("set-queue", at => materials[at].SetRenderQueue(2000 + (input.Sizes[at] % 4)));
        Each("release", at =>
        {
            renderers[at].Destroy();
            materials[at].Dispose();
        });
    }

    private Shader CreateShader()
    {
        var level = new ShaderPass("Level", input.Vertex.Span.ToArray(), input.Fragment.Span.ToArray());
        var counter = ShaderPass.Compute("Count", input.Compute.Span.ToArray());
        return new(device, new("sweep") { Passes = { level, counter } });
    }

    private void Shaders()
    {
        var shaders = ArrayOf<Shader>();
        var materials = ArrayOf<Material>();
        Each("create", at => shaders[at] = CreateShader());
        Each("release", at => shaders[at].Dispose());
        Each("load", at => shaders[at] = Shader.Load(device, input.Bundle.Span));
        ForSome(count, at => materials[at] = new(shaders[at]));
        Each("reload", at => shaders[at].Reload(input.Bundle.Span));
        Each("compile", at => CreateRenderer(mesh, materials[at], at));
    }

    private void Renderers()
    {
        Renderer[] all = ArrayOf<Renderer>(), visible = new Renderer[2 * count];
        var descriptors = ArrayOf<RendererDescriptor>();
        Mesh otherMesh = Keep(CreateMesh(2));
        Material otherMaterial = Keep(new Material(shader));
        Material[] firstMaterial = [material];
        var bounds = new Bounds { Extents = new(2) };
        Matrix4x4 mirrored = Matrix4x4.CreateScale(-0.01f, 0.01f, 0.01f) * Matrix4x4.CreateTranslation(0, 0, 0.5f);
        AsyncGPUReadbackRequest readback = null!;
        ForSome(count, at => descriptors[at] = new(mesh, material, input.Transforms[at]));
        Each("create", at => all[at] = CreateRenderer(mesh, material, at));
        Each("destroy", at => all[at].Destroy());
        Step("create-bulk", count, () => Renderer.Create(device, descriptors, all));
        One("replace-one", at =>
        {
            all[at].Destroy();
            all[at] = CreateRenderer(otherMesh, otherMaterial, at);
        });
        Each("move", at => all[at].SetTransform(input.Transforms[at + 1]));
        Step("move-bulk", count, () => Renderer.SetTransforms(all, Transforms(0, count)));
        Each("set-layer", at => all[at].SetLayer(at % 32));
        Each("set-rendering-layers", at => all[at].SetRenderingLayerMask((uint)at | 1));
        Each("set-priority", at => all[at].SetPriority(input.Sizes[at]));
        Each("set-shadows", at => all[at].SetShadowCastingMode(ShadowCastingMode.Off));
        Each("set-user-value", at => all[at].SetUserValue((uint)at));
        Each("set-bounds", at => all[at].SetLocalBounds(bounds));
        Each("set-material", at => all[at].SetMaterial(otherMaterial));
        Each("set-mesh", at => all[at].SetMesh(otherMesh, firstMaterial));
        Step("request-visible", count, () => readback = Keep(context.RequestVisibleRenderers(Cull())));
        Step("read-visible", count, () => readback.GetVisibleRenderers(visible));
        Each("disable", at => all[at].SetEnabled(false));
        Each("mirror", at => all[at].SetTransform(mirrored));
        Step("destroy-bulk", count, () => Renderer.Destroy(all));
    }

    private void Modes()
    {
        Renderer[] all = CreateRenderers(mesh);
        TimeFrame();
        Step("sort", count, () => sorting = SortingCriteria.CommonTransparent);
        Step("sort-one-more", count, () => CreateRenderer(mesh, material, count));
        sorting = SortingCriteria.Default;
        Step("persistent", count, () => device.SetBatchingMode(BatchingMode.Persistent));
        Each("persistent-set-layer", at => all[at].SetLayer(at % 32));
        Step("none", count, () => device.SetBatchingMode(BatchingMode.None));
        device.SetStaticBatching(0.25f);
        Each("set-static", at =>
        {
            all[at].SetLayer(0);
            all[at].SetStatic(true);
        });
        Step("move-one-static", count, () => all[0].SetTransform(input.Transforms[1]));
        Each("destroy-static", at => all[at].Destroy());
    }

    private void Objects()
    {
        Renderer[] all = CreateRenderers(mesh);
        var blocks = ArrayOf<ObjectBlock>();
        var tints = ArrayOf<Vector4>();
        TimeFrame();
        Each("bind", at => blocks[at] = ObjectBlock.Bind<Painted>(all[at]));
        Each("set", at => blocks[at].SetColor(Painted.Tint, Noise<Vector4>(1, at)[0]));
        Each("get", at => tints[at] = blocks[at].GetColor(Painted.Tint));
        Step("set-bulk", count, () => ObjectBlock.SetColors(blocks, Painted.Tint, Noise<Vector4>(count)));
        Step("get-bulk", count, () => ObjectBlock.GetColors(blocks, Painted.Tint, tints));
        One("set-one", at => blocks[at].SetColor(Painted.Tint, Noise<Vector4>(1, 1)[0]));
        Each("unbind", at => ObjectBlock.Unbind(all[at]));
        Step("bind-bulk", count, () => ObjectBlock.Bind<Painted>(all, blocks));
    }

    private void Instances()
    {
        Mesh[] kinds = Keep<Mesh[]>([mesh, CreateMesh(2)]);
        var instancer = new Instancer(device);
        void Fill(string name, Action submit) => Step(name, count, () =>
        {
            instancer.Begin();
            submit();
            instancer.Flush();
        });
        void SubmitOne(int kind, int at) => instancer.Submit(kinds[kind % 2], material, input.Transforms[at]);
        Fill("submit-bulk", () => instancer.Submit(mesh, material, Transforms(0, count)));
        Fill("submit-bulk-again", () => instancer.Submit(mesh, material, Transforms(1, count)));
        Fill("submit", () => ForSome(count, at => SubmitOne(at, at)));
        Fill("submit-again", () => ForSome(count, at => SubmitOne(input.Sizes[at], at)));
        Step("release", count, instancer.Dispose);
    }

    private void Animation()
    {
        int kinds = count / 20;
        Mesh CreateSkinned() => CreateMesh(1, new(1, [0, 3, Bones - 1], Noise<float>(3)));
        Renderer[] all = CreateRenderers(Keep(CreateSkinned()));
        var skins = ArrayOf<Mesh>();
        var clips = new List<AnimationClip>(kinds);
        TimeFrame();
        Some("create-clip", kinds, at =>
            clips.Add(new(device, Bones, 1, Transforms(at, Bones * (1 + input.Sizes[at])))));
        Each("play", at => all[at].Play(new(clips[at % kinds], 0)));
        Each("fade", at => all[at].Play(new(clips[at / 20], 0, Fade: 0.5f)));
        Each("get-joint", at => all[at].GetJoint(3));
        Each("set-bones", at => all[at].SetBones(Transforms(at, Bones)));
        Step("set-bones-bulk", count, () => Renderer.SetBones(all, Transforms(0, Bones * count)));
        Each("reset-pose", at => all[at].ResetPose());
        ForSome(count, at => skins[at] = CreateSkinned());
        Each("play-own-mesh", at =>
        {
            all[at].SetMesh(skins[at], [material]);
            all[at].Play(new(clips[at % kinds], 0));
        });
        Each("release-own-mesh", at =>
        {
            all[at].Destroy();
            skins[at].Dispose();
        });
        Step("release-clip", kinds, () => clips.ForEach(clip => clip.Dispose()));
    }

    private void Commands()
    {
        ShaderTagId pass = new("Level"), kernel = new("Count");
        NameId level = "_Level", roughness = "_Roughness";
        Texture from = gbuffer[2], to = Keep(CreateTarget(TargetSize, GraphicsFormat.Rgba8));
        var values = new MaterialPropertyBlock();
        var names = ArrayOf<NameId>();
        var held = ArrayOf<CommandBuffer>();
        GraphicsBuffer[] buffers = Keep<GraphicsBuffer[]>([new(device, 16 * count), new(device, 16 * count)]);
        var effect = Keep(new Material(Keep(CreateShader())));
        effect.SetBuffer("_Counter", buffers[0]);
        cmd.DispatchCompute(effect, kernel, 1, 1, 1);
        cmd.SetGlobalFloat(level, 0);
        cmd.SetRenderTarget(to, depth);
        cmd.DrawFullScreen(effect, pass);
        TimeFrame();

        void Draw(int at, MaterialPropertyBlock? own = null) =>
            cmd.DrawMesh(mesh, input.Transforms[at], material, 0, GBuffer, own);
        Each("look-up-name", at => names[at] = $"_Name{at}");
        Each("acquire", at => held[at] = CommandBufferPool.Get(device, "held"));
        Each("execute", at =>
        {
            held[at].SetGlobalFloat(level, 1);
            context.ExecuteCommandBuffer(held[at]);
        });
        Each("release", at => CommandBufferPool.Release(held[at]));
        Each("draw-mesh", at => Draw(at));
        Each("draw-with-values", at =>
        {
            values.SetFloat(roughness, input.Noise[at]);
            Draw(at, values);
        });
        Each("scope-and-draw", at =>
        {
            using var scope = new ProfilingScope(cmd, names[at]);
            Draw(at);
        });
        Each("view-and-draw", at =>
        {
            cmd.SetViewProjectionMatrices(new());
            cmd.SetViewport(new(0, 0, TargetSize / 2, TargetSize));
            Draw(at);
        });
        Each("keyword-and-draw", at =>
        {
            cmd.SetKeyword(names[at % 64], at % 3 == 0);
            Draw(at);
        });
        Each("set-global", at => cmd.SetGlobalVector(names[at], Noise<Vector4>(1, at)[0]));
        cmd.SetRenderTarget(to, depth);
        Each("global-and-draw", at =>
        {
            cmd.SetGlobalFloat(level, input.Noise[at]);
            cmd.DrawFullScreen(effect, pass);
        });
        Each("unset-global", at => cmd.UnsetGlobal(names[at]));
        Each("dispatch", _ => cmd.DispatchCompute(effect, kernel, 1, 1, 1));
        Each("update-buffer", at => cmd.SetBufferData(buffers[0], Noise<byte>(16), 16 * at));
        Each("copy-buffer", at => cmd.CopyBuffer(buffers[0], 16 * at, buffers[1], 16 * at, 16));
        Some("copy-texture", count / 10, _ => cmd.CopyTexture(from, to));
        Some("blit", count / 10, _ => cmd.Blit(from, to));
        Some("temporary", count / 10, at =>
        {
            cmd.SetRenderTarget(cmd.GetTemporaryRT(names[at], input.Sizes[at], 8, GraphicsFormat.Rgba8));
            cmd.ClearRenderTarget(RTClearFlags.Color, default);
        });
        Some("cull-and-draw", count / 100, _ => DrawPass(Cull(), DepthOnly, 0, RTClearFlags.Depth));
    }

    private DeferredRenderPipeline CreatePipeline(DeferredRenderPipelineAsset asset)
    {
        manager = new(device, asset);
        return manager.GetPipeline<DeferredRenderPipeline>();
    }

    private void Pipeline()
    {
        int few = count / 1000;
        var lights = ArrayOf<Light>();
        var asset = new DeferredRenderPipelineAsset { ShadowSize = 64 };
        DeferredRenderPipeline pipeline = null!;
        ForSome(count, at => lights[at] = new()
        {
            Type = at % 2 == 1 ? LightType.Spot : LightType.Point,
            Range = 0.001f * input.Sizes[at],
            Position = input.Transforms[at].Translation,
        });
        Camera[] one = CreateCameras(1), several = CreateCameras(few);
        cameras = one;
        One("create", _ => pipeline = CreatePipeline(asset));
        One("set-environment", _ => pipeline.SetEnvironment(new()));
        Step("cameras", few, () => cameras = several);
        cameras = one;
        Step("set-lights", count, () => pipeline.SetLights(lights));
        Step("set-lights-again", count, () => pipeline.SetLights(lights));
        pipeline.SetLights([]);
        for (int at = 0; at < few; at++)
        {
            asset.BuiltInFeatures.Add(new OcclusionHighlightFeature { Name = $"feature {at}" });
        }
        Step("set-features", few, asset.SetDirty);
    }
}
