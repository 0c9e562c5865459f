// Instancing without renderers.

namespace Scoria;

/// <summary>
/// Draws a list of instances that the host gives afresh: <see cref="Begin"/>, any number of submits in any order, and
/// <see cref="Flush"/>. Its instances stay in the scene until the next flush, or until it or its device is disposed.
/// </summary>
public sealed unsafe class Instancer : GraphicsResource
{
    /// <summary>Creates an instancer with no instances.</summary>
    /// <param name="device">The device whose scene they go in.</param>
    /// <param name="layout">That of the instances' values. With null they have none.</param>
    /// <param name="name">Shown in messages.</param>
    /// <param name="layer">0 to 31, for layer masks.</param>
    /// <param name="renderingLayerMask">They are drawn where this shares a bit with the filter's.</param>
    /// <param name="shadowCastingMode">Whether they are shadow casters.</param>
    public Instancer(
        GraphicsDevice device,
        ObjectLayout? layout = null,
        string? name = null,
        int layer = 0,
        uint renderingLayerMask = 1,
        ShadowCastingMode shadowCastingMode = ShadowCastingMode.On) : base(device)
    {
        ScoriaInstancerDesc desc;
        ScoriaInstancer handle;
        Check(scoria_instancer_desc_init(&desc, SizeOf<ScoriaInstancerDesc>()));
        desc.Layout = layout?.Handle ?? default;
        desc.Layer = (uint)layer;
        desc.RenderingLayers = renderingLayerMask;
        desc.Shadows = shadowCastingMode;
        fixed (byte* text = Encode(name))
        {
            desc.Name = text;
            Check(scoria_instancer_create(device.Handle, &desc, &handle));
        }
        Id = handle.Id;
    }

    /// <summary>The handle, for the raw layer.</summary>
    public ScoriaInstancer Handle => new() { Id = Id };

    /// <inheritdoc cref="scoria_instancer_begin"/>
    public void Begin() => Check(scoria_instancer_begin(Handle), this);

    /// <summary>Adds an instance of a mesh of one submesh, with the layout's defaults.</summary>
    public void Submit(Mesh mesh, Material material, Matrix4x4 matrix) => Submit(mesh, material, One(ref matrix));

    /// <summary>The same with its values: a struct of the layout's properties in order, packed at 4 bytes.</summary>
    public void Submit<T>(Mesh mesh, Material material, Matrix4x4 matrix, T values) where T : unmanaged =>
        Submit(mesh, material, One(ref matrix), One(ref values));

    /// <summary>Adds an instance for each matrix, with the layout's defaults.</summary>
    public void Submit(Mesh mesh, Material material, ReadOnlySpan<Matrix4x4> matrices) =>
        Submit(mesh, One(ref material), matrices);

    /// <summary>Adds an instance for each matrix, with the values at its place.</summary>
    public void Submit<T>(Mesh mesh, Material material, ReadOnlySpan<Matrix4x4> matrices, ReadOnlySpan<T> values)
        where T : unmanaged => Submit(mesh, One(ref material), matrices, values);

    /// <summary>Adds an instance for each matrix, with a material for each submesh and the layout's defaults.</summary>
    public void Submit(Mesh mesh, ReadOnlySpan<Material> materials, ReadOnlySpan<Matrix4x4> matrices) =>
        Add(mesh, materials, matrices, null, 0);

    /// <summary>Adds an instance for each matrix, with a material for each submesh and its own values.</summary>
    public void Submit<T>(
        Mesh mesh,
        ReadOnlySpan<Material> materials,
        ReadOnlySpan<Matrix4x4> matrices,
        ReadOnlySpan<T> values) where T : unmanaged
    {
        SameLength(matrices.Length, values.Length, nameof(matrices));
        fixed (T* first = values.Items())
        {
            Add(mesh, materials, matrices, first, SizeOf<T>());
        }
    }

    /// <summary>
    /// Puts what was submitted since <see cref="Begin"/> in the scene, in place of the earlier instances. Each is
    /// culled on its own, and drawn by every <c>DrawRenderers</c> that it matches.
    /// </summary>
    public void Flush()
    {
        Check(scoria_instancer_flush(Handle), this);
        EndOnlyByDispose();
    }

    private protected override Status ReleaseHandle(ulong id) => scoria_instancer_release(new() { Id = id });

    private void Add(
        Mesh mesh,
        ReadOnlySpan<Material> materials,
        ReadOnlySpan<Matrix4x4> matrices,
        void* values,
        nuint valueSize)
    {
        using Scratch<ScoriaMaterial> handles = Material.Handles(materials);
        ScoriaInstances instances;
        Check(scoria_instances_init(&instances, SizeOf<ScoriaInstances>()));
        fixed (ScoriaMaterial* firstMaterial = handles.Span)
        fixed (Matrix4x4* firstMatrix = matrices.Items())
        {
            instances.Mesh = NotNull(mesh, nameof(mesh)).Handle;
            instances.Materials = firstMaterial;
            instances.MaterialCount = (uint)materials.Length;
            instances.Matrices = (float*)firstMatrix;
            instances.Count = (nuint)matrices.Length;
            instances.Values = values;
            instances.ValueSize = valueSize;
            Check(scoria_instancer_submit(Handle, &instances), this, mesh);
        }
        Material.KeepAlive(materials);
    }
}
