// A frame that makes every per-frame call, and allocates no managed memory.

namespace Scoria.Tests;

internal static class AllocationTests
{
    public static void ASteadyFrameAllocatesNothing(Stage s)
    {
        Renderer[] renderers = [s.Put(s.Red, 0), s.Put(s.Green, 1)];
        Matrix4x4[] transforms = [Stage.InCell(6), Stage.InCell(7)];
        RendererDescriptor[] passers = [new(s.Quad, s.Blue, Stage.InCell(3))];
        VertexAttributeDescriptor[] layout = [new(VertexAttribute.Position, VertexAttributeFormat.Float3, 0)];
        Camera[] cameras = [s.Camera];
        var (spawned, sampler, buffer) = (new Renderer[1], new Sampler(), new GraphicsBuffer(s.Device, 128));
        var colors = new RenderTargetIdentifier[2];
        var seen = new Renderer[2];
        AsyncGPUReadbackRequest visible = s.Context.RequestVisibleRenderers(s.Begin());
        s.Context.Submit();
        Action<CommandBuffer> everyCommand = EveryCommand(s);
        var asset = new StripAsset
        {
            BeforeDraw = cmd =>
            {
                everyCommand(cmd);
                (colors[0], colors[1]) = (cmd.GetTemporaryRT("_A", 4, 4), cmd.GetTemporaryRT("_B", 4, 4));
                cmd.SetRenderTarget(colors);
                cmd.ClearRenderTarget(RTClearFlags.Color, Vector4.One);
                cmd.Blit("_A", "_B");
                cmd.SetGlobalTexture("_Map", "_B", sampler);
                cmd.SetGlobalBuffer("_Palette", buffer);
                cmd.SetGlobalMatrix("_GlobalMatrix", transforms[0]);
                cmd.SetGlobalVector("_GlobalPair", Vector2.One);
                cmd.SetRenderTarget(s.Target, "_CameraDepth");
            },
        };
        using var manager = new RenderPipelineManager(s.Device, asset);
        long BytesOfFrames(int frames)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int frame = 0; frame < frames; frame++)
            {
                Renderer.SetTransforms(renderers, transforms);
                Renderer.Create(s.Device, passers, spawned);
                renderers[0].SetTransform(transforms[0]);
                renderers[1].SetEnabled(true);
                renderers[1].SetPriority(frame);
                renderers[1].SetRenderingLayerMask(1);
                renderers[1].SetShadowCastingMode(ShadowCastingMode.Off);
                renderers[1].SetStatic(false);
                Holds(visible.GetVisibleRenderers(seen) == 2);
                s.Red.SetFloat("_Slide", s.Red.GetFloat("_Slide"));
                s.Quad.SetVertexBufferData<Vector3>(Stage.Corners, layout);
                buffer.SetData(transforms);
                manager.Render(frame, cameras);
                spawned[0].Destroy();
                Holds(s.Device.Statistics.DrawCalls > 0);
            }
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }

        Holds(BytesOfFrames(2) > 0, "the runtime did not count the first frame's allocations");
        Same(BytesOfFrames(20), 0);
        Same(s.Picture(), "...B..RG");
    }

    public static void ObjectValuesInstancesAndPosesAllocateNothing(Stage s)
    {
        Material material = Tinted.Material(s);
        Renderer[] renderers = [SkinningTests.Put(s, material), SkinningTests.Put(s, material)];
        Matrix4x4[] bones = SkinningTests.Slides(0, 1), matrices = [Stage.InCell(2), Stage.InCell(3)];
        Vector4[] colors = [Tinted.Red, Tinted.Green];
        var (blocks, values) = (new ObjectBlock[2], new Tinted.Values[] { new(Stage.Cyan, 0), new(Tinted.Blue, 0) });
        var (clip, tint) = (new AnimationClip(s.Device, 2, 1, bones), Shader.PropertyToID("_Tint"));
        using var instancer = new Instancer(s.Device, Tinted.Instance);
        long BytesOfFrame()
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            ObjectBlock.Unbind(renderers[0]);
            renderers[0].SetUserValue(renderers[1].GetUserValue());
            ObjectBlock.Bind<Tinted>(renderers, blocks);
            ObjectBlock.Bind<Tinted>(renderers[0]).SetColor("_Tint", blocks[1].GetColor("_Tint"));
            blocks[0].SetColor(tint, blocks[1].GetColor(tint));
            blocks[0].SetColor(Tinted.Tint, blocks[1].GetColor(Tinted.Tint));
            ObjectBlock.SetColors(blocks, Tinted.Tint, colors);
            ObjectBlock.GetColors(blocks, Tinted.Tint, colors);
            renderers[0].SetBones(bones);
            renderers[0].ResetPose();
            renderers[1].Play(new(clip, 0));
            instancer.Begin();
            instancer.Submit<Tinted.Values>(s.Quad, material, matrices, values);
            instancer.Submit(s.Quad, material, renderers[1].GetJoint(1) * Stage.InCell(3), values[0]);
            instancer.Flush();
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }

        BytesOfFrame();
        Same(BytesOfFrame() + BytesOfFrame(), 0);
        Same(s.Draw(), "RGCBC...");
    }

    /// <summary>Draws, dispatches and copies, none of which touches the camera's target.</summary>
    private static Action<CommandBuffer> EveryCommand(Stage s)
    {
        Material dots = s.Painting("dots.vert"), negative = s.Screen("negative.frag"), stamp = s.Stamp();
        uint[] counts = [1, 1, 1, 0, 0];
        GraphicsBuffer arguments = s.Words(counts), copy = s.Words(counts);
        var block = new MaterialPropertyBlock();
        return cmd =>
        {
            using var scope = new ProfilingScope(cmd, "Everything");
            var (paint, matrix) = (Stage.PaintPass, Stage.InCell(0));
            var plain = new RenderTextureDescriptor(4, 4, GraphicsFormat.Rgba8);
            cmd.SetCameraSize(4, 4);
            cmd.GetTemporaryRT("_Scaled", RenderTextureDescriptor.Scaled(1, GraphicsFormat.Rgba8));
            cmd.GetTemporaryRT("_Image", plain with { EnableRandomWrite = true });
            cmd.GetTemporaryRT("_Mips", plain with { MipCount = 2 });
            cmd.GetTemporaryRT("_Smooth", plain with { MsaaSamples = 4 });
            cmd.GetTemporaryRT("_SmoothDepth", plain with { MsaaSamples = 4, GraphicsFormat = GraphicsFormat.Depth });

            cmd.SetBufferData(copy, counts);
            cmd.CopyBuffer(copy, arguments);
            cmd.DispatchCompute(stamp, Stage.StampPass, 1, 1, 1);
            cmd.DispatchCompute(stamp, Stage.StampPass, arguments);
            cmd.CopyTexture("_Image", "_Mips", new Rect(0, 0, 2, 2));
            cmd.GenerateMips("_Mips");
            cmd.Blit("_Mips", "_Scaled", negative, Stage.ScreenPass);
            cmd.SetRenderTarget(new RenderTargetIdentifier("_Mips", 1));

            cmd.SetRenderTarget("_Smooth", "_SmoothDepth");
            cmd.SetViewport(new(0, 0, 2, 2));
            cmd.EnableScissorRect(new(0, 0, 1, 1));
            cmd.SetViewProjectionMatrices(matrix, Stage.Projection);
            block.Clear();
            block.SetColor("_Color", Stage.Cyan);
            cmd.DrawMesh(s.Quad, matrix, s.Red, 0, paint, block);
            cmd.DrawMeshInstancedProcedural(s.Quad, 0, s.Red, paint, 2, block, matrix);
            cmd.DrawMeshInstancedIndirect(s.Quad, 0, s.Red, paint, arguments);
            cmd.DrawProcedural(matrix, dots, paint, MeshTopology.Points, 1);
            cmd.DrawProceduralIndirect(matrix, dots, paint, MeshTopology.Points, arguments);
            cmd.RestoreViewProjectionMatrices();
            cmd.DisableScissorRect();
            s.Context.ExecuteCommandBuffer(cmd);
            cmd.Clear();

            s.Camera.TryGetCullingParameters(out ScriptableCullingParameters view);
            var drawing = new DrawingSettings(paint, SortingCriteria.CommonTransparent)
            {
                OverrideMaterial = s.Blue,
                OverrideMaterialPass = paint,
            };
            var state = new RenderStateBlock(RenderStateMask.Raster) { RasterState = new(CullMode.None) };
            s.Context.DrawRenderers(s.Context.Cull(view), drawing, new() { ShadowCasters = true }, state);
            cmd.ResolveAntiAliasedSurface("_Smooth", "_Image");
        };
    }
}
