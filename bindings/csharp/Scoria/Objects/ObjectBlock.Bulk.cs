// The values of many renderers in one native call, which applies to all of them or to none.

namespace Scoria;

public readonly unsafe partial record struct ObjectBlock
{
    /// <summary>Binds each renderer to a layout, and writes their blocks to a span of the same length.</summary>
    public static void Bind<T>(ReadOnlySpan<Renderer> renderers, Span<ObjectBlock> blocks)
        where T : ObjectLayout<T>, new() => Bind(renderers, ObjectLayout<T>.Instance, blocks);

    /// <inheritdoc cref="Bind{T}(ReadOnlySpan{Renderer}, Span{ObjectBlock})"/>
    public static void Bind(ReadOnlySpan<Renderer> renderers, ObjectLayout layout, Span<ObjectBlock> blocks)
    {
        nuint count = SameLength(renderers.Length, blocks.Length, nameof(renderers));
        fixed (ScoriaRenderer* first = Renderer.Handles(renderers))
        fixed (ScoriaObjectBlock* bound = Handles(blocks))
        {
            Check(scoria_renderers_bind(first, count, 0, NotNull(layout, nameof(layout)).Handle, bound));
        }
    }

    /// <inheritdoc cref="scoria_renderers_unbind"/>
    public static void Unbind(ReadOnlySpan<Renderer> renderers)
    {
        fixed (ScoriaRenderer* first = Renderer.Handles(renderers))
        {
            Check(scoria_renderers_unbind(first, (nuint)renderers.Length, 0));
        }
    }

    /// <summary>Sets an int of each block to the value at its place.</summary>
    public static void SetIntegers(
        ReadOnlySpan<ObjectBlock> blocks, ObjectProperty property, ReadOnlySpan<int> values) =>
        SetFromField(blocks, property, PropertyType.Int, values, 0);

    /// <summary>Sets a float of each block to the value at its place.</summary>
    public static void SetFloats(
        ReadOnlySpan<ObjectBlock> blocks, ObjectProperty property, ReadOnlySpan<float> values) =>
        SetFromField(blocks, property, PropertyType.Float, values, 0);

    /// <summary>Sets a float4 of each block to the value at its place.</summary>
    public static void SetVectors(
        ReadOnlySpan<ObjectBlock> blocks, ObjectProperty property, ReadOnlySpan<Vector4> values) =>
        SetFromField(blocks, property, PropertyType.Float4, values, 0);

    /// <summary>Sets a colour of each block to the value at its place.</summary>
    public static void SetColors(
        ReadOnlySpan<ObjectBlock> blocks, ObjectProperty property, ReadOnlySpan<Vector4> values) =>
        SetFromField(blocks, property, PropertyType.Color, values, 0);

    /// <summary>Sets a matrix of each block to the value at its place.</summary>
    public static void SetMatrices(
        ReadOnlySpan<ObjectBlock> blocks, ObjectProperty property, ReadOnlySpan<Matrix4x4> values) =>
        SetFromField(blocks, property, PropertyType.Matrix, values, 0);

    /// <summary>Writes an int of each block to its place.</summary>
    public static void GetIntegers(ReadOnlySpan<ObjectBlock> blocks, ObjectProperty property, Span<int> values) =>
        GetIntoField(blocks, property, PropertyType.Int, values, 0);

    /// <summary>Writes a float of each block to its place.</summary>
    public static void GetFloats(ReadOnlySpan<ObjectBlock> blocks, ObjectProperty property, Span<float> values) =>
        GetIntoField(blocks, property, PropertyType.Float, values, 0);

    /// <summary>Writes a float4 of each block to its place.</summary>
    public static void GetVectors(ReadOnlySpan<ObjectBlock> blocks, ObjectProperty property, Span<Vector4> values) =>
        GetIntoField(blocks, property, PropertyType.Float4, values, 0);

    /// <summary>Writes a colour of each block to its place.</summary>
    public static void GetColors(ReadOnlySpan<ObjectBlock> blocks, ObjectProperty property, Span<Vector4> values) =>
        GetIntoField(blocks, property, PropertyType.Color, values, 0);

    /// <summary>Writes a matrix of each block to its place.</summary>
    public static void GetMatrices(ReadOnlySpan<ObjectBlock> blocks, ObjectProperty property, Span<Matrix4x4> values) =>
        GetIntoField(blocks, property, PropertyType.Matrix, values, 0);

    /// <summary>Sets a property of each block to one field of the host's struct at its place.</summary>
    /// <param name="blocks">The blocks.</param>
    /// <param name="property">What is set.</param>
    /// <param name="type">The type of the field, and of the property.</param>
    /// <param name="items">The structs.</param>
    /// <param name="valueOffset">Where the field lies in each, in bytes.</param>
    public static void SetFromField<T>(
        ReadOnlySpan<ObjectBlock> blocks,
        ObjectProperty property,
        PropertyType type,
        ReadOnlySpan<T> items,
        int valueOffset) where T : unmanaged
    {
        nuint count = SameLength(blocks.Length, items.Length, nameof(blocks));
        fixed (ScoriaObjectBlock* handles = Handles(blocks))
        fixed (T* first = items.Items())
        {
            void* values = Field(first, type, valueOffset);
            Check(scoria_object_blocks_set(handles, count, 0, property.Handle, type, values, SizeOf<T>()));
        }
    }

    /// <summary>The same where each struct also holds its block, at <paramref name="blockOffset"/> bytes.</summary>
    public static void SetFromField<T>(
        ReadOnlySpan<T> items,
        int blockOffset,
        ObjectProperty property,
        PropertyType type,
        int valueOffset) where T : unmanaged
    {
        RequireField<T>(blockOffset, sizeof(ObjectBlock), nameof(blockOffset));
        (nuint count, nuint stride) = ((nuint)items.Length, SizeOf<T>());
        fixed (T* first = items.Items())
        {
            var handles = (ScoriaObjectBlock*)((byte*)first + blockOffset);
            void* values = Field(first, type, valueOffset);
            Check(scoria_object_blocks_set(handles, count, stride, property.Handle, type, values, stride));
        }
    }

    /// <summary>Writes a property of each block to one field of the host's struct at its place.</summary>
    public static void GetIntoField<T>(
        ReadOnlySpan<ObjectBlock> blocks,
        ObjectProperty property,
        PropertyType type,
        Span<T> items,
        int valueOffset) where T : unmanaged
    {
        nuint count = SameLength(blocks.Length, items.Length, nameof(blocks));
        fixed (ScoriaObjectBlock* handles = Handles(blocks))
        fixed (T* first = items)
        {
            void* values = Field(first, type, valueOffset);
            Check(scoria_object_blocks_get(handles, count, 0, property.Handle, type, values, SizeOf<T>()));
        }
    }

    private static Span<ScoriaObjectBlock> Handles(ReadOnlySpan<ObjectBlock> blocks) =>
        MemoryMarshal.Cast<ObjectBlock, ScoriaObjectBlock>(blocks.Items());

    private static void* Field<T>(T* first, PropertyType type, int valueOffset) where T : unmanaged
    {
        int size = type switch
        {
            PropertyType.Int or PropertyType.Float => sizeof(float),
            PropertyType.Float4 or PropertyType.Color => sizeof(Vector4),
            PropertyType.Matrix => sizeof(Matrix4x4),
            _ => throw new ArgumentException($"{type} is not a property type", nameof(type)),
        };
        RequireField<T>(valueOffset, size, nameof(valueOffset));
        return (byte*)first + valueOffset;
    }
}
