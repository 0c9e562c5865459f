// Posing renderers whose meshes have a skin, singly and in bulk.

namespace Scoria;

public readonly unsafe partial record struct Renderer
{
    /// <summary>Poses each renderer with its equal share of the bones, in place of any clip.</summary>
    public static void SetBones(ReadOnlySpan<Renderer> renderers, ReadOnlySpan<Matrix4x4> bones)
    {
        int each = renderers.IsEmpty ? 0 : bones.Length / renderers.Length;
        Require(each * renderers.Length == bones.Length, "the bones do not divide among the renderers", nameof(bones));
        fixed (ScoriaRenderer* first = Handles(renderers))
        fixed (Matrix4x4* matrices = bones.Items())
        {
            Check(scoria_renderers_set_bones(first, (nuint)renderers.Length, 0, (float*)matrices, (uint)each, 0));
        }
    }

    /// <inheritdoc cref="scoria_renderers_play"/>
    public static void Play(ReadOnlySpan<Renderer> renderers, ReadOnlySpan<Playback> playbacks)
    {
        nuint count = SameLength(renderers.Length, playbacks.Length, nameof(renderers));
        using var natives = new Scratch<ScoriaPlayback>(playbacks.Length);
        for (int at = 0; at < playbacks.Length; at++)
        {
            natives.Span[at] = playbacks.Items()[at].ToNative();
        }
        fixed (ScoriaRenderer* first = Handles(renderers))
        fixed (ScoriaPlayback* list = natives.Span)
        {
            Check(scoria_renderers_play(first, count, 0, list, 0));
        }
        foreach (ref readonly Playback playback in playbacks.Items())
        {
            GC.KeepAlive(playback.Clip);
        }
    }

    /// <inheritdoc cref="scoria_renderers_reset_pose"/>
    public static void ResetPose(ReadOnlySpan<Renderer> renderers)
    {
        fixed (ScoriaRenderer* first = Handles(renderers))
        {
            Check(scoria_renderers_reset_pose(first, (nuint)renderers.Length, 0));
        }
    }

    /// <summary>Poses the renderer, in place of any clip. A bone is <c>inverseBindPose * jointToObject</c>.</summary>
    public void SetBones(ReadOnlySpan<Matrix4x4> bones) => SetBones(stackalloc[] { this }, bones);

    /// <summary>Plays a clip. The GPU advances the time, so from then on it costs the CPU nothing.</summary>
    public void Play(Playback playback) => Play(stackalloc[] { this }, One(ref playback));

    /// <summary>Takes the renderer back to its mesh's own shape, and lets go of its clip.</summary>
    public void ResetPose() => ResetPose(stackalloc[] { this });

    /// <summary>
    /// A joint's space to object space, at the frame's time and with any fade. Times the renderer's transform, it
    /// places an attachment. For live bones it is the matrix that was given.
    /// </summary>
    public Matrix4x4 GetJoint(int joint)
    {
        Matrix4x4 matrix;
        Check(scoria_renderer_joint(Handle, (uint)joint, (float*)&matrix));
        return matrix;
    }
}
