// One renderer at a time. Renderer.Bulk.cs has the same calls for many.

namespace Scoria;

/// <summary>
/// One mesh in the scene, with its materials and its transform. This is only a handle of eight bytes, so a span of
/// them goes to the library as it is. The renderer stays until <see cref="Destroy()"/>, or until its device ends.
/// </summary>
public readonly unsafe partial record struct Renderer
{
    private readonly ulong id;

    /// <summary>Adds a renderer to the scene. It keeps its mesh and materials, even once they are disposed.</summary>
    public Renderer(GraphicsDevice device, in RendererDescriptor descriptor)
    {
        using var materials = new Scratch<ScoriaMaterial>(descriptor.MaterialCount);
        ScoriaRendererDesc desc;
        ScoriaRenderer handle;
        Bounds bounds;
        fixed (ScoriaMaterial* handles = materials.Span)
        {
            descriptor.ToNative(&desc, handles, &bounds);
            Check(scoria_renderer_create(NotNull(device, nameof(device)).Handle, &desc, &handle), device);
        }
        descriptor.KeepAlive();
        id = handle.Id;
    }

    /// <summary>The handle, for the raw layer.</summary>
    public ScoriaRenderer Handle => new() { Id = id };

    /// <summary>Moves the renderer. The matrix takes object space to world space, and is affine.</summary>
    public void SetTransform(in Matrix4x4 transform)
    {
        fixed (float* floats = &transform.M11)
        {
            Check(scoria_renderer_set_transform(Handle, floats));
        }
    }

    /// <summary>Shows or hides the renderer.</summary>
    public void SetEnabled(bool enabled)
    {
        ScoriaRenderer handle = Handle;
        Check(scoria_renderers_set_enabled(&handle, 1, 0, enabled));
    }

    /// <summary>Puts the renderer on a layer, 0 to 31.</summary>
    public void SetLayer(int layer)
    {
        ScoriaRenderer handle = Handle;
        Check(scoria_renderers_set_layer(&handle, 1, 0, (uint)layer));
    }

    /// <summary>Sets the priority. Where draws are sorted by it, lower ones come first.</summary>
    public void SetPriority(int priority) => SetPriority(stackalloc[] { this }, priority);

    /// <summary>Sets the rendering layers. It is drawn where they share a bit with the filter's.</summary>
    public void SetRenderingLayerMask(uint mask) => SetRenderingLayerMask(stackalloc[] { this }, mask);

    /// <summary>Says whether the renderer is a shadow caster.</summary>
    public void SetShadowCastingMode(ShadowCastingMode mode) => SetShadowCastingMode(stackalloc[] { this }, mode);

    /// <summary>Says whether static batching may merge the renderer.</summary>
    public void SetStatic(bool isStatic) => SetStatic(stackalloc[] { this }, isStatic);

    /// <summary>Sets the box that the renderer is culled by, or with null goes back to its mesh's.</summary>
    public void SetLocalBounds(Bounds? bounds) => SetLocalBounds(stackalloc[] { this }, bounds);

    /// <summary>Gives the renderer another mesh, with a material for each of its submeshes.</summary>
    public void SetMesh(Mesh mesh, ReadOnlySpan<Material> materials) => SetMesh(stackalloc[] { this }, mesh, materials);

    /// <summary>Gives one submesh another material.</summary>
    public void SetMaterial(Material material, int subMesh = 0) =>
        SetMaterial(stackalloc[] { this }, material, subMesh);

    /// <summary>Sets the word that shaders get from <c>scoria_user_value</c>. Fails while it is bound.</summary>
    public void SetUserValue(uint value) => SetUserValues(stackalloc[] { this }, stackalloc[] { value });

    /// <inheritdoc cref="scoria_renderer_user_value"/>
    public uint GetUserValue()
    {
        uint value;
        Check(scoria_renderer_user_value(Handle, &value));
        return value;
    }

    /// <summary>Removes the renderer from the scene.</summary>
    public void Destroy() => Check(scoria_renderer_destroy(Handle));

    /// <summary>The handle's number.</summary>
    public override string ToString() => $"Renderer {id:x}";
}
