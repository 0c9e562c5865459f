// A pipeline written as for Unity, and its asset.

namespace Scoria.Tests;

internal sealed class StripAsset : RenderPipelineAsset
{
    private bool inverted;

    public bool Inverted { get => inverted; set => SetProperty(ref inverted, value); }

    public List<StripPipeline> Created { get; } = [];

    /// <summary>Runs in each frame, for each camera, before its draw.</summary>
    public Action<CommandBuffer>? BeforeDraw { get; set; }

    protected override RenderPipeline CreatePipeline()
    {
        Holds(Created.All(former => former.Disposed), "a pipeline was created before the last was disposed");
        Created.Add(new(this, Inverted));
        return Created[^1];
    }
}

internal sealed class StripPipeline(StripAsset asset, bool inverted) : RenderPipeline
{
    private static readonly int Depth = Shader.PropertyToID("_CameraDepth");

    public int Disposals { get; private set; }

    protected override void Render(ScriptableRenderContext context, Camera[] cameras)
    {
        foreach (Camera camera in cameras)
        {
            if (!camera.TryGetCullingParameters(out ScriptableCullingParameters parameters))
            {
                continue;
            }
            CullingResults results = context.Cull(ref parameters);

            CommandBuffer cmd = CommandBufferPool.Get(camera.Name);
            cmd.GetTemporaryRT(Depth, camera.PixelWidth, camera.PixelHeight, GraphicsFormat.Depth);
            cmd.SetRenderTarget(camera.TargetTexture, Depth);
            cmd.ClearRenderTarget(true, true, camera.BackgroundColor);
            cmd.SetKeyword("_INVERT", inverted);
            asset.BeforeDraw?.Invoke(cmd);
            context.ExecuteCommandBuffer(cmd);
            cmd.Clear();

            var drawing = new DrawingSettings(new ShaderTagId("Paint"));
            var filtering = new FilteringSettings(RenderQueueRange.Opaque, camera.CullingMask);
            context.DrawRenderers(results, ref drawing, ref filtering);

            cmd.ReleaseTemporaryRT(Depth);
            context.ExecuteCommandBuffer(cmd);
            CommandBufferPool.Release(cmd);
        }
        context.Submit();
    }

    protected override void Dispose(bool disposing)
    {
        Disposals++;
        base.Dispose(disposing);
    }
}
