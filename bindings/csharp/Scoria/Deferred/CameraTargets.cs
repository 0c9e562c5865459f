// The deferred pipeline's own targets.

namespace Scoria;

/// <summary>The ids of each camera's targets. They serve to configure a pass, and as textures in commands.</summary>
public static class CameraTargets
{
    /// <inheritdoc cref="ScoriaPassContext.Color"/>
    public static int Color { get; } = Shader.PropertyToID("_CameraColor");

    /// <inheritdoc cref="ScoriaPassContext.Depth"/>
    public static int Depth { get; } = Shader.PropertyToID("_CameraDepth");

    /// <inheritdoc cref="ScoriaPassContext.Gbuffer0"/>
    public static int GBuffer0 { get; } = Shader.PropertyToID("_GBuffer0");

    /// <inheritdoc cref="ScoriaPassContext.Gbuffer1"/>
    public static int GBuffer1 { get; } = Shader.PropertyToID("_GBuffer1");

    /// <inheritdoc cref="ScoriaPassContext.Gbuffer2"/>
    public static int GBuffer2 { get; } = Shader.PropertyToID("_GBuffer2");

    /// <inheritdoc cref="ScoriaPassContext.Gbuffer3"/>
    public static int GBuffer3 { get; } = Shader.PropertyToID("_GBuffer3");

    /// <summary><c>_ShadowMap</c>: the atlas of the sun's cascades.</summary>
    public static int ShadowMap { get; } = Shader.PropertyToID("_ShadowMap");
}
