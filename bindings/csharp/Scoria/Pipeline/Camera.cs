// What the host tells a pipeline about each picture that it wants.

namespace Scoria;

/// <summary>A view, and the target to draw it to. It is plain data, which only a pipeline gives a meaning.</summary>
public unsafe class Camera
{
    private ScriptableCullingParameters view = new();
    private ScoriaCamera desc;

    /// <summary>Starts from the defaults, with identity matrices and no target.</summary>
    public Camera()
    {
        ScoriaCamera defaults;
        Check(scoria_camera_init(&defaults, SizeOf<ScoriaCamera>()));
        desc = defaults;
    }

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

    /// <inheritdoc cref="ScoriaView.LodBias"/>
    public float LodBias { get => view.LodBias; set => view.LodBias = value; }

    /// <summary>The layers to draw, for <see cref="FilteringSettings.LayerMask"/>. The default is all.</summary>
    public int CullingMask { get => (int)desc.LayerMask; set => desc.LayerMask = (uint)value; }

    /// <summary>The linear colour to clear to.</summary>
    public Vector4 BackgroundColor { get => desc.Background; set => desc.Background = value; }

    /// <summary>A render texture, or a window's back buffer of this frame. With null, nothing is drawn.</summary>
    public Texture? TargetTexture { get; set; }

    /// <summary>The mip of the target to draw to.</summary>
    public int TargetMipLevel { get => (int)desc.Target.Mip; set => desc.Target.Mip = (uint)value; }

    /// <summary>The layer of the target to draw to, or its <see cref="CubemapFace"/>.</summary>
    public int TargetDepthSlice { get => (int)desc.Target.Layer; set => desc.Target.Layer = (uint)value; }

    /// <summary>The part of the target that it fills, from the top left. The default, all zeros, is all.</summary>
    public Rect PixelRect { get => desc.Viewport; set => desc.Viewport = value; }

    /// <inheritdoc cref="ScoriaCamera.Order"/>
    public int Order { get => desc.Order; set => desc.Order = value; }

    /// <inheritdoc cref="ScoriaCamera.CameraType"/>
    public CameraType CameraType { get => desc.CameraType; set => desc.CameraType = value; }

    /// <inheritdoc cref="ScoriaCamera.Overlay"/>
    public bool IsOverlay { get => desc.Overlay; set => desc.Overlay = value; }

    /// <inheritdoc cref="ScoriaCamera.Skybox"/>
    public bool RenderSkybox { get => desc.Skybox; set => desc.Skybox = value; }

    /// <inheritdoc cref="ScoriaCamera.Shadows"/>
    public bool RenderShadows { get => desc.Shadows; set => desc.Shadows = value; }

    /// <inheritdoc cref="ScoriaCamera.PostProcessing"/>
    public bool RenderPostProcessing { get => desc.PostProcessing; set => desc.PostProcessing = value; }

    /// <inheritdoc cref="ScoriaCamera.Exposure"/>
    public float Exposure { get => desc.Exposure; set => desc.Exposure = value; }

    /// <inheritdoc cref="ScoriaCamera.DebugView"/>
    public DebugView DebugView { get => desc.DebugView; set => desc.DebugView = value; }

    /// <summary>The width of <see cref="PixelRect"/>, or by default of the target's mip. With neither, 0.</summary>
    public int PixelWidth => PixelSide(PixelRect.Width, TargetTexture?.Width);

    /// <summary>The height of <see cref="PixelRect"/>, or by default of the target's mip. With neither, 0.</summary>
    public int PixelHeight => PixelSide(PixelRect.Height, TargetTexture?.Height);

    /// <summary>Gives the camera's view, and says whether it has a target, which a minimised window's lacks.</summary>
    public bool TryGetCullingParameters(out ScriptableCullingParameters parameters)
    {
        parameters = view;
        return TargetTexture is not null;
    }

    /// <summary>The native form, given room for the view that it points to.</summary>
    internal ScoriaCamera ToNative(ScoriaView* room)
    {
        *room = view.View;
        return desc with { View = room, Target = desc.Target with { Texture = TargetTexture?.Handle ?? default } };
    }

    private int PixelSide(uint ofRect, int? ofTarget) =>
        ofRect != 0 ? (int)ofRect : ofTarget is int side ? Math.Max(side >> TargetMipLevel, 1) : 0;
}
