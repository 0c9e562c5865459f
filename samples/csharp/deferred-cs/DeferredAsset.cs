// What the host gives the pipeline: its settings, and a kind of camera.

namespace Deferred;

internal sealed class DeferredAsset(Shader screenShader, Sun sun, Matrix4x4 mirror) : RenderPipelineAsset
{
    // The pipeline builds on this, so another shader means another pipeline.
    public Shader ScreenShader { get => screenShader; set => SetProperty(ref screenShader, value); }

    // These two are read afresh in each frame.
    public Sun Sun { get; set; } = sun;

    // Reflects the world in the water.
    public Matrix4x4 Mirror { get; set; } = mirror;

    protected override RenderPipeline CreatePipeline() => new DeferredPipeline(this);
}

// A camera that also wants its picture and views of its GBuffer read back, as RGBA8, by name.
internal sealed class InspectingCamera : Camera
{
    public Dictionary<string, AsyncGPUReadbackRequest> Pictures { get; } = [];
}
