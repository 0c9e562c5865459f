// What goes into a cull, and what comes out.

namespace Scoria;

/// <summary>A view to cull for: a camera's, or that of a light that casts shadows.</summary>
public unsafe struct ScriptableCullingParameters
{
    internal ScoriaView View;

    /// <summary>A view with identity matrices.</summary>
    public ScriptableCullingParameters() : this(Matrix4x4.Identity, Matrix4x4.Identity)
    {
    }

    /// <summary>A view with the conventions of System.Numerics, and anticlockwise front faces.</summary>
    public ScriptableCullingParameters(Matrix4x4 worldToCamera, Matrix4x4 projection)
    {
        ScoriaView view;
        Check(scoria_view_init(&view, SizeOf<ScoriaView>()));
        View = view with { View = worldToCamera, Projection = projection };
    }

    /// <inheritdoc cref="ScoriaView.View"/>
    public Matrix4x4 WorldToCameraMatrix { readonly get => View.View; set => View.View = value; }

    /// <inheritdoc cref="ScoriaView.Projection"/>
    public Matrix4x4 ProjectionMatrix { readonly get => View.Projection; set => View.Projection = value; }

    /// <inheritdoc cref="ScoriaView.ClipSpace"/>
    public ClipSpace ClipSpace { readonly get => View.ClipSpace; set => View.ClipSpace = value; }

    /// <inheritdoc cref="ScoriaView.ReversedZ"/>
    public bool ReversedZ { readonly get => View.ReversedZ; set => View.ReversedZ = value; }

    /// <inheritdoc cref="ScoriaView.FrontFace"/>
    public Winding FrontFace { readonly get => View.FrontFace; set => View.FrontFace = value; }

    /// <inheritdoc cref="ScoriaView.LodBias"/>
    public float LodBias { readonly get => View.LodBias; set => View.LodBias = value; }

    /// <summary>The same view as shaders get it: in Vulkan's clip space, with reversed depth.</summary>
    /// <exception cref="ScoriaException">A matrix is not finite, or has no inverse.</exception>
    public readonly ScriptableCullingParameters Normalized()
    {
        ScriptableCullingParameters given = this, normalized;
        Check(scoria_view_normalize(&given.View, &normalized.View, SizeOf<ScoriaView>()));
        return normalized;
    }
}

/// <inheritdoc cref="ScoriaCullingResults"/>
public readonly struct CullingResults
{
    internal CullingResults(ScoriaCullingResults handle) => Handle = handle;

    /// <summary>The handle, for the raw layer.</summary>
    public ScoriaCullingResults Handle { get; }
}
