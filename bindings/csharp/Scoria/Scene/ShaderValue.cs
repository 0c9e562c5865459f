// A value of any type that a material can hold.

namespace Scoria;

/// <summary>An int, a float, a vector or a matrix. Each converts to it.</summary>
public readonly struct ShaderValue
{
    private ShaderValue(ScoriaValue native) => Native = native;

    private ShaderValue(ShaderPropertyType type, Vector4 row) =>
        Native = new() { ValueType = type, Floats = { M11 = row.X, M12 = row.Y, M13 = row.Z, M14 = row.W } };

    internal ScoriaValue Native { get; }

    /// <summary>A linear colour, for a vec4 or a vec3.</summary>
    public static ShaderValue FromColor(Vector4 color) => new(ShaderPropertyType.Color, color);

    /// <summary>An int, a uint or a bool.</summary>
    public static implicit operator ShaderValue(int value) =>
        new(new ScoriaValue { ValueType = ShaderPropertyType.Int, Integer = value });

    /// <summary>A float.</summary>
    public static implicit operator ShaderValue(float value) => new(ShaderPropertyType.Float, new(value, 0, 0, 0));

    /// <summary>A vec2.</summary>
    public static implicit operator ShaderValue(Vector2 value) => new(ShaderPropertyType.Float2, new(value, 0, 0));

    /// <summary>A vec3.</summary>
    public static implicit operator ShaderValue(Vector3 value) => new(ShaderPropertyType.Float3, new(value, 0));

    /// <summary>A vec4.</summary>
    public static implicit operator ShaderValue(Vector4 value) => new(ShaderPropertyType.Float4, value);

    /// <summary>A mat4.</summary>
    public static implicit operator ShaderValue(Matrix4x4 value) =>
        new(new ScoriaValue { ValueType = ShaderPropertyType.Matrix, Floats = value });
}
