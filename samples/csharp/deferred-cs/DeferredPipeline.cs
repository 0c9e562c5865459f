// A deferred frame, written out by hand. Start at Render.
//
// Commands gather in a CommandBuffer, and Flush queues them behind what the context already has. Every target but the
// camera's is a temporary: it starts from zero, which for depth is the far plane, and shaders find it by its name.
// Barriers, descriptors and Vulkan pipelines are left to Submit. A frame allocates nothing.

namespace Deferred;

internal sealed class DeferredPipeline(DeferredAsset asset) : RenderPipeline
{
    private static readonly ShaderTagId DepthOnly = new("DepthOnly"), GBuffer = new("GBuffer");
    private static readonly ShaderTagId ShadowCaster = new("ShadowCaster");
    private static readonly RenderTargetIdentifier[] GBufferTargets = ["_Albedo", "_Normal", "_Surface", "_Emission"];
    private static readonly RenderTargetIdentifier[] Views = ["_AlbedoView", "_NormalView", "_DepthView"];
    private static readonly string[] Bloom = ["_Hdr", "_Bloom1", "_Bloom2", "_Bloom3", "_Bloom4", "_Bloom5", "_Bloom6"];
    private static readonly Sampler Comparing = new() { Compare = true };

    // The pipeline owns this material, and disposes of it when the asset changes.
    private readonly Material screen = new(asset.ScreenShader, "screen");

    protected override void Render(ScriptableRenderContext context, Camera[] cameras)
    {
        foreach (Camera camera in cameras)
        {
            if (camera.TryGetCullingParameters(out ScriptableCullingParameters view))
            {
                CommandBuffer cmd = CommandBufferPool.Get(camera.Name);
                DrawPicture(context, cmd, camera, view);
                if (camera is InspectingCamera inspecting)
                {
                    Inspect(context, cmd, inspecting);
                }
                CommandBufferPool.Release(cmd);
                context.Submit(); // Only now does anything reach the GPU. The temporaries go back to the pool.
            }
        }
    }

    protected override void Dispose(bool disposing)
    {
        screen.Dispose();
        base.Dispose(disposing);
    }

    private void DrawPicture(
        ScriptableRenderContext context, CommandBuffer cmd, Camera camera, ScriptableCullingParameters view)
    {
        var size = new Size(camera.PixelWidth, camera.PixelHeight);

        // A cull asks the GPU for the renderers in a frustum. Full-screen passes see the view that was last drawn.
        CullingResults visible = context.Cull(ref view);
        DrawShadows(context, cmd, visible, size);

        // The river shows what a camera mirrored in it sees. A mirror turns the winding over.
        ScriptableCullingParameters mirrored = view with
        {
            WorldToCameraMatrix = asset.Mirror * view.WorldToCameraMatrix,
            FrontFace = Winding.Clockwise,
        };
        Size half = size.Halved(1);
        RenderTargetIdentifier reflection = Temporary(cmd, "_Reflection", half, GraphicsFormat.Rgba16f);
        DrawLit(context, cmd, context.Cull(ref mirrored), half, reflection);
        cmd.ReleaseTemporaryRT("_Depth");
        foreach (RenderTargetIdentifier target in GBufferTargets)
        {
            cmd.ReleaseTemporaryRT(target);
        }

        // The main view has four pixels for each one of the picture, and the last blit averages them.
        var large = new Size(size.Width * 2, size.Height * 2);
        DrawLit(context, cmd, visible, large, Temporary(cmd, "_Hdr", large, GraphicsFormat.Rgba16f));
        cmd.DrawFullScreen(screen, ScreenShader.Water);
        DrawBloom(cmd, large);

        cmd.SetRenderTarget(Temporary(cmd, "_ToneMapped", large, GraphicsFormat.Rgba8Srgb));
        cmd.DrawFullScreen(screen, ScreenShader.ToneMap);
        cmd.Blit("_ToneMapped", camera.TargetTexture);
        Flush(context, cmd);
    }

    // A shadow map is the depth of the casters that the sun sees. Globals tell the lighting pass how to read it.
    private void DrawShadows(ScriptableRenderContext context, CommandBuffer cmd, CullingResults camera, Size picture)
    {
        using var scope = new ProfilingScope(cmd, "Shadows"); // Captures, profiles and error messages show the name.
        CullingResults sunlit = context.CullShadowCasters(new(asset.Sun.View, asset.Sun.Projection), camera);
        int side = Math.Clamp(picture.Width * 3, 512, 4096);
        cmd.SetRenderTarget(depth: Temporary(cmd, "_ShadowDepth", new(side, side / 2), GraphicsFormat.Depth));
        Flush(context, cmd);
        context.DrawRenderers(sunlit, new(ShadowCaster), new FilteringSettings { ShadowCasters = true });

        cmd.SetGlobalTexture("_ShadowMap", "_ShadowDepth", Comparing);
        cmd.SetGlobalMatrix("_WorldToShadow", asset.Sun.WorldToShadow);
        cmd.SetGlobalVector("_ToSun", asset.Sun.ToSun);
    }

    // The heart of it: Pre-Z, GBuffer and lighting. It leaves the GBuffer filled, and `lit` as the target.
    private void DrawLit(
        ScriptableRenderContext context,
        CommandBuffer cmd,
        CullingResults visible,
        Size size,
        RenderTargetIdentifier lit)
    {
        // Pre-Z finds the nearest surface of each pixel, reading only positions and shading nothing.
        cmd.SetRenderTarget(depth: Temporary(cmd, "_Depth", size, GraphicsFormat.Depth));
        DrawOpaque(context, cmd, visible, DepthOnly);

        // The GBuffer pass tests for equal depth, so each pixel is shaded once. scoria_gbuffer.glsl has the layout.
        Temporary(cmd, "_Albedo", size, GraphicsFormat.Rgba8Srgb);
        Temporary(cmd, "_Normal", size, GraphicsFormat.Rgb10a2);
        Temporary(cmd, "_Surface", size, GraphicsFormat.Rgba8);
        Temporary(cmd, "_Emission", size, GraphicsFormat.R11g11b10f);
        cmd.SetRenderTarget(GBufferTargets, "_Depth");
        DrawOpaque(context, cmd, visible, GBuffer);

        // Lighting is one triangle, whose cost follows the pixels and not the objects.
        cmd.SetRenderTarget(lit);
        cmd.DrawFullScreen(screen, ScreenShader.Lighting);
    }

    // Blits filter, so shrinking a picture and growing it again blurs it: a little in _Bloom2, and widely in _Bloom4.
    private static void DrawBloom(CommandBuffer cmd, Size size)
    {
        for (int level = 1; level < Bloom.Length; level++)
        {
            cmd.Blit(Bloom[level - 1], Temporary(cmd, Bloom[level], size.Halved(level), GraphicsFormat.Rgba16f));
        }
        cmd.Blit("_Bloom6", "_Bloom5");
        cmd.Blit("_Bloom5", "_Bloom4");
        cmd.Blit("_Bloom3", "_Bloom2");
    }

    // Decodes the GBuffer for the eye. A readback takes a target as it is at its point of the submit.
    private void Inspect(ScriptableRenderContext context, CommandBuffer cmd, InspectingCamera camera)
    {
        var size = new Size(camera.PixelWidth, camera.PixelHeight);
        Temporary(cmd, "_AlbedoView", size, GraphicsFormat.Rgba8Srgb);
        Temporary(cmd, "_NormalView", size, GraphicsFormat.Rgba8);
        Temporary(cmd, "_DepthView", size, GraphicsFormat.Rgba8);
        cmd.SetRenderTarget(Views);
        cmd.DrawFullScreen(screen, ScreenShader.Inspect);
        Flush(context, cmd);

        camera.Pictures["lit"] = context.RequestReadback(camera.TargetTexture);
        camera.Pictures["albedo"] = context.RequestReadback("_AlbedoView");
        camera.Pictures["normal"] = context.RequestReadback("_NormalView");
        camera.Pictures["depth"] = context.RequestReadback("_DepthView");
    }

    // Draws each visible object with the pass of its shader that has this tag.
    private static void DrawOpaque(
        ScriptableRenderContext context, CommandBuffer cmd, CullingResults visible, ShaderTagId pass)
    {
        Flush(context, cmd);
        context.DrawRenderers(visible, new DrawingSettings(pass), new FilteringSettings(RenderQueueRange.Opaque));
    }

    private static RenderTargetIdentifier Temporary(CommandBuffer cmd, string name, Size size, GraphicsFormat format) =>
        cmd.GetTemporaryRT(name, size.Width, size.Height, format);

    private static void Flush(ScriptableRenderContext context, CommandBuffer cmd)
    {
        context.ExecuteCommandBuffer(cmd);
        cmd.Clear();
    }
}
