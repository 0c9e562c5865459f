// Renderers to create, and their native form.

namespace Scoria;

/// <summary>A renderer to create.</summary>
public struct RendererDescriptor
{
    // One material needs no array, which matters where there are 100,000 descriptors.
    private readonly Material? material;
    private readonly Material[]? materials;

    /// <summary>A mesh of one submesh, enabled and on layer 0.</summary>
    public RendererDescriptor(Mesh mesh, Material material, Matrix4x4 transform) =>
        (Mesh, this.material, Transform) = (mesh, material, transform);

    /// <summary>A mesh with a material for each submesh, enabled and on layer 0.</summary>
    public RendererDescriptor(Mesh mesh, Material[] materials, Matrix4x4 transform) =>
        (Mesh, this.materials, Transform) = (mesh, materials, transform);

    /// <inheritdoc cref="ScoriaRendererDesc.Mesh"/>
    public Mesh Mesh { get; }

    /// <summary>Object space to world space.</summary>
    public Matrix4x4 Transform { get; set; }

    /// <inheritdoc cref="ScoriaRendererDesc.Layer"/>
    public int Layer { get; set; }

    /// <inheritdoc cref="ScoriaRendererDesc.Enabled"/>
    public bool Enabled { get; set; } = true;

    /// <inheritdoc cref="ScoriaRendererDesc.Bounds"/>
    public Bounds? LocalBounds { get; set; }

    /// <inheritdoc cref="ScoriaRendererDesc.Priority"/>
    public int Priority { get; set; }

    /// <inheritdoc cref="ScoriaRendererDesc.RenderingLayers"/>
    public uint RenderingLayerMask { get; set; } = 1;

    /// <inheritdoc cref="ScoriaRendererDesc.Shadows"/>
    public ShadowCastingMode ShadowCastingMode { get; set; } = ShadowCastingMode.On;

    /// <inheritdoc cref="ScoriaRendererDesc.IsStatic"/>
    public bool IsStatic { get; set; }

    internal readonly int MaterialCount => materials?.Length ?? 1;

    /// <summary>Fills in a native descriptor, and the room that its pointers will name.</summary>
    internal readonly unsafe void ToNative(ScoriaRendererDesc* desc, ScoriaMaterial* handles, Bounds* bounds)
    {
        Check(scoria_renderer_desc_init(desc, SizeOf<ScoriaRendererDesc>()));
        for (int at = 0; at < MaterialCount; at++)
        {
            handles[at] = NotNull(materials?[at] ?? material, nameof(material)).Handle;
        }
        *bounds = LocalBounds.GetValueOrDefault();
        desc->Mesh = NotNull(Mesh, nameof(Mesh)).Handle;
        desc->Materials = handles;
        desc->MaterialCount = (uint)MaterialCount;
        desc->Bounds = LocalBounds.HasValue ? bounds : null;
        desc->Transform = Transform;
        desc->Layer = (uint)Layer;
        desc->Enabled = Enabled;
        desc->Priority = Priority;
        desc->RenderingLayers = RenderingLayerMask;
        desc->Shadows = ShadowCastingMode;
        desc->IsStatic = IsStatic;
    }

    internal readonly void KeepAlive()
    {
        GC.KeepAlive(Mesh);
        GC.KeepAlive(material);
        GC.KeepAlive(materials);
    }
}
