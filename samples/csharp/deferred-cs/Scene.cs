// The city inside Scoria: uploaded once, after which only the cars' transforms are sent.

namespace Deferred;

internal sealed class Scene
{
    private static readonly string[] Maps = ["_BaseMap", "_EmissionMap", "_MetallicRoughnessMap"];
    private static readonly Sampler Anisotropic = new() { Anisotropy = 4 };
    private static readonly VertexAttributeDescriptor[] VertexLayout =
    [
        new(VertexAttribute.Position, VertexAttributeFormat.Float3, Offset: 0),
        new(VertexAttribute.Normal, VertexAttributeFormat.Float3, Offset: 12),
        new(VertexAttribute.Uv0, VertexAttributeFormat.Float2, Offset: 24),
    ];

    private readonly Car[] cars;
    private readonly Renderer[] carRenderers;
    private readonly Matrix4x4[] carTransforms;

    public Scene(GraphicsDevice device, City city)
    {
        using Shader standard = Shader.Standard(device);
        Texture[] textures = [.. city.Textures.Select(texture => Upload(device, texture))];
        Material[] materials = [.. city.Materials.Select(material => Upload(standard, material, textures))];
        Mesh[] meshes = [.. city.Meshes.Select(mesh => Upload(device, mesh))];
        Material[] slots = [.. city.Slots.Select(material => materials[material])];

        RendererDescriptor Describe(CityObject item) =>
            new(meshes[item.Mesh], slots.AsSpan(item.FirstSlot, item.SlotCount).ToArray(), item.Transform);
        var renderers = new Renderer[city.Objects.Length];
        Renderer.Create(device, [.. city.Objects.Select(Describe)], renderers);

        // The renderers keep alive what they use, so these handles have done their job.
        Array.ForEach<IDisposable>([.. textures, .. materials, .. meshes], resource => resource.Dispose());

        cars = city.Cars;
        carRenderers = [.. cars.Select(car => renderers[car.Object])];
        carTransforms = [.. cars.Select(car => city.Objects[car.Object].Transform)];
    }

    // One call moves them all, and reads both arrays where they are.
    public void MoveCars(float time)
    {
        for (int at = 0; at < cars.Length; at++)
        {
            carTransforms[at].Translation = cars[at].Position(time);
        }
        Renderer.SetTransforms(carRenderers, carTransforms);
    }

    private static Texture Upload(GraphicsDevice device, CityTexture from)
    {
        GraphicsFormat format = from.IsSrgb ? GraphicsFormat.Rgba8Srgb : GraphicsFormat.Rgba8;
        return new(device, new(from.Side, from.Side) { Format = format, GenerateMips = true }, from.Texels);
    }

    private static Material Upload(Shader shader, CityMaterial from, Texture[] textures)
    {
        var material = new Material(shader, "city");
        material.SetColor("_BaseColor", from.BaseColor);
        material.SetVector("_EmissionColor", from.EmissionColor);
        material.SetFloat("_Roughness", from.Roughness);
        material.SetFloat("_Metallic", from.Metallic);
        material.SetInteger("_ShadingModel", from.ShadingModel);
        foreach ((string map, int texture) in Maps.Zip(from.Maps).Where(pair => pair.Second >= 0))
        {
            material.SetTexture(map, textures[texture], Anisotropic);
            material.SetVector($"{map}_ST", from.Tiling);
        }
        return material;
    }

    private static Mesh Upload(GraphicsDevice device, CityMesh from)
    {
        static SubMeshDescriptor Describe(IndexRange part) =>
            new() { FirstIndex = part.First, IndexCount = part.Count };
        SubMeshDescriptor[] subMeshes = [.. from.SubMeshes.Select(Describe)];
        return Mesh.Create<Vertex, ushort>(device, from.Vertices, VertexLayout, from.Indices, subMeshes);
    }
}
