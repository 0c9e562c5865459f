// The library's ready pipeline, as a RenderPipeline. Every decision about a frame is the library's.

namespace Scoria;

/// <summary>
/// Shadows, Pre-Z, a GBuffer, lighting, the sky, transparent objects and post-processing, for each camera. Get it from
/// <see cref="RenderPipelineManager.GetPipeline{T}"/>. It takes on a changed asset in place, or another deferred one,
/// and keeps its lights, environment, sky and materials.
/// </summary>
public sealed unsafe class DeferredRenderPipeline : RenderPipeline
{
    private readonly NativePipeline native;
    private readonly HostFeatures features;
    private readonly List<NameId> overrideNames = [];

    internal DeferredRenderPipeline(GraphicsDevice device, DeferredAssetBase asset)
    {
        (native, features) = (new(device), new(this));
        try
        {
            Apply(asset);
        }
        catch
        {
            Dispose();
            throw;
        }
    }

    /// <summary>The device that it renders on.</summary>
    public GraphicsDevice Device => native.Device;

    /// <summary>The handle, for the raw layer.</summary>
    public ScoriaDeferredPipeline Handle => new() { Id = native.Id };

    /// <inheritdoc cref="scoria_deferred_set_lights"/>
    public void SetLights(ReadOnlySpan<Light> lights)
    {
        fixed (Light* first = lights.Items())
        {
            Check(scoria_deferred_set_lights(Handle, (ScoriaLight*)first, (nuint)lights.Length, SizeOf<Light>()), this);
        }
    }

    /// <inheritdoc cref="scoria_deferred_set_environment"/>
    public void SetEnvironment(EnvironmentLighting environment) =>
        Check(scoria_deferred_set_environment(Handle, &environment.Desc), this);

    /// <inheritdoc cref="scoria_deferred_set_sky"/>
    public void SetSky(Texture? cube) => Check(scoria_deferred_set_sky(Handle, cube?.Handle ?? default), this, cube);

    /// <summary>Gives the material that a file knows by this name, or with null lets go of it.</summary>
    public void SetMaterial(NameId name, Material? material) =>
        Check(scoria_deferred_set_material(Handle, name.Value, material?.Handle ?? default), this, material);

    /// <summary>Switches a feature by its name, such as one of a file's, until the asset next changes.</summary>
    public void SetFeatureEnabled(NameId name, bool enabled) =>
        Check(scoria_deferred_set_feature_enabled(Handle, name.Value, enabled), this);

    /// <summary>Compiles what rendering these cameras could need, and runs nothing.</summary>
    /// <returns>How many Vulkan pipelines it compiled.</returns>
    public int WarmUp(Camera[] cameras)
    {
        using var scope = new DeviceScope(Device);
        return Record(NotNull(cameras, nameof(cameras)), warmUp: true);
    }

    /// <summary>Gives a material a name for the asset that is being applied.</summary>
    internal NameId NameOverride(Material material)
    {
        overrideNames.Add($"override material {overrideNames.Count}");
        SetMaterial(overrideNames[^1], material);
        return overrideNames[^1];
    }

    /// <inheritdoc/>
    protected internal override bool TryUpdate(RenderPipelineAsset asset)
    {
        if (asset is DeferredAssetBase deferred)
        {
            Apply(deferred);
        }
        return asset is DeferredAssetBase;
    }

    /// <inheritdoc/>
    protected override void Render(ScriptableRenderContext context, Camera[] cameras) => Record(cameras, warmUp: false);

    /// <inheritdoc/>
    protected override void Dispose(bool disposing)
    {
        native.Dispose();
        base.Dispose(disposing);
        features.DisposeAllBut([]);
    }

    private void Apply(DeferredAssetBase asset)
    {
        features.Unregister();
        overrideNames.ForEach(name => SetMaterial(name, null));
        overrideNames.Clear();
        asset.ApplySettings(this);
        features.Register([.. asset.RendererFeatures]);
    }

    private int Record(Camera[] cameras, bool warmUp)
    {
        using var descs = new Scratch<ScoriaCamera>(cameras.Length);
        using var views = new Scratch<ScoriaView>(cameras.Length);
        using HostFeatures.Frame frame = features.BeginFrame();
        fixed (ScoriaCamera* first = descs.Span)
        fixed (ScoriaView* firstView = views.Span)
        {
            nuint count = 0;
            foreach (Camera camera in cameras)
            {
                if (NotNull(camera, nameof(camera)).TargetTexture is not null)
                {
                    first[count] = camera.ToNative(firstView + count);
                    frame.Cameras.Add(camera);
                    count++;
                }
            }
            uint compiled = 0;
            frame.End(warmUp
                ? scoria_deferred_warm_up(Handle, first, count, 0, &compiled)
                : scoria_deferred_render(Handle, first, count, 0));
            return (int)compiled;
        }
    }

    private sealed class NativePipeline : GraphicsResource
    {
        public NativePipeline(GraphicsDevice device) : base(device)
        {
            ScoriaDeferredPipeline handle;
            Check(scoria_deferred_create(device.Handle, null, &handle));
            Id = handle.Id;
        }

        public override string ToString() => nameof(DeferredRenderPipeline);

        private protected override Status ReleaseHandle(ulong id) => scoria_deferred_release(new() { Id = id });
    }
}
