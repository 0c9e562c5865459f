// A smooth sphere around the origin, one unit across.

namespace Features;

internal static class Sphere
{
    private const int Rings = 16, Segments = 32, Row = Segments + 1;

    public static Mesh Create(GraphicsDevice device)
    {
        static Vector3 Normal(int vertex) => Vector3.Transform(
            Vector3.UnitY,
            Quaternion.CreateFromYawPitchRoll(vertex % Row * MathF.Tau / Segments, vertex / Row * MathF.PI / Rings, 0));
        static int[] Quad(int first) => [first, first + Row, first + Row + 1, first, first + Row + 1, first + 1];

        Vector3[] normals = [.. Enumerable.Range(0, (Rings + 1) * Row).Select(Normal)];
        int[] indices = [.. Enumerable.Range(0, Rings * Row).Where(first => first % Row < Segments).SelectMany(Quad)];
        return new(device, normals.Select(normal => normal / 2).ToArray(), indices, normals, name: "sphere");
    }
}
