// One renderer's values at a time. ObjectBlock.Bulk.cs has the calls for many.

namespace Scoria;

/// <summary>
/// A renderer's own values, which never break a batch. This is only a handle of eight bytes, and any thread may use it.
/// It goes stale when its renderer is unbound, bound to another layout, or destroyed. A call throws where the layout
/// has no such property, or has it with another type.
/// </summary>
public readonly partial record struct ObjectBlock
{
    private readonly ulong id;

    private ObjectBlock(ulong id) => this.id = id;

    /// <summary>The handle, for the raw layer.</summary>
    public ScoriaObjectBlock Handle => new() { Id = id };

    /// <summary>Gives a renderer a record of a layout's defaults. One with this layout keeps its values.</summary>
    public static ObjectBlock Bind<T>(Renderer renderer) where T : ObjectLayout<T>, new() =>
        Bind(renderer, ObjectLayout<T>.Instance);

    /// <inheritdoc cref="Bind{T}(Renderer)"/>
    public static unsafe ObjectBlock Bind(Renderer renderer, ObjectLayout layout)
    {
        ScoriaRenderer handle = renderer.Handle;
        ScoriaObjectBlock block;
        Check(scoria_renderers_bind(&handle, 1, 0, NotNull(layout, nameof(layout)).Handle, &block));
        return new(block.Id);
    }

    /// <summary>Frees a renderer's record, if it has one, and gives it back its earlier user value.</summary>
    public static void Unbind(Renderer renderer) => Unbind(stackalloc[] { renderer });

    /// <summary>Sets an int.</summary>
    public void SetInteger(PropertyKey property, int value) => property.Set(Handle, PropertyType.Int, value);

    /// <summary>Sets a float.</summary>
    public void SetFloat(PropertyKey property, float value) => property.Set(Handle, PropertyType.Float, value);

    /// <summary>Sets a float4.</summary>
    public void SetVector(PropertyKey property, Vector4 value) => property.Set(Handle, PropertyType.Float4, value);

    /// <summary>Sets a colour, which is linear.</summary>
    public void SetColor(PropertyKey property, Vector4 color) => property.Set(Handle, PropertyType.Color, color);

    /// <summary>Sets a matrix.</summary>
    public void SetMatrix(PropertyKey property, Matrix4x4 value) => property.Set(Handle, PropertyType.Matrix, value);

    /// <summary>The value of an int.</summary>
    public int GetInteger(PropertyKey property) => property.Get<int>(Handle, PropertyType.Int);

    /// <summary>The value of a float.</summary>
    public float GetFloat(PropertyKey property) => property.Get<float>(Handle, PropertyType.Float);

    /// <summary>The value of a float4.</summary>
    public Vector4 GetVector(PropertyKey property) => property.Get<Vector4>(Handle, PropertyType.Float4);

    /// <summary>The value of a colour.</summary>
    public Vector4 GetColor(PropertyKey property) => property.Get<Vector4>(Handle, PropertyType.Color);

    /// <summary>The value of a matrix.</summary>
    public Matrix4x4 GetMatrix(PropertyKey property) => property.Get<Matrix4x4>(Handle, PropertyType.Matrix);

    /// <summary>The handle's number.</summary>
    public override string ToString() => $"ObjectBlock {id:x}";
}
