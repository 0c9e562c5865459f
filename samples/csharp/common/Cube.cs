// A cube around the origin, with flat faces.

namespace Samples;

internal static class Cube
{
    public static Mesh Create(GraphicsDevice device, float side)
    {
        (List<Vector3> positions, List<Vector3> normals, List<int> indices) = ([], [], []);
        Vector3[] axes = [Vector3.UnitX, Vector3.UnitY, Vector3.UnitZ];
        foreach (Vector3 normal in axes.Concat(axes.Select(Vector3.Negate)))
        {
            var right = new Vector3(normal.Y, normal.Z, normal.X);
            var up = Vector3.Cross(normal, right);
            Vector3[] corners = [-right - up, right - up, right + up, -right + up];
            int first = positions.Count;
            indices.AddRange([first, first + 1, first + 2, first, first + 2, first + 3]);
            positions.AddRange(corners.Select(corner => (normal + corner) * side / 2));
            normals.AddRange(corners.Select(_ => normal));
        }
        return new(device, positions.ToArray(), indices.ToArray(), normals.ToArray(), name: "cube");
    }
}
