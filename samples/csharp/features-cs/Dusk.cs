// A low sun, and the sky that goes with it.

namespace Features;

internal static class Dusk
{
    private const int Side = 32;
    private static readonly Vector3 ToSun = Vector3.Normalize(new(-0.8f, 0.5f, 0.25f));

    public static EnvironmentLighting Environment => new() { SunDirection = -ToSun, SunColor = new(2.2f, 1.45f, 0.9f) };

    public static Texture CreateSky(GraphicsDevice device)
    {
        var texels = new List<Half>();
        for (int at = 0; at < 6 * Side * Side; at++)
        {
            (float u, float v) = ((at % Side + 0.5f) * 2 / Side - 1, (at / Side % Side + 0.5f) * 2 / Side - 1);
            Vector3[] faces =
                [new(1, -v, -u), new(-1, -v, u), new(u, 1, v), new(u, -1, -v), new(u, -v, 1), new(-u, -v, -1)];
            Vector3 color = Radiance(Vector3.Normalize(faces[at / (Side * Side)]));
            texels.AddRange([(Half)color.X, (Half)color.Y, (Half)color.Z, Half.One]);
        }
        var cube = new TextureDescriptor(Side, Side) { Dimension = TextureDimension.Cube };
        cube.Format = GraphicsFormat.Rgba16f;
        return new(device, cube, MemoryMarshal.AsBytes(CollectionsMarshal.AsSpan(texels)));
    }

    private static Vector3 Radiance(Vector3 direction)
    {
        float sunward = 0.5f + Vector3.Dot(direction, ToSun) / 2;
        var horizon = Vector3.Lerp(new(0.3f, 0.16f, 0.26f), new(1, 0.45f, 0.2f), sunward);
        Vector3 pole = direction.Y > 0 ? new(0.05f, 0.1f, 0.28f) : new(0.04f, 0.04f, 0.08f);
        return Vector3.Lerp(pole, horizon, MathF.Exp(-5 * MathF.Abs(direction.Y)));
    }
}
