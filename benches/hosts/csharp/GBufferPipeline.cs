// The frame, as an SRP programmer writes it.

namespace Bench;

internal sealed class GBufferPipelineAsset(Texture[] gbuffer, Texture depth) : RenderPipelineAsset
{
    protected override RenderPipeline CreatePipeline() => new GBufferPipeline([.. gbuffer], depth);
}

internal sealed class GBufferPipeline(RenderTargetIdentifier[] gbuffer, RenderTargetIdentifier depth) : RenderPipeline
{
    private static readonly ShaderTagId DepthOnly = new("DepthOnly"), GBuffer = new("GBuffer");

    protected override void Render(ScriptableRenderContext context, Camera[] cameras)
    {
        foreach (Camera camera in cameras)
        {
            if (!camera.TryGetCullingParameters(out ScriptableCullingParameters parameters))
            {
                continue;
            }
            CullingResults visible = context.Cull(ref parameters);
            var filtering = new FilteringSettings(RenderQueueRange.Opaque, camera.CullingMask);
            CommandBuffer cmd = CommandBufferPool.Get("frame");

            cmd.SetRenderTarget(depth: depth);
            cmd.ClearRenderTarget(clearDepth: true, clearColor: false, Vector4.Zero);
            context.ExecuteCommandBuffer(cmd);
            context.DrawRenderers(visible, new DrawingSettings(DepthOnly), filtering);

            cmd.Clear();
            cmd.SetRenderTarget(gbuffer, depth);
            cmd.ClearRenderTarget(clearDepth: false, clearColor: true, Vector4.Zero);
            context.ExecuteCommandBuffer(cmd);
            context.DrawRenderers(visible, new DrawingSettings(GBuffer), filtering);

            CommandBufferPool.Release(cmd);
        }
        context.Submit();
    }
}
