// The frame, as an SRP programmer writes it.

namespace Bench;

internal sealed class GBufferPipelineAsset(Texture[] gbuffer, Texture depth) : RenderPipelineAsset
{
    // Where the host draws its objects one by one: its draws for each of the two passes.
    public CommandBuffer[]? Draws { get; set; }

    protected override RenderPipeline CreatePipeline() => new GBufferPipeline([.. gbuffer], depth, Draws);
}

internal sealed class GBufferPipeline(
    RenderTargetIdentifier[] gbuffer, RenderTargetIdentifier depth, CommandBuffer[]? draws)
    : RenderPipeline
{
    public static readonly ShaderTagId DepthOnly = new("DepthOnly"), GBuffer = new("GBuffer");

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
            Draw(DepthOnly, draws?[0]);

            cmd.Clear();
            cmd.SetRenderTarget(gbuffer, depth);
            cmd.ClearRenderTarget(clearDepth: false, clearColor: true, Vector4.Zero);
            context.ExecuteCommandBuffer(cmd);
            Draw(GBuffer, draws?[1]);

            CommandBufferPool.Release(cmd);

            void Draw(ShaderTagId pass, CommandBuffer? oneByOne)
            {
                if (oneByOne is null)
                {
                    context.DrawRenderers(visible, new DrawingSettings(pass), filtering);
                    return;
                }
                context.ExecuteCommandBuffer(oneByOne);
            }
        }
        context.Submit();
    }
}
