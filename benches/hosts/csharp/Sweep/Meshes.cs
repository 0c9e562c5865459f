// Meshes and LOD groups.

namespace Bench;

internal sealed unsafe partial class Sweep
{
    private static readonly VertexAttributeDescriptor[] Positions =
        [new(VertexAttribute.Position, VertexAttributeFormat.Float3, 0)];

    private void UpdateVertices(Mesh updated, int first, int length) =>
        updated.SetVertexBufferData(Noise<Vector3>(length, 3), Positions, first);

    private void UpdateIndices(Mesh updated, int length) =>
        updated.SetIndexBufferData(new ReadOnlySpan<int>(input.Indices, length));

    private void Meshes()
    {
        var meshes = ArrayOf<Mesh>();
        var renderers = ArrayOf<Renderer>();
        Each("create", at => meshes[at] = CreateMesh(input.Sizes[at]));
        Each("use", at => renderers[at] = CreateRenderer(meshes[at], material, at));
        One("change-nothing", _ => { });
        Each("update-vertices", at => UpdateVertices(meshes[at], 0, 3 * input.Sizes[at]));
        Each("update-indices", at => UpdateIndices(meshes[at], 3 * input.Sizes[at]));
        One("update-one", at => UpdateVertices(meshes[at], 0, 3));
        One("add-one", at => CreateRenderer(Keep(CreateMesh(64)), material, at));
        Each("stop-using", at => renderers[at].Destroy());
        Some("release", count / 2, at => meshes[at].Dispose());
        Some("fill-gaps", count / 2, at => meshes[at] = CreateMesh(65 - input.Sizes[at]));
    }

    private void Lods()
    {
        Mesh[] meshes = ArrayOf<Mesh>(), groups = ArrayOf<Mesh>();
        var renderers = ArrayOf<Renderer>();
        ForSome(count, at => meshes[at] = CreateMesh(2));
        TimeFrame();
        Each("create", at => groups[at] = Mesh.CreateLODGroup(device, [new(0.01f, meshes[at]), new(0.001f, mesh)]));
        Each("use", at => renderers[at] = CreateRenderer(groups[at], material, at));
        Each("update-level", at => UpdateVertices(meshes[at], 0, 6));
        One("update-one", at => UpdateVertices(meshes[at], 0, 3));
        Each("release", at =>
        {
            renderers[at].Destroy();
            groups[at].Dispose();
        });
    }

    private void Geometry()
    {
        Mesh large = null!;
        Step("create", count, () => large = CreateMesh(count));
        Step("update-vertices", count, () => UpdateVertices(large, 0, 3 * count));
        Step("update-indices", count, () => UpdateIndices(large, 3 * count));
        Some("update-ranges", count / 10, at => UpdateVertices(large, 3 * at, 3));
        One("update-one", at => UpdateVertices(large, 3 * at, 3));
        Step("release", count, large.Dispose);
    }
}
