// What the host tells a pipeline about each picture that it wants.

namespace Scoria;

/// <summary>A view, and the target to draw it to. It is plain data, which only a pipeline gives a meaning.</summary>
public class Camera
{
    private ScriptableCullingParameters view = new();

    /// <summary>For the host and the pipeline to tell cameras apart.</summary>
    public string Name { get; set; } = "Camera";

    /// <inheritdoc cref="ScoriaView.View"/>
    public Matrix4x4 WorldToCameraMatrix { get => view.WorldToCameraMatrix; set => view.WorldToCameraMatrix = value; }

    /// <inheritdoc cref="ScoriaView.Projection"/>
    public Matrix4x4 ProjectionMatrix { get => view.ProjectionMatrix; set => view.ProjectionMatrix = value; }

    /// <inheritdoc cref="ScoriaView.ClipSpace"/>
    public ClipSpace ClipSpace { get => view.ClipSpace; set => view.ClipSpace = value; }

    /// <inheritdoc cref="ScoriaView.ReversedZ"/>
    public bool ReversedZ { get => view.ReversedZ; set => view.ReversedZ = value; }

    /// <inheritdoc cref="ScoriaView.FrontFace"/>
    public Winding FrontFace { get => view.FrontFace; set => view.FrontFace = value; }

    /// <summary>The layers to draw, for <see cref="FilteringSettings.LayerMask"/>. The default is all.</summary>
    public int CullingMask { get; set; } = -1;

    /// <summary>The linear colour to clear to.</summary>
    public Vector4 BackgroundColor { get; set; }

    /// <summary>A render texture, or a window's back buffer of this frame. With null, nothing is drawn.</summary>
    public Texture? TargetTexture { get; set; }

    /// <summary>The width of the target, or 0.</summary>
    public int PixelWidth => TargetTexture?.Width ?? 0;

    /// <summary>The height of the target, or 0.</summary>
    public int PixelHeight => TargetTexture?.Height ?? 0;

    /// <summary>Gives the camera's view, and says whether it has a target, which a minimised window's lacks.</summary>
    public bool TryGetCullingParameters(out ScriptableCullingParameters parameters)
    {
        parameters = view;
        return TargetTexture is not null;
    }
}
