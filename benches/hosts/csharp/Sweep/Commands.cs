// Recorded commands.

namespace Bench;

internal sealed unsafe partial class Sweep
{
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

        Each("look-up-name", at => names[at] = $"_Name{at}");
        Each("spell-name", at => names[at].ToString());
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
        cmd.SetRenderTarget(to, depth);
        Each("draw-procedural", _ => cmd.DrawProcedural(Matrix4x4.Identity, effect, pass, MeshTopology.Triangles, 3));
        Each("set-global-int", at => cmd.SetGlobalInteger(names[at], at));
        Each("set-global-matrix", at => cmd.SetGlobalMatrix(names[at], input.Transforms[at]));
        Each("set-global-texture", at => cmd.SetGlobalTexture(names[at], from));
        Each("set-global-buffer", at => cmd.SetGlobalBuffer(names[at], buffers[1]));
        Each("unset-global", at => cmd.UnsetGlobal(names[at]));
        Each("dispatch", _ => cmd.DispatchCompute(effect, kernel, 1, 1, 1));
        Each("dispatch-indirect", at => cmd.DispatchCompute(effect, kernel, buffers[1], 16 * at));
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

    private void Targets()
    {
        ShaderTagId pass = new("Level");
        NameId name = "_Scratch";
        var all = ArrayOf<Texture>();
        var names = ArrayOf<NameId>();
        var effect = Keep(new Material(Keep(CreateShader())));
        RenderTextureDescriptor plain = new(TargetSize, TargetSize), scaled = RenderTextureDescriptor.Scaled(0.5f);
        RenderTextureDescriptor smooth = plain with { MsaaSamples = 4 }, history = plain with { KeepContents = true };
        ForSome(count, at => all[at] = new RenderTexture(device, plain with { MipCount = 4 }));
        ForSome(count, at => names[at] = $"_Kept{at}");
        cmd.SetGlobalFloat("_Level", 1);
        TimeFrame();

        RenderTargetIdentifier GetCleared(NameId called, RenderTextureDescriptor descriptor)
        {
            RenderTargetIdentifier target = cmd.GetTemporaryRT(called, descriptor);
            Clear(target);
            return target;
        }
        Each("clear-part-of-mip", at =>
        {
            cmd.SetRenderTarget(new RenderTargetIdentifier(all[at], 1));
            cmd.EnableScissorRect(new(0, 0, 4, 4));
            cmd.ClearRenderTarget(RTClearFlags.Color, default);
        });
        Each("blit-with", at => cmd.Blit(gbuffer[0], all[at], effect, pass));
        Each("generate-mips", at => cmd.GenerateMips(all[at]));
        Each("resolve", at =>
        {
            RenderTargetIdentifier scratch = GetCleared(name, smooth);
            cmd.ResolveAntiAliasedSurface(scratch, all[at]);
            cmd.ReleaseTemporaryRT(scratch);
        });
        Each("scaled-temporary", at =>
        {
            cmd.SetCameraSize(2 * input.Sizes[at], 16);
            cmd.ReleaseTemporaryRT(GetCleared(name, scaled));
        });
        Each("kept-temporary", at => cmd.ReleaseTemporaryRT(GetCleared(names[at], history)));
        Each("kept-temporary-again", at => cmd.ReleaseTemporaryRT(GetCleared(names[at], history)));
    }
}
