// Materials. A setter throws where the shader has no such property, or has it with another type.

namespace Scoria;

/// <summary>A shader, with values, textures and keywords for it. Only what changes is uploaded.</summary>
public sealed unsafe class Material : GraphicsResource
{
    /// <summary>Creates a material with its shader's defaults, and a name that messages show.</summary>
    public Material(Shader shader, string? name = null) : base(NotNull(shader, nameof(shader)).Device)
    {
        ScoriaMaterial handle;
        fixed (byte* text = Encode(name))
        {
            Check(scoria_material_create(shader.Handle, text, &handle), shader);
        }
        Id = handle.Id;
    }

    /// <summary>The handle, for the raw layer.</summary>
    public ScoriaMaterial Handle => new() { Id = Id };

    /// <summary>Sets an int, a uint or a bool.</summary>
    public void SetInteger(NameId name, int value) => Check(scoria_material_set_int(Handle, name.Value, value), this);

    /// <summary>Sets a float.</summary>
    public void SetFloat(NameId name, float value) => Check(scoria_material_set_float(Handle, name.Value, value), this);

    /// <summary>Sets a vec2.</summary>
    public void SetVector(NameId name, Vector2 value) => SetFloats(name, &value.X, 2);

    /// <summary>Sets a vec3.</summary>
    public void SetVector(NameId name, Vector3 value) => SetFloats(name, &value.X, 3);

    /// <summary>Sets a vec4.</summary>
    public void SetVector(NameId name, Vector4 value) => SetFloats(name, &value.X, 4);

    /// <summary>Sets a vec4 to a linear colour, or a vec3 to its red, green and blue.</summary>
    public void SetColor(NameId name, Vector4 color) =>
        Check(scoria_material_set_color(Handle, name.Value, &color.X), this);

    /// <summary>Sets a mat4.</summary>
    public void SetMatrix(NameId name, Matrix4x4 value) =>
        Check(scoria_material_set_matrix(Handle, name.Value, &value.M11), this);

    /// <summary>The type of a property.</summary>
    public ShaderPropertyType GetPropertyType(NameId name) => Get(name).ValueType;

    /// <summary>The value of an int, a uint or a bool.</summary>
    public int GetInteger(NameId name) => Get(name, ShaderPropertyType.Int, ShaderPropertyType.Int).Integer;

    /// <summary>The value of a float.</summary>
    public float GetFloat(NameId name) => Get(name, ShaderPropertyType.Float, ShaderPropertyType.Float).Floats.M11;

    /// <summary>The value of a vector, with zeros for the components that it lacks.</summary>
    public Vector4 GetVector(NameId name)
    {
        Matrix4x4 floats = Get(name, ShaderPropertyType.Float2, ShaderPropertyType.Float4).Floats;
        return new(floats.M11, floats.M12, floats.M13, floats.M14);
    }

    /// <summary>The value of a mat4.</summary>
    public Matrix4x4 GetMatrix(NameId name) => Get(name, ShaderPropertyType.Matrix, ShaderPropertyType.Matrix).Floats;

    /// <inheritdoc cref="scoria_material_set_texture"/>
    public void SetTexture(NameId name, Texture texture, Sampler? sampler = null)
    {
        fixed (ScoriaSampler* state = sampler)
        {
            ScoriaTexture handle = NotNull(texture, nameof(texture)).Handle;
            Check(scoria_material_set_texture(Handle, name.Value, handle, state), this, texture);
        }
    }

    /// <inheritdoc cref="scoria_material_set_buffer"/>
    public void SetBuffer(NameId name, GraphicsBuffer buffer) =>
        Check(scoria_material_set_buffer(Handle, name.Value, NotNull(buffer, nameof(buffer)).Handle), this, buffer);

    /// <inheritdoc cref="scoria_material_unset"/>
    public void Unset(NameId name) => Check(scoria_material_unset(Handle, name.Value), this);

    /// <inheritdoc cref="scoria_material_set_keyword"/>
    public void SetKeyword(NameId keyword, bool enabled) =>
        Check(scoria_material_set_keyword(Handle, keyword.Value, enabled), this);

    /// <summary>Enables a keyword that a variant of the shader has.</summary>
    public void EnableKeyword(NameId keyword) => SetKeyword(keyword, true);

    /// <summary>Disables a keyword that a variant of the shader has.</summary>
    public void DisableKeyword(NameId keyword) => SetKeyword(keyword, false);

    /// <inheritdoc cref="scoria_material_set_queue"/>
    public void SetRenderQueue(int queue) => Check(scoria_material_set_queue(Handle, queue), this);

    /// <summary>Replaces the cull mode of every pass, or with null goes back to each pass's own.</summary>
    public void SetCullMode(CullMode? mode) => Check(
        mode is { } given ? scoria_material_set_cull_mode(Handle, given) : scoria_material_unset_cull_mode(Handle),
        this);

    internal static Scratch<ScoriaMaterial> Handles(ReadOnlySpan<Material> materials)
    {
        var handles = new Scratch<ScoriaMaterial>(materials.Length);
        for (int at = 0; at < materials.Length; at++)
        {
            handles.Span[at] = NotNull(materials.Items()[at], nameof(materials)).Handle;
        }
        return handles;
    }

    internal static void KeepAlive(ReadOnlySpan<Material> materials)
    {
        foreach (Material material in materials.Items())
        {
            GC.KeepAlive(material);
        }
    }

    private protected override Status ReleaseHandle(ulong id) => scoria_material_release(new() { Id = id });

    private void SetFloats(NameId name, float* values, nuint count) =>
        Check(scoria_material_set_vector(Handle, name.Value, values, count), this);

    private ScoriaValue Get(NameId name)
    {
        ScoriaValue value;
        Check(scoria_material_get_value(Handle, name.Value, &value), this);
        return value;
    }

    private ScoriaValue Get(NameId name, ShaderPropertyType first, ShaderPropertyType last)
    {
        ScoriaValue value = Get(name);
        bool fits = value.ValueType >= first && value.ValueType <= last;
        return fits ? value : throw new ArgumentException($"the property's type is {value.ValueType}", nameof(name));
    }
}
