// What the benchmark gives a host: the structs of host.h.

namespace Bench;

internal enum Setter { Transform, Enabled, Layer, Color }

internal readonly record struct MaterialInput(Vector4 Color, Vector4 Surface);

internal readonly record struct ObjectInput(nint Mesh, nint Material);

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct MeshInput
{
    public fixed float Positions[4 * 3], Normals[4 * 3];
    public fixed ushort Indices[12];
}

[StructLayout(LayoutKind.Sequential)]
internal readonly unsafe struct Items<T> where T : unmanaged
{
    private readonly T* first;
    private readonly nint count;

    public ReadOnlySpan<T> Span => new(first, (int)count);
}

[StructLayout(LayoutKind.Sequential)]
internal readonly unsafe struct SceneInput
{
    public readonly Items<MeshInput> Meshes;
    public readonly Items<MaterialInput> Materials;
    public readonly Items<ObjectInput> Objects;
    public readonly Matrix4x4* Transforms;
    public readonly Items<uint> DepthVertex, GBufferVertex, GBufferFragment;
    public readonly int Size;
}

[StructLayout(LayoutKind.Sequential)]
internal readonly unsafe struct FrameInput
{
    public readonly Matrix4x4 View, Projection;
    public readonly Matrix3x4* Transforms;
}

[StructLayout(LayoutKind.Sequential)]
internal readonly struct Change
{
    public readonly Matrix4x4 Transform;
    public readonly Vector4 Color;
    public readonly int Layer, Enabled;
}
