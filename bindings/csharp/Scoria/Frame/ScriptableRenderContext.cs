// The frame, as a pipeline scripts it.

namespace Scoria;

/// <summary>Queues a frame's work, in order. Nothing reaches the GPU until <see cref="Submit"/>.</summary>
/// <param name="device">The device to queue work on.</param>
public readonly unsafe struct ScriptableRenderContext(GraphicsDevice device)
{
    /// <summary>The device whose frame this is.</summary>
    public GraphicsDevice Device => device ?? throw new InvalidOperationException("the context has no device");

    /// <summary>
    /// Asks for the renderers that a view sees, and makes it the view of later draws of commands. The work is done
    /// during the submit.
    /// </summary>
    public CullingResults Cull(ScriptableCullingParameters parameters)
    {
        ScoriaCullingResults results;
        Check(scoria_cull(Device.Handle, &parameters.View, &results), device);
        return new(results);
    }

    /// <inheritdoc cref="Cull(ScriptableCullingParameters)"/>
    public CullingResults Cull(ref ScriptableCullingParameters parameters) => Cull(parameters);

    /// <inheritdoc cref="scoria_cull_with_history"/>
    public CullingResults Cull(ScriptableCullingParameters parameters, OcclusionHistory history)
    {
        ScoriaCullingResults results;
        ScoriaOcclusionHistory seen = NotNull(history, nameof(history)).Handle;
        Check(scoria_cull_with_history(Device.Handle, &parameters.View, seen, &results), device, history);
        return new(results);
    }

    /// <summary>Culls for a light's view, with the levels of detail and the layers of a camera's results.</summary>
    public CullingResults CullShadowCasters(ScriptableCullingParameters light, CullingResults camera)
    {
        ScoriaCullingResults results;
        Check(scoria_cull_shadows(Device.Handle, &light.View, camera.Handle, &results), device);
        return new(results);
    }

    /// <inheritdoc cref="scoria_set_culling_mask"/>
    public void SetCullingMask(CullingResults results, int layerMask) =>
        Check(scoria_set_culling_mask(Device.Handle, results.Handle, (uint)layerMask), device);

    /// <inheritdoc cref="scoria_resolve_occlusion"/>
    public void ResolveOcclusion(CullingResults results) =>
        Check(scoria_resolve_occlusion(Device.Handle, results.Handle), device);

    /// <inheritdoc cref="scoria_execute"/>
    public void ExecuteCommandBuffer(CommandBuffer buffer) =>
        Check(scoria_execute(Device.Handle, NotNull(buffer, nameof(buffer)).Handle), device, buffer);

    /// <summary>Draws the visible renderers that pass the filter to the current targets.</summary>
    public void DrawRenderers(
        CullingResults results,
        DrawingSettings drawing,
        FilteringSettings filtering,
        RenderStateBlock stateBlock = default)
    {
        ScoriaDrawingSettings how = drawing.ToNative(drawing.Tags);
        ScoriaFilteringSettings which = filtering.ToNative();
        ScoriaRenderStateBlock state = stateBlock.ToNative();
        how.StateBlock = stateBlock.Mask == RenderStateMask.Nothing ? null : &state;
        Check(scoria_draw_renderers(Device.Handle, results.Handle, &how, &which), device, drawing.OverrideMaterial);
    }

    /// <inheritdoc cref="DrawRenderers(CullingResults, DrawingSettings, FilteringSettings, RenderStateBlock)"/>
    public void DrawRenderers(CullingResults results, ref DrawingSettings drawing, ref FilteringSettings filtering) =>
        DrawRenderers(results, drawing, filtering);

    /// <inheritdoc cref="DrawRenderers(CullingResults, DrawingSettings, FilteringSettings, RenderStateBlock)"/>
    public void DrawRenderers(
        CullingResults results,
        ref DrawingSettings drawing,
        ref FilteringSettings filtering,
        ref RenderStateBlock stateBlock) => DrawRenderers(results, drawing, filtering, stateBlock);

    /// <inheritdoc cref="scoria_wait_semaphore"/>
    public void WaitSemaphore(ulong semaphore, ulong value = 0) =>
        Check(scoria_wait_semaphore(Device.Handle, semaphore, value), device);

    /// <inheritdoc cref="scoria_signal_semaphore"/>
    public void SignalSemaphore(ulong semaphore, ulong value = 0) =>
        Check(scoria_signal_semaphore(Device.Handle, semaphore, value), device);

    /// <inheritdoc cref="scoria_submit"/>
    public void Submit() => Check(scoria_submit(Device.Handle), device);

    /// <inheritdoc cref="scoria_discard"/>
    public void Discard() => Check(scoria_discard(Device.Handle), device);

    /// <summary>Compiles every pipeline that some commands could need, and runs none of them.</summary>
    /// <param name="buffer">
    /// Commands for what is not in the scene yet. With null it takes the work queued since the last submit, so script a
    /// frame as usual and call this in place of <see cref="Submit"/>.
    /// </param>
    /// <returns>How many it compiled.</returns>
    public int WarmUp(CommandBuffer? buffer = null)
    {
        uint compiled;
        Check(scoria_warm_up(Device.Handle, buffer?.Handle ?? default, &compiled), device, buffer);
        return (int)compiled;
    }

    /// <summary>Asks for one mip of one layer or face, as it is at this point of the next submit.</summary>
    public AsyncGPUReadbackRequest RequestReadback(RenderTargetIdentifier texture, int mip = 0, int layer = 0)
    {
        ScoriaReadback handle;
        ScoriaTexture source = texture.Resolve(Device);
        Check(scoria_request_texture_readback(Device.Handle, source, (uint)mip, (uint)layer, &handle), texture.Texture);
        return new(device, handle);
    }

    /// <summary>Asks for a buffer's bytes, as they are in the next submit.</summary>
    public AsyncGPUReadbackRequest RequestReadback(GraphicsBuffer buffer)
    {
        ScoriaReadback handle;
        Check(scoria_request_buffer_readback(Device.Handle, NotNull(buffer, nameof(buffer)).Handle, &handle), buffer);
        return new(device, handle);
    }

    /// <summary>
    /// Asks which renderers a cull saw, of those that pass the filter; its queues do not apply. Read them with
    /// <see cref="AsyncGPUReadbackRequest.GetVisibleRenderers()"/>.
    /// </summary>
    public AsyncGPUReadbackRequest RequestVisibleRenderers(CullingResults results, FilteringSettings? filtering = null)
    {
        ScoriaReadback handle;
        ScoriaFilteringSettings which = (filtering ?? new()).ToNative();
        Check(scoria_request_visible_renderers(Device.Handle, results.Handle, &which, &handle));
        return new(device, handle);
    }

    /// <summary>Asks how many fragments the next draw shades, as one <see cref="ulong"/>.</summary>
    public AsyncGPUReadbackRequest RequestFragmentCount()
    {
        ScoriaReadback handle;
        Check(scoria_request_fragment_count(Device.Handle, &handle));
        return new(device, handle);
    }
}
