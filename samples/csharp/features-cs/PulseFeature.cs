// A renderer feature: a sonar pulse that sweeps out from the player. Its shader is samples/features/pulse.glsl.

namespace Features;

internal sealed class PulseFeature() : RendererFeature("Pulse", CameraTypes.Game)
{
    private Material material = null!;
    private PulsePass pass = null!;

    // How far the front has come, in world units.
    public float Radius { get; set; }

    protected override void Create(GraphicsDevice device)
    {
        using var shader = Shader.Load(device, File.ReadAllBytes($"{AppContext.BaseDirectory}pulse.bundle"));
        material = new(shader, "pulse");
        pass = new(material) { Event = RenderPassEvent.BeforeTransparents };

        // It reads the colour that it draws to, so the pipeline gives it a copy.
        pass.ConfigureInput([CameraTargets.Color, CameraTargets.Depth]);
        pass.ConfigureTarget(CameraTargets.Color);
    }

    protected override void AddRenderPasses(ScriptableRenderer renderer, Camera camera)
    {
        material.SetFloat("_PulseRadius", Radius);
        renderer.EnqueuePass(pass);
    }

    protected override void Dispose(bool disposing)
    {
        material.Dispose();
        base.Dispose(disposing);
    }

    private sealed class PulsePass(Material material) : RenderPass
    {
        private static readonly ShaderTagId Tag = new("Pulse");

        protected override void Execute(ScriptableRenderContext context, RenderingData data)
        {
            CommandBuffer cmd = CommandBufferPool.Get("Pulse");
            cmd.DrawFullScreen(material, Tag);
            context.ExecuteCommandBuffer(cmd);
            CommandBufferPool.Release(cmd);
        }
    }
}
