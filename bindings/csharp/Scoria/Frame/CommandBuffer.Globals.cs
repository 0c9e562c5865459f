// Commands that set globals. A global holds for every later draw, in this submit and after it.

namespace Scoria;

public sealed unsafe partial class CommandBuffer
{
    /// <inheritdoc cref="scoria_cmd_set_global_int"/>
    public void SetGlobalInteger(NameId name, int value) =>
        Check(scoria_cmd_set_global_int(Handle, name.Value, value), this);

    /// <inheritdoc cref="scoria_cmd_set_global_float"/>
    public void SetGlobalFloat(NameId name, float value) =>
        Check(scoria_cmd_set_global_float(Handle, name.Value, value), this);

    /// <summary>Sets a global vec2.</summary>
    public void SetGlobalVector(NameId name, Vector2 value) => SetGlobalFloats(name, &value.X, 2);

    /// <summary>Sets a global vec3.</summary>
    public void SetGlobalVector(NameId name, Vector3 value) => SetGlobalFloats(name, &value.X, 3);

    /// <summary>Sets a global vec4.</summary>
    public void SetGlobalVector(NameId name, Vector4 value) => SetGlobalFloats(name, &value.X, 4);

    /// <summary>Sets a global linear colour, which a shader may declare as a vec4 or a vec3.</summary>
    public void SetGlobalColor(NameId name, Vector4 color) =>
        Check(scoria_cmd_set_global_color(Handle, name.Value, &color.X), this);

    /// <summary>Sets a global mat4.</summary>
    public void SetGlobalMatrix(NameId name, Matrix4x4 value) =>
        Check(scoria_cmd_set_global_matrix(Handle, name.Value, &value.M11), this);

    /// <inheritdoc cref="scoria_cmd_set_global_texture"/>
    public void SetGlobalTexture(NameId name, RenderTargetIdentifier texture, Sampler? sampler = null)
    {
        fixed (ScoriaSampler* state = sampler)
        {
            ScoriaTexture handle = texture.Resolve(Device);
            Check(scoria_cmd_set_global_texture(Handle, name.Value, handle, state), this, texture.Texture);
        }
    }

    /// <inheritdoc cref="scoria_cmd_set_global_buffer"/>
    public void SetGlobalBuffer(NameId name, GraphicsBuffer buffer) =>
        Check(scoria_cmd_set_global_buffer(Handle, name.Value, NotNull(buffer, nameof(buffer)).Handle), this, buffer);

    /// <inheritdoc cref="scoria_cmd_unset_global"/>
    public void UnsetGlobal(NameId name) => Check(scoria_cmd_unset_global(Handle, name.Value), this);

    /// <inheritdoc cref="scoria_cmd_set_global_keyword"/>
    public void SetKeyword(NameId keyword, bool enabled) =>
        Check(scoria_cmd_set_global_keyword(Handle, keyword.Value, enabled), this);

    /// <summary>Enables a keyword for every material.</summary>
    public void EnableShaderKeyword(NameId keyword) => SetKeyword(keyword, true);

    /// <summary>Stops enabling a keyword for every material.</summary>
    public void DisableShaderKeyword(NameId keyword) => SetKeyword(keyword, false);

    private void SetGlobalFloats(NameId name, float* values, nuint count) =>
        Check(scoria_cmd_set_global_vector(Handle, name.Value, values, count), this);
}
