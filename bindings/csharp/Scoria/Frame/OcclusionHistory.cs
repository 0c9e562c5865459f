// What occlusion culling remembers of one view.

namespace Scoria;

/// <inheritdoc cref="ScoriaOcclusionHistory"/>
public sealed unsafe class OcclusionHistory : GraphicsResource
{
    /// <summary>Creates one that has seen nothing.</summary>
    public OcclusionHistory(GraphicsDevice device) : base(device)
    {
        ScoriaOcclusionHistory handle;
        Check(scoria_occlusion_history_create(device.Handle, &handle));
        Id = handle.Id;
    }

    /// <summary>The handle, for the raw layer.</summary>
    public ScoriaOcclusionHistory Handle => new() { Id = Id };

    private protected override Status ReleaseHandle(ulong id) => scoria_occlusion_history_release(new() { Id = id });
}
