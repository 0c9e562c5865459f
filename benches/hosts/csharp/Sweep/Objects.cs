// What each object has of its own: values, instances and poses.

namespace Bench;

internal sealed unsafe partial class Sweep
{
    private void Objects()
    {
        Renderer[] all = CreateRenderers(mesh);
        var blocks = ArrayOf<ObjectBlock>();
        var tints = ArrayOf<Vector4>();
        int id = Shader.PropertyToID("_Tint");
        TimeFrame();
        Each("bind", at => blocks[at] = ObjectBlock.Bind<Painted>(all[at]));
        Each("set", at => blocks[at].SetColor(Painted.Tint, Noise<Vector4>(1, at)[0]));
        Each("get", at => tints[at] = blocks[at].GetColor(Painted.Tint));
        Each("set-by-id", at => blocks[at].SetColor(id, Noise<Vector4>(1, at + 1)[0]));
        Each("get-by-id", at => tints[at] = blocks[at].GetColor(id));
        Each("set-by-name", at => blocks[at].SetColor("_Tint", Noise<Vector4>(1, at)[0]));
        Each("get-by-name", at => tints[at] = blocks[at].GetColor("_Tint"));
        Step("set-bulk", count, () => ObjectBlock.SetColors(blocks, Painted.Tint, Noise<Vector4>(count)));
        Step("get-bulk", count, () => ObjectBlock.GetColors(blocks, Painted.Tint, tints));
        One("set-one", at => blocks[at].SetColor(Painted.Tint, Noise<Vector4>(1, 1)[0]));
        Each("unbind", at => ObjectBlock.Unbind(all[at]));
        Step("bind-bulk", count, () => ObjectBlock.Bind<Painted>(all, blocks));
        device.SetObjectUpload(ObjectUpload.Copies);
        Some("set-by-copies", count / 10, at => blocks[at].SetColor(Painted.Tint, Noise<Vector4>(1, at)[0]));
    }

    private void Layouts()
    {
        var all = ArrayOf<ObjectLayout>();
        Renderer[] renderers = CreateRenderers(mesh);
        TimeFrame();
        Each("declare", at => _ = (all[at] = new NewLayout()).Handle);
        Each("describe", at => _ = all[at].Signature + all[at].Stride + all[at].GetProperty("_Tint").Offset);
        Each("bind", at => ObjectBlock.Bind(renderers[at], all[at]));
        Step("write-include", count, () => ObjectLayout.WriteInclude(input.Path, all));
        Step("check-include", count, () => ObjectLayout.IsIncludeCurrent(input.Path, all));
    }

    private void Instances()
    {
        Mesh[] kinds = Keep<Mesh[]>([mesh, CreateMesh(2)]);
        var instancer = new Instancer(device);
        void Fill(string name, Action submit) => Step(name, count, () =>
        {
            instancer.Begin();
            submit();
            instancer.Flush();
        });
        void SubmitOne(int kind, int at) => instancer.Submit(kinds[kind % 2], material, input.Transforms[at]);
        Fill("submit-bulk", () => instancer.Submit(mesh, material, Transforms(0, count)));
        Fill("submit-bulk-again", () => instancer.Submit(mesh, material, Transforms(1, count)));
        Fill("submit", () => ForSome(count, at => SubmitOne(at, at)));
        Fill("submit-again", () => ForSome(count, at => SubmitOne(input.Sizes[at], at)));
        Step("release", count, instancer.Dispose);
    }

    private void Animation()
    {
        int kinds = count / 20;
        Mesh CreateSkinned() => CreateMesh(1, new(1, [0, 3, Bones - 1], Noise<float>(3)));
        Renderer[] all = CreateRenderers(Keep(CreateSkinned()));
        var skins = ArrayOf<Mesh>();
        var clips = new List<AnimationClip>(kinds);
        TimeFrame();
        Some("create-clip", kinds, at =>
            clips.Add(new(device, Bones, 1, Transforms(at, Bones * (1 + input.Sizes[at])))));
        Each("play", at => all[at].Play(new(clips[at % kinds], 0)));
        Each("fade", at => all[at].Play(new(clips[at / 20], 0, Fade: 0.5f)));
        Each("get-joint", at => all[at].GetJoint(3));
        Each("set-bones", at => all[at].SetBones(Transforms(at, Bones)));
        Step("set-bones-bulk", count, () => Renderer.SetBones(all, Transforms(0, Bones * count)));
        Each("reset-pose", at => all[at].ResetPose());
        ForSome(count, at => skins[at] = CreateSkinned());
        Each("play-own-mesh", at =>
        {
            all[at].SetMesh(skins[at], [material]);
            all[at].Play(new(clips[at % kinds], 0));
        });
        Each("release-own-mesh", at =>
        {
            all[at].Destroy();
            skins[at].Dispose();
        });
        Step("release-clip", kinds, () => clips.ForEach(clip => clip.Dispose()));
    }

    // Each is new to the process, which keeps every layout.
    private sealed class NewLayout : ObjectLayout<NewLayout>
    {
        private static int declared;

        public override string Identifier { get; } = $"FromCSharp{declared++}";

        protected override void Define(ObjectLayoutBuilder builder) => builder.AddColor("_Tint", Vector4.One);
    }
}
