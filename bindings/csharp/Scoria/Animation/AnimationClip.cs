// Baked clips, and how a renderer plays one.

namespace Scoria;

/// <summary>The bone matrices of an animation, frame by frame. A renderer keeps the clip that it plays.</summary>
public sealed unsafe class AnimationClip : GraphicsResource
{
    /// <summary>Bakes a clip, for any number of renderers.</summary>
    /// <param name="device">The device that plays it.</param>
    /// <param name="boneCount">The matrices in each frame.</param>
    /// <param name="duration">The seconds from the first frame to the last. A loop ends with its first again.</param>
    /// <param name="joints">Frame after frame, for each bone: its joint's space to object space.</param>
    /// <param name="inverseBindPoses">For each bone: the mesh's space to its joint's, unless joints include it.</param>
    /// <param name="name">Shown in messages.</param>
    public AnimationClip(
        GraphicsDevice device,
        int boneCount,
        float duration,
        ReadOnlySpan<Matrix4x4> joints,
        ReadOnlySpan<Matrix4x4> inverseBindPoses = default,
        string? name = null) : base(device)
    {
        Require(boneCount > 0 && joints.Length % boneCount == 0, "each frame needs a matrix per bone", nameof(joints));
        bool fits = inverseBindPoses.IsEmpty || inverseBindPoses.Length == boneCount;
        Require(fits, "each bone needs one inverse bind pose", nameof(inverseBindPoses));
        ScoriaAnimationClipDesc desc;
        ScoriaAnimationClip handle;
        Check(scoria_animation_clip_desc_init(&desc, SizeOf<ScoriaAnimationClipDesc>()));
        fixed (byte* text = Encode(name))
        fixed (Matrix4x4* firstJoint = joints.Items(), firstPose = inverseBindPoses.Items())
        {
            desc.Name = text;
            desc.BoneCount = (uint)boneCount;
            desc.FrameCount = (uint)(joints.Length / boneCount);
            desc.Duration = duration;
            desc.Joints = (float*)firstJoint;
            desc.InverseBindPoses = (float*)firstPose;
            Check(scoria_animation_clip_create(device.Handle, &desc, &handle));
        }
        Id = handle.Id;
    }

    /// <summary>The handle, for the raw layer.</summary>
    public ScoriaAnimationClip Handle => new() { Id = Id };

    private protected override Status ReleaseHandle(ulong id) => scoria_animation_clip_release(new() { Id = id });
}

/// <summary>How a renderer plays a clip. At time t it shows <c>Offset + (t - StartTime) * Speed</c>.</summary>
/// <param name="Clip">What it plays.</param>
/// <param name="StartTime">On the clock that each frame is begun with.</param>
/// <param name="Offset">In seconds of the clip.</param>
/// <param name="Speed">0 holds the pose, and below that it plays backwards.</param>
/// <param name="Looping">Whether it repeats. Otherwise it holds its first pose before it, and its last after.</param>
/// <param name="Fade">The seconds from the start time over which the earlier pose fades out.</param>
public record struct Playback(
    AnimationClip Clip,
    double StartTime,
    float Offset = 0,
    float Speed = 1,
    bool Looping = true,
    float Fade = 0)
{
    internal readonly unsafe ScoriaPlayback ToNative()
    {
        ScoriaPlayback native;
        Check(scoria_playback_init(&native, SizeOf<ScoriaPlayback>()));
        native.Clip = NotNull(Clip, nameof(Clip)).Handle;
        native.StartTime = StartTime;
        native.Offset = Offset;
        native.Speed = Speed;
        native.Looping = Looping;
        native.Fade = Fade;
        return native;
    }
}
