// Renderers, and the ways to cull and draw them.

namespace Bench;

internal sealed unsafe partial class Sweep
{
    private static Matrix3x4 Pack(Matrix4x4 m) =>
        new(new(m.M11, m.M21, m.M31, m.M41), new(m.M12, m.M22, m.M32, m.M42), new(m.M13, m.M23, m.M33, m.M43));

    private void Renderers()
    {
        Renderer[] all = ArrayOf<Renderer>(), visible = new Renderer[2 * count];
        var descriptors = ArrayOf<RendererDescriptor>();
        var packed = ArrayOf<Matrix3x4>();
        Mesh otherMesh = Keep(CreateMesh(2));
        Material otherMaterial = Keep(new Material(shader));
        Material[] firstMaterial = [material];
        var bounds = new Bounds { Extents = new(2) };
        Matrix4x4 mirrored = Matrix4x4.CreateScale(-0.01f, 0.01f, 0.01f) * Matrix4x4.CreateTranslation(0, 0, 0.5f);
        AsyncGPUReadbackRequest readback = null!;
        ForSome(count, at => descriptors[at] = new(mesh, material, input.Transforms[at]));
        ForSome(count, at => packed[at] = Pack(input.Transforms[at + 1]));
        Each("create", at => all[at] = CreateRenderer(mesh, material, at));
        Each("destroy", at => all[at].Destroy());
        Step("create-bulk", count, () => Renderer.Create(device, descriptors, all));
        One("replace-one", at =>
        {
            all[at].Destroy();
            all[at] = CreateRenderer(otherMesh, otherMaterial, at);
        });
        Each("move", at => all[at].SetTransform(input.Transforms[at + 1]));
        Step("move-bulk", count, () => Renderer.SetTransforms(all, Transforms(0, count)));
        Step("move-packed", count, () => Renderer.SetTransforms(all, packed));
        Each("set-layer", at => all[at].SetLayer(at % 32));
        Each("set-rendering-layers", at => all[at].SetRenderingLayerMask((uint)at | 1));
        Each("set-priority", at => all[at].SetPriority(input.Sizes[at]));
        Each("set-shadows", at => all[at].SetShadowCastingMode(ShadowCastingMode.Off));
        Each("set-user-value", at => all[at].SetUserValue((uint)at));
        Each("get-user-value", at => all[at].GetUserValue());
        Each("set-bounds", at => all[at].SetLocalBounds(bounds));
        Each("set-material", at => all[at].SetMaterial(otherMaterial));
        Each("set-mesh", at => all[at].SetMesh(otherMesh, firstMaterial));
        Step("request-visible", count, () => readback = Keep(context.RequestVisibleRenderers(Cull())));
        Step("read-visible", count, () => readback.GetVisibleRenderers(visible));
        Each("disable", at => all[at].SetEnabled(false));
        Each("mirror", at => all[at].SetTransform(mirrored));
        Step("destroy-bulk", count, () => Renderer.Destroy(all));
    }

    private void Modes()
    {
        Renderer[] all = CreateRenderers(mesh);
        TimeFrame();
        Step("sort", count, () => sorting = SortingCriteria.CommonTransparent);
        Step("sort-one-more", count, () => CreateRenderer(mesh, material, count));
        sorting = SortingCriteria.Default;
        Step("persistent", count, () => device.SetBatchingMode(BatchingMode.Persistent));
        Each("persistent-set-layer", at => all[at].SetLayer(at % 32));
        Step("none", count, () => device.SetBatchingMode(BatchingMode.None));
        device.SetStaticBatching(0.25f);
        Each("set-static", at =>
        {
            all[at].SetLayer(0);
            all[at].SetStatic(true);
        });
        Step("move-one-static", count, () => all[0].SetTransform(input.Transforms[1]));
        Each("destroy-static", at => all[at].Destroy());
    }

    private void Views()
    {
        var histories = ArrayOf<OcclusionHistory>();
        var readbacks = ArrayOf<AsyncGPUReadbackRequest>();
        var view = new ScriptableCullingParameters();
        var fragments = new byte[sizeof(ulong)];
        void DrawDepth(CullingResults results) => DrawPass(results, DepthOnly, 0, RTClearFlags.Depth);
        void DrawAndResolve(int at)
        {
            CullingResults results = context.Cull(view, histories[at]);
            DrawDepth(results);
            context.ResolveOcclusion(results);
        }
        CreateRenderers(mesh);
        TimeFrame();
        Each("normalize", _ => view.Normalized());
        Each("cull-shadows", _ => DrawDepth(context.CullShadowCasters(view, Cull())));
        Each("create-history", at => histories[at] = new(device));
        Each("resolve-occlusion", DrawAndResolve);
        Each("resolve-occlusion-again", DrawAndResolve);
        Each("release-history", at => histories[at].Dispose());
        Each("count-fragments", at =>
        {
            readbacks[at] = context.RequestFragmentCount();
            DrawDepth(Cull());
        });
        Each("read-fragments", at => ReadBack(readbacks[at], fragments));
        Each("discard", _ =>
        {
            DrawDepth(Cull());
            context.Discard();
        });
    }
}
