// Many renderers in one native call, which applies to all of them or to none.

namespace Scoria;

public readonly unsafe partial record struct Renderer
{
    /// <summary>Adds a renderer for each descriptor, and writes their handles to a span of the same length.</summary>
    public static void Create(
        GraphicsDevice device,
        ReadOnlySpan<RendererDescriptor> descriptors,
        Span<Renderer> renderers)
    {
        ScoriaContext context = NotNull(device, nameof(device)).Handle;
        nuint count = SameLength(renderers.Length, descriptors.Length, nameof(renderers));
        int materialCount = 0;
        foreach (ref readonly RendererDescriptor descriptor in descriptors.Items())
        {
            materialCount = checked(materialCount + descriptor.MaterialCount);
        }
        using var descs = new Scratch<ScoriaRendererDesc>(descriptors.Length);
        using var materials = new Scratch<ScoriaMaterial>(materialCount);
        using var bounds = new Scratch<Bounds>(descriptors.Length);
        fixed (ScoriaRendererDesc* firstDesc = descs.Span)
        fixed (ScoriaMaterial* firstMaterial = materials.Span)
        fixed (Bounds* firstBounds = bounds.Span)
        fixed (ScoriaRenderer* created = Handles(renderers))
        {
            int at = 0, material = 0;
            foreach (ref readonly RendererDescriptor descriptor in descriptors.Items())
            {
                descriptor.ToNative(firstDesc + at, firstMaterial + material, firstBounds + at);
                (at, material) = (at + 1, material + descriptor.MaterialCount);
            }
            Check(scoria_renderers_create(context, firstDesc, count, 0, created), device);
        }
        foreach (ref readonly RendererDescriptor descriptor in descriptors.Items())
        {
            descriptor.KeepAlive();
        }
    }

    /// <summary>Moves each renderer to the matrix at its place. This is the fast way to move many.</summary>
    public static void SetTransforms(ReadOnlySpan<Renderer> renderers, ReadOnlySpan<Matrix4x4> transforms)
    {
        fixed (ScoriaRenderer* first = Handles(renderers))
        fixed (Matrix4x4* matrices = transforms.Items())
        {
            nuint count = SameLength(renderers.Length, transforms.Length, nameof(renderers));
            Check(scoria_renderers_set_transforms(first, count, 0, (float*)matrices, 0));
        }
    }

    /// <summary>The same with packed matrices.</summary>
    public static void SetTransforms(ReadOnlySpan<Renderer> renderers, ReadOnlySpan<Matrix3x4> transforms)
    {
        fixed (ScoriaRenderer* first = Handles(renderers))
        fixed (Matrix3x4* matrices = transforms.Items())
        {
            nuint count = SameLength(renderers.Length, transforms.Length, nameof(renderers));
            Check(scoria_renderers_set_transforms_3x4(first, count, 0, (float*)matrices, 0));
        }
    }

    /// <summary>The same for the host's own structs, each of which holds a renderer and its matrix.</summary>
    /// <param name="items">The structs.</param>
    /// <param name="rendererOffset">Where the <see cref="Renderer"/> lies in each, in bytes.</param>
    /// <param name="transformOffset">Where the <see cref="Matrix4x4"/> lies in each, in bytes.</param>
    public static void SetTransforms<T>(ReadOnlySpan<T> items, int rendererOffset, int transformOffset)
        where T : unmanaged
    {
        RequireField<T>(rendererOffset, sizeof(Renderer), nameof(rendererOffset));
        RequireField<T>(transformOffset, sizeof(Matrix4x4), nameof(transformOffset));
        fixed (T* first = items.Items())
        {
            var renderers = (ScoriaRenderer*)((byte*)first + rendererOffset);
            var matrices = (float*)((byte*)first + transformOffset);
            Check(scoria_renderers_set_transforms(renderers, (nuint)items.Length, SizeOf<T>(), matrices, SizeOf<T>()));
        }
    }

    /// <inheritdoc cref="scoria_renderers_set_enabled"/>
    public static void SetEnabled(ReadOnlySpan<Renderer> renderers, bool enabled)
    {
        fixed (ScoriaRenderer* first = Handles(renderers))
        {
            Check(scoria_renderers_set_enabled(first, (nuint)renderers.Length, 0, enabled));
        }
    }

    /// <inheritdoc cref="scoria_renderers_set_layer"/>
    public static void SetLayer(ReadOnlySpan<Renderer> renderers, int layer)
    {
        fixed (ScoriaRenderer* first = Handles(renderers))
        {
            Check(scoria_renderers_set_layer(first, (nuint)renderers.Length, 0, (uint)layer));
        }
    }

    /// <inheritdoc cref="scoria_renderers_set_priority"/>
    public static void SetPriority(ReadOnlySpan<Renderer> renderers, int priority)
    {
        fixed (ScoriaRenderer* first = Handles(renderers))
        {
            Check(scoria_renderers_set_priority(first, (nuint)renderers.Length, 0, priority));
        }
    }

    /// <inheritdoc cref="scoria_renderers_set_rendering_layers"/>
    public static void SetRenderingLayerMask(ReadOnlySpan<Renderer> renderers, uint mask)
    {
        fixed (ScoriaRenderer* first = Handles(renderers))
        {
            Check(scoria_renderers_set_rendering_layers(first, (nuint)renderers.Length, 0, mask));
        }
    }

    /// <inheritdoc cref="scoria_renderers_set_shadow_casting"/>
    public static void SetShadowCastingMode(ReadOnlySpan<Renderer> renderers, ShadowCastingMode mode)
    {
        fixed (ScoriaRenderer* first = Handles(renderers))
        {
            Check(scoria_renderers_set_shadow_casting(first, (nuint)renderers.Length, 0, mode));
        }
    }

    /// <inheritdoc cref="scoria_renderers_set_static"/>
    public static void SetStatic(ReadOnlySpan<Renderer> renderers, bool isStatic)
    {
        fixed (ScoriaRenderer* first = Handles(renderers))
        {
            Check(scoria_renderers_set_static(first, (nuint)renderers.Length, 0, isStatic));
        }
    }

    /// <inheritdoc cref="scoria_renderers_set_bounds"/>
    public static void SetLocalBounds(ReadOnlySpan<Renderer> renderers, Bounds? bounds)
    {
        Bounds box = bounds.GetValueOrDefault();
        fixed (ScoriaRenderer* first = Handles(renderers))
        {
            Check(scoria_renderers_set_bounds(first, (nuint)renderers.Length, 0, bounds.HasValue ? &box : null));
        }
    }

    /// <inheritdoc cref="scoria_renderers_set_mesh"/>
    public static void SetMesh(ReadOnlySpan<Renderer> renderers, Mesh mesh, ReadOnlySpan<Material> materials)
    {
        using Scratch<ScoriaMaterial> handles = Material.Handles(materials);
        ScoriaMesh handle = NotNull(mesh, nameof(mesh)).Handle;
        fixed (ScoriaRenderer* first = Handles(renderers))
        fixed (ScoriaMaterial* list = handles.Span)
        {
            nuint count = (nuint)renderers.Length;
            Check(scoria_renderers_set_mesh(first, count, 0, handle, list, (nuint)materials.Length), mesh);
        }
        Material.KeepAlive(materials);
    }

    /// <inheritdoc cref="scoria_renderers_set_material"/>
    public static void SetMaterial(ReadOnlySpan<Renderer> renderers, Material material, int subMesh = 0)
    {
        ScoriaMaterial handle = NotNull(material, nameof(material)).Handle;
        fixed (ScoriaRenderer* first = Handles(renderers))
        {
            Check(scoria_renderers_set_material(first, (nuint)renderers.Length, 0, (uint)subMesh, handle), material);
        }
    }

    /// <inheritdoc cref="scoria_renderers_set_user_values"/>
    public static void SetUserValues(ReadOnlySpan<Renderer> renderers, ReadOnlySpan<uint> values)
    {
        nuint count = SameLength(renderers.Length, values.Length, nameof(renderers));
        fixed (ScoriaRenderer* first = Handles(renderers))
        fixed (uint* words = values.Items())
        {
            Check(scoria_renderers_set_user_values(first, count, 0, words, 0));
        }
    }

    /// <inheritdoc cref="scoria_renderers_destroy"/>
    public static void Destroy(ReadOnlySpan<Renderer> renderers)
    {
        fixed (ScoriaRenderer* first = Handles(renderers))
        {
            Check(scoria_renderers_destroy(first, (nuint)renderers.Length, 0));
        }
    }

    internal static Span<ScoriaRenderer> Handles(ReadOnlySpan<Renderer> renderers) =>
        MemoryMarshal.Cast<Renderer, ScoriaRenderer>(renderers.Items());
}

/// <summary>An affine matrix in three rows, each with its translation in W.</summary>
/// <param name="X">Gives world X.</param>
/// <param name="Y">Gives world Y.</param>
/// <param name="Z">Gives world Z.</param>
public record struct Matrix3x4(Vector4 X, Vector4 Y, Vector4 Z);
