// Names, as the numbers that the library knows them by.

namespace Scoria;

/// <summary>
/// The name of a property, keyword or temporary target. Pass a string, or on hot paths the result of
/// <see cref="Shader.PropertyToID"/>. Neither allocates.
/// </summary>
public readonly struct NameId
{
    private NameId(uint value) => Value = value;

    internal uint Value { get; }

    /// <summary>Takes the result of <see cref="Shader.PropertyToID"/>.</summary>
    public static implicit operator NameId(int id) => new((uint)id);

    /// <summary>Looks a name up.</summary>
    public static implicit operator NameId(string name) => Shader.PropertyToID(name);

    internal static unsafe string NameOf(uint id)
    {
        byte* text;
        Check(scoria_id_name(id, &text));
        return Decode(text);
    }
}

/// <summary>The LightMode tag of a shader's pass, such as DepthOnly or GBuffer.</summary>
public readonly record struct ShaderTagId
{
    /// <summary>Looks a tag up.</summary>
    public ShaderTagId(string name) => Value = (uint)Shader.PropertyToID(name);

    internal uint Value { get; }
}
