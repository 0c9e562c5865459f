// What lights the deferred pipeline's scene.

namespace Scoria;

/// <summary>
/// A light that casts no shadow. A span of them goes to the library as it is, so create each with <c>new</c>: the
/// zeros of a fresh array are refused.
/// </summary>
public unsafe struct Light
{
    private ScoriaLight desc;

    /// <summary>A white point light at the origin.</summary>
    public Light()
    {
        ScoriaLight defaults;
        Check(scoria_light_init(&defaults, SizeOf<ScoriaLight>()));
        desc = defaults;
    }

    /// <inheritdoc cref="ScoriaLight.LightType"/>
    public LightType Type { readonly get => desc.LightType; set => desc.LightType = value; }

    /// <inheritdoc cref="ScoriaLight.Position"/>
    public Vector3 Position { readonly get => desc.Position; set => desc.Position = value; }

    /// <inheritdoc cref="ScoriaLight.Direction"/>
    public Vector3 Direction { readonly get => desc.Direction; set => desc.Direction = value; }

    /// <inheritdoc cref="ScoriaLight.Color"/>
    public Vector3 Color { readonly get => desc.Color; set => desc.Color = value; }

    /// <inheritdoc cref="ScoriaLight.Range"/>
    public float Range { readonly get => desc.Range; set => desc.Range = value; }

    /// <inheritdoc cref="ScoriaLight.InnerAngle"/>
    public float InnerAngle { readonly get => desc.InnerAngle; set => desc.InnerAngle = value; }

    /// <inheritdoc cref="ScoriaLight.OuterAngle"/>
    public float OuterAngle { readonly get => desc.OuterAngle; set => desc.OuterAngle = value; }
}

/// <inheritdoc cref="ScoriaEnvironment"/>
public unsafe struct EnvironmentLighting
{
    internal ScoriaEnvironment Desc;

    /// <summary>A white sun at a slant, and a little light from all around.</summary>
    public EnvironmentLighting()
    {
        ScoriaEnvironment defaults;
        Check(scoria_environment_init(&defaults, SizeOf<ScoriaEnvironment>()));
        Desc = defaults;
    }

    /// <inheritdoc cref="ScoriaEnvironment.SunDirection"/>
    public Vector3 SunDirection { readonly get => Desc.SunDirection; set => Desc.SunDirection = value; }

    /// <inheritdoc cref="ScoriaEnvironment.SunColor"/>
    public Vector3 SunColor { readonly get => Desc.SunColor; set => Desc.SunColor = value; }

    /// <inheritdoc cref="ScoriaEnvironment.AmbientColor"/>
    public Vector3 AmbientColor { readonly get => Desc.AmbientColor; set => Desc.AmbientColor = value; }

    /// <inheritdoc cref="ScoriaEnvironment.SkyTint"/>
    public Vector3 SkyTint { readonly get => Desc.SkyTint; set => Desc.SkyTint = value; }
}
