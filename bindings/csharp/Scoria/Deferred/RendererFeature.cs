// The class that a host's feature derives from, and what it adds its passes to.

namespace Scoria;

/// <summary>
/// Adds passes to the deferred pipeline, from <see cref="DeferredAssetBase.RendererFeatures"/>. An exception from it or
/// its passes drops the frame, and comes out of <see cref="RenderPipelineManager.Render"/>.
/// </summary>
public abstract unsafe class RendererFeature : IDisposable
{
    /// <summary>Creates a feature that is switched on.</summary>
    /// <param name="name">For messages, and unique in the pipeline. The default is the name of the class.</param>
    /// <param name="cameraTypes">The cameras that it is asked about.</param>
    protected RendererFeature(string? name = null, CameraTypes cameraTypes = CameraTypes.All) =>
        (Name, CameraTypes) = (name ?? GetType().Name, cameraTypes);

    /// <summary>Its name in the pipeline.</summary>
    public string Name { get; }

    /// <summary>The cameras that it is asked about.</summary>
    public CameraTypes CameraTypes { get; }

    /// <summary>One that is off is not asked for passes, and stays created. Switch it at any time.</summary>
    public bool Enabled { get; set; } = true;

    /// <summary>The pipeline that it was created for, until it is disposed.</summary>
    internal DeferredRenderPipeline? Owner { get; private set; }

    /// <summary>Calls <see cref="Dispose(bool)"/>, if it is created. Its pipeline does this, so you need not.</summary>
    public void Dispose()
    {
        if (Owner is not null)
        {
            Owner = null;
            Dispose(true);
        }
        GC.SuppressFinalize(this);
    }

    internal void CreateFor(DeferredRenderPipeline pipeline)
    {
        if (Owner is not null)
        {
            throw new InvalidOperationException($"feature \"{Name}\" is in another pipeline; give each its own");
        }
        Create(pipeline.Device);
        Owner = pipeline;
    }

    internal ScoriaRendererFeature ToNative(void* user)
    {
        ScoriaRendererFeature native;
        Check(scoria_renderer_feature_init(&native, SizeOf<ScoriaRendererFeature>()));
        (native.Name, native.CameraTypes) = ((uint)Shader.PropertyToID(Name), (uint)CameraTypes);
        return native with { User = user, AddPasses = Callbacks.AddPasses, Execute = Callbacks.Execute };
    }

    /// <summary>Enqueues this frame's passes for one camera, or none.</summary>
    protected internal abstract void AddRenderPasses(ScriptableRenderer renderer, Camera camera);

    /// <summary>Creates materials and passes. It is called once, when the feature joins a pipeline.</summary>
    protected virtual void Create(GraphicsDevice device)
    {
    }

    /// <summary>Disposes of those. It is called once, when the feature leaves the pipeline or that ends.</summary>
    protected virtual void Dispose(bool disposing)
    {
    }
}

/// <summary>Takes the passes and temporary targets of one camera.</summary>
public readonly unsafe ref struct ScriptableRenderer
{
    private readonly HostFeatures features;

    internal ScriptableRenderer(HostFeatures features) => this.features = features;

    /// <summary>Adds a pass, as it is configured now. The order matters only where event and offset tie.</summary>
    public void EnqueuePass(RenderPass pass) => features.Enqueue(NotNull(pass, nameof(pass)));

    /// <summary>
    /// Declares a target for this camera's passes, of any feature. It lasts from the first that names it to the last.
    /// </summary>
    public void CreateTemporaryRT(NameId name, RenderTextureDescriptor descriptor)
    {
        ScoriaTexture handle;
        Check(scoria_deferred_create_temporary(features.Pipeline.Handle, name.Value, &descriptor.Desc, &handle));
    }
}

/// <summary>A choice among the values of <see cref="CameraType"/>.</summary>
[Flags]
public enum CameraTypes
{
    /// <summary>No camera.</summary>
    None = 0,

    /// <inheritdoc cref="CameraType.Game"/>
    Game = 1 << (int)CameraType.Game,

    /// <inheritdoc cref="CameraType.Editor"/>
    Editor = 1 << (int)CameraType.Editor,

    /// <inheritdoc cref="CameraType.Preview"/>
    Preview = 1 << (int)CameraType.Preview,

    /// <inheritdoc cref="CameraType.Reflection"/>
    Reflection = 1 << (int)CameraType.Reflection,

    /// <summary>Every camera.</summary>
    All = -1,
}
