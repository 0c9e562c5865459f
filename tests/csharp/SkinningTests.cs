// Live bones and baked clips. Each bone slides along the strip, so a cell shows a pose.

namespace Scoria.Tests;

internal static class SkinningTests
{
    public static void LiveBonesMoveVerticesByTheirWeights(Stage s)
    {
        Material material = Tinted.Material(s);
        var skin = new SkinDescriptor(2, [0, 1, 0, 1, 0, 1, 0, 1], [3, 1, 3, 1, 3, 1, 3, 1]);
        VertexAttributeDescriptor[] layout = [new(VertexAttribute.Position, VertexAttributeFormat.Float3, 0)];
        Mesh mesh = Mesh.Create<Vector3, int>(s.Device, Stage.Corners, layout, Stage.Triangles, skin: skin);
        Renderer[] both = [new(s.Device, new(mesh, material, Stage.InCell(0))), Put(s, material)];
        ObjectBlock.Bind<Tinted>(both[0]);
        Renderer.SetBones(both, Slides(0, 8, 0, 5));
        Same(s.Draw(), "..B..W..");
        both[0].SetBones(Slides(4, 0));
        both[1].ResetPose();
        Same((s.Draw(), both[0].GetJoint(0)), ("W..B....", Slides(4)[0]));
    }

    public static void EachRendererPlaysItsClipInItsOwnWay(Stage s)
    {
        Material material = Tinted.Material(s);
        Renderer[] renderers = [Put(s, material), Put(s, material), Put(s, material), Put(s, material)];
        using (var clip = new AnimationClip(s.Device, 2, 7, Slides(0, 0, 0, 7)))
        {
            Renderer.Play(renderers, [new(clip, 8), new(clip, 9, 1, 2), new(clip, 2), new(clip, 2, Looping: false)]);
        }
        s.Device.BeginFrame(10);
        Same(s.Draw(), ".WWW...W");
        SameItems(renderers.Select(renderer => MathF.Round(renderer.GetJoint(1).M41, 3)), 2, 3, 1, 7);
    }

    public static void AJointFollowsAFadeAndLeavesOutTheInverseBindPose(Stage s)
    {
        Renderer renderer = Put(s, Tinted.Material(s));
        renderer.Play(new(new(s.Device, 2, 1, Slides(0, 1), Slides(0, -1)), 0));
        renderer.Play(new(new(s.Device, 2, 1, Slides(0, 5), Slides(0, -1)), 0, Fade: 4));
        s.Device.BeginFrame(3);
        Same((s.Draw(), renderer.GetJoint(1).M41), ("...W....", 4));
    }

    public static void SpansOfTheWrongLengthAndMissingSkinsAreRefused(Stage s)
    {
        Renderer renderer = Put(s, s.Red);
        Throws<ArgumentException>("for each vertex", () =>
            new Mesh(s.Device, Stage.Corners, Stage.Triangles, skin: new(1, [0, 0, 0, 0], [1, 1, 1])));
        Throws<ArgumentException>("per bone", () => new AnimationClip(s.Device, 2, 1, Slides(0, 1, 2)));
        Throws<ArgumentException>("bind pose", () => new AnimationClip(s.Device, 2, 1, Slides(0, 1), Slides(0)));
        Throws<ArgumentException>("divide", () => Renderer.SetBones([renderer, renderer], Slides(0, 1, 2)));
        Throws<ArgumentException>("1 renderers for 0", () => Renderer.Play([renderer], []));
        Throws<ArgumentNullException>("Clip", () => renderer.Play(default));
        Refused(Status.InvalidArgument, "\"walk\"", () => new AnimationClip(s.Device, 1, 0, Slides(0), name: "walk"));
        Refused(Status.InvalidArgument, "no skin", () => s.Put(s.Red, 0).SetBones(Slides(0)));
        Refused(Status.InvalidArgument, "no pose", () => renderer.GetJoint(0));
    }

    /// <summary>A quad in cell 0 that follows bone 1.</summary>
    internal static Renderer Put(Stage s, Material material)
    {
        using var mesh = new Mesh(s.Device, Stage.Corners, Stage.Triangles, skin: new(1, [1, 1, 1, 1], [1, 1, 1, 1]));
        return new(s.Device, new(mesh, material, Stage.InCell(0)));
    }

    internal static Matrix4x4[] Slides(params int[] cells) => [.. cells.Select(cell => Stage.InCell(cell, 0))];
}
