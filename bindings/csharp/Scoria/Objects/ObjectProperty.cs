// The ways to address a per-object property.

namespace Scoria;

/// <summary>One property of one layout, from <see cref="ObjectLayout.GetProperty"/>. Keep it for many calls.</summary>
public readonly unsafe record struct ObjectProperty
{
    private readonly ulong id;

    internal ObjectProperty(ScoriaObjectProperty handle) => id = handle.Id;

    /// <summary>The handle, for the raw layer.</summary>
    public ScoriaObjectProperty Handle => new() { Id = id };

    /// <summary>Where it starts in a record, in bytes.</summary>
    public int Offset
    {
        get
        {
            uint offset;
            Check(scoria_object_property_offset(Handle, &offset));
            return (int)offset;
        }
    }

    /// <summary>The handle's number.</summary>
    public override string ToString() => $"ObjectProperty {id:x}";
}

/// <summary>
/// A property of a block. Pass its name, the result of <see cref="Shader.PropertyToID"/>, or fastest of all an
/// <see cref="ObjectProperty"/>. None allocates.
/// </summary>
public readonly unsafe struct PropertyKey
{
    private readonly string? name;
    private readonly uint? id;
    private readonly ScoriaObjectProperty handle;

    private PropertyKey(string? name, uint? id, ScoriaObjectProperty handle) =>
        (this.name, this.id, this.handle) = (name, id, handle);

    /// <summary>Takes a name.</summary>
    public static implicit operator PropertyKey(string name) => new(NotNull(name, nameof(name)), null, default);

    /// <summary>Takes the result of <see cref="Shader.PropertyToID"/>.</summary>
    public static implicit operator PropertyKey(int id) => new(null, (uint)id, default);

    /// <summary>Takes a property that is already looked up.</summary>
    public static implicit operator PropertyKey(ObjectProperty property) => new(null, null, property.Handle);

    internal void Set<T>(ScoriaObjectBlock block, PropertyType type, T value) where T : unmanaged
    {
        fixed (byte* text = Encode(name))
        {
            Check(text is not null ? scoria_object_block_set_by_name(block, text, type, &value)
                : id is uint number ? scoria_object_block_set_by_id(block, number, type, &value)
                : scoria_object_block_set(block, handle, type, &value));
        }
    }

    internal T Get<T>(ScoriaObjectBlock block, PropertyType type) where T : unmanaged
    {
        T value;
        fixed (byte* text = Encode(name))
        {
            Check(text is not null ? scoria_object_block_get_by_name(block, text, type, &value)
                : id is uint number ? scoria_object_block_get_by_id(block, number, type, &value)
                : scoria_object_block_get(block, handle, type, &value));
        }
        return value;
    }
}
