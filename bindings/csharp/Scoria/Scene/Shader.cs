// Shaders: the built-in one, and the host's own.

using System.Linq;

namespace Scoria;

/// <summary>Passes of SPIR-V that share one material layout.</summary>
public sealed unsafe class Shader : GraphicsResource
{
    /// <summary>Reflects a shader's SPIR-V, and checks it against the shader contract.</summary>
    /// <exception cref="ScoriaException">The SPIR-V is damaged or breaks the contract.</exception>
    public Shader(GraphicsDevice device, ShaderDescriptor descriptor) : base(device)
    {
        using var pins = new Pins();
        ScoriaShaderDesc desc = NotNull(descriptor, nameof(descriptor)).ToNative(pins);
        ScoriaShader handle;
        Check(scoria_shader_create(device.Handle, &desc, &handle));
        Id = handle.Id;
    }

    private Shader(GraphicsDevice device, ScoriaShader handle) : base(device) => Id = handle.Id;

    /// <summary>The handle, for the raw layer.</summary>
    public ScoriaShader Handle => new() { Id = Id };

    /// <summary>
    /// A new handle to the built-in metallic-roughness shader. Its passes are DepthOnly, GBuffer and ShadowCaster,
    /// and its main properties are _BaseColor, _EmissionColor, _Metallic, _Roughness, _BaseMap and _NormalMap.
    /// </summary>
    public static Shader Standard(GraphicsDevice device)
    {
        ScoriaShader handle;
        Check(scoria_shader_create_standard(NotNull(device, nameof(device)).Handle, &handle));
        return new(device, handle);
    }

    /// <summary>Creates a shader from a bundle that <c>scoria shader build</c> wrote.</summary>
    /// <exception cref="ScoriaException">The bundle is damaged, breaks the contract, or is too new.</exception>
    public static Shader Load(GraphicsDevice device, ReadOnlySpan<byte> bundle)
    {
        ScoriaShader handle;
        fixed (byte* bytes = bundle.Items())
        {
            Check(scoria_shader_load(NotNull(device, nameof(device)).Handle, bytes, (nuint)bundle.Length, &handle));
        }
        return new(device, handle);
    }

    /// <summary>The id of a name. It is the same on every device, and lasts for the process.</summary>
    public static int PropertyToID(string name)
    {
        fixed (byte* text = Encode(NotNull(name, nameof(name))))
        {
            return (int)scoria_id(text);
        }
    }

    /// <summary>
    /// Replaces the passes and defaults with those of a bundle, from the next submit on. Materials keep what was set on
    /// them, by name.
    /// </summary>
    /// <exception cref="ScoriaException">As for <see cref="Load"/>. The shader then stays as it was.</exception>
    public void Reload(ReadOnlySpan<byte> bundle)
    {
        fixed (byte* bytes = bundle.Items())
        {
            Check(scoria_shader_reload(Handle, bytes, (nuint)bundle.Length), this);
        }
    }

    private protected override Status ReleaseHandle(ulong id) => scoria_shader_release(new() { Id = id });
}

/// <summary>A shader to create.</summary>
public sealed unsafe class ShaderDescriptor
{
    private ScoriaShaderDesc desc;

    /// <summary>Starts from the defaults, with a name that messages show.</summary>
    public ShaderDescriptor(string name)
    {
        fixed (ScoriaShaderDesc* defaults = &desc)
        {
            Check(scoria_shader_desc_init(defaults, SizeOf<ScoriaShaderDesc>()));
        }
        Name = name;
    }

    /// <inheritdoc cref="ScoriaShaderDesc.Name"/>
    public string Name { get; }

    /// <inheritdoc cref="ScoriaShaderDesc.Queue"/>
    public int RenderQueue { get => desc.Queue; set => desc.Queue = value; }

    /// <inheritdoc cref="ScoriaShaderDesc.Passes"/>
    public IList<ShaderPass> Passes { get; } = [];

    /// <inheritdoc cref="ScoriaNamedValue"/>
    public IDictionary<string, ShaderValue> Defaults { get; } = new Dictionary<string, ShaderValue>();

    /// <inheritdoc cref="ScoriaTextureDefault"/>
    public IDictionary<string, DefaultTexture> DefaultTextures { get; } = new Dictionary<string, DefaultTexture>();

    internal ScoriaShaderDesc ToNative(Pins pins) => desc with
    {
        Name = pins.Add(Encode(Name)?.ToArray()),
        Passes = pins.Add(Passes.Select(pass => pass.ToNative(pins)).ToArray()),
        PassCount = (uint)Passes.Count,
        ValueDefaults = pins.Add(Defaults.Select(ToNative).ToArray()),
        ValueDefaultCount = (uint)Defaults.Count,
        TextureDefaults = pins.Add(DefaultTextures.Select(ToNative).ToArray()),
        TextureDefaultCount = (uint)DefaultTextures.Count,
    };

    private static ScoriaNamedValue ToNative(KeyValuePair<string, ShaderValue> entry) =>
        new() { Name = ((NameId)entry.Key).Value, Value = entry.Value.Native };

    private static ScoriaTextureDefault ToNative(KeyValuePair<string, DefaultTexture> entry) =>
        new() { Name = ((NameId)entry.Key).Value, Texture = entry.Value };
}
