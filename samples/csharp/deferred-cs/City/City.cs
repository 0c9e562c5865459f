// The city as plain data. samples/city/city_file.h defines the format; the structs here have its layout.

namespace Deferred;

internal sealed record City(
    CityCamera Camera,
    Sun Sun,
    CityTexture[] Textures,
    CityMaterial[] Materials,
    CityMesh[] Meshes,
    int[] Slots,
    CityObject[] Objects,
    Car[] Cars);

internal readonly record struct CityCamera(
    Vector3 Eye, Vector3 Focus, Matrix4x4 View, Matrix4x4 Mirror, Matrix4x4 MirroredView, Matrix4x4 Projection);

internal readonly record struct Sun(Vector3 ToSun, Matrix4x4 View, Matrix4x4 Projection, Matrix4x4 WorldToShadow);

internal sealed record CityTexture(int Side, bool IsSrgb, byte[] Texels);

internal readonly record struct CityMaterial(
    Vector4 BaseColor,
    Vector3 EmissionColor,
    float Roughness,
    float Metallic,
    int ShadingModel,
    int BaseMap,
    int EmissionMap,
    int MetallicRoughnessMap,
    Vector4 Tiling)
{
    public int[] Maps => [BaseMap, EmissionMap, MetallicRoughnessMap];
}

internal readonly record struct Vertex(Vector3 Position, Vector3 Normal, Vector2 Uv);

internal readonly record struct IndexRange(uint First, uint Count);

internal sealed record CityMesh(Vertex[] Vertices, ushort[] Indices, IndexRange[] SubMeshes);

internal readonly record struct CityObject(int Mesh, int FirstSlot, int SlotCount, Matrix4x4 Transform);

internal readonly record struct Car(
    int Object, Vector3 Start, Vector3 Heading, float LaneLength, float Offset, float Speed)
{
    public Vector3 Position(float time) => Start + Heading * ((Offset + Speed * time) % LaneLength);
}
