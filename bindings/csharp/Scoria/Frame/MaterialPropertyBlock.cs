// Per-draw values. They have no native handle: each draw copies them when it is recorded.

namespace Scoria;

/// <summary>Values that replace a material's for one draw. Keep one, and change it between draws.</summary>
public sealed class MaterialPropertyBlock
{
    private ScoriaNamedValue[] values = new ScoriaNamedValue[4];
    private int count;

    /// <summary>Whether it holds no value.</summary>
    public bool IsEmpty => count == 0;

    internal Span<ScoriaNamedValue> Values => values.AsSpan(0, count);

    /// <summary>Removes every value, and keeps the memory.</summary>
    public void Clear() => count = 0;

    /// <inheritdoc cref="Material.SetInteger"/>
    public void SetInteger(NameId name, int value) => Set(name, value);

    /// <inheritdoc cref="Material.SetFloat"/>
    public void SetFloat(NameId name, float value) => Set(name, value);

    /// <inheritdoc cref="Material.SetVector(NameId, Vector2)"/>
    public void SetVector(NameId name, Vector2 value) => Set(name, value);

    /// <inheritdoc cref="Material.SetVector(NameId, Vector3)"/>
    public void SetVector(NameId name, Vector3 value) => Set(name, value);

    /// <inheritdoc cref="Material.SetVector(NameId, Vector4)"/>
    public void SetVector(NameId name, Vector4 value) => Set(name, value);

    /// <inheritdoc cref="Material.SetColor"/>
    public void SetColor(NameId name, Vector4 color) => Set(name, ShaderValue.FromColor(color));

    /// <inheritdoc cref="Material.SetMatrix"/>
    public void SetMatrix(NameId name, Matrix4x4 value) => Set(name, value);

    private void Set(NameId name, ShaderValue value)
    {
        int at = 0;
        while (at < count && values[at].Name != name.Value)
        {
            at++;
        }
        if (at == values.Length)
        {
            Array.Resize(ref values, 2 * at);
        }
        values[at] = new() { Name = name.Value, Value = value.Native };
        count = Math.Max(count, at + 1);
    }
}
