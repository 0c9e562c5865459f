// LOD groups. The strip is one unit high, so a quad's screen size is the LOD bias.

namespace Scoria.Tests;

internal static class LodTests
{
    public static void TheBiasChoosesTheLevelForACameraAndItsShadows(Stage s)
    {
        PutGroup(s);
        s.Camera.TryGetCullingParameters(out ScriptableCullingParameters light);
        foreach ((float bias, string picture) in new[] { (1, ".R......"), (0.3f, ".G......"), (0.2f, "........") })
        {
            s.Camera.LodBias = bias;
            Same(s.Draw(), picture);
            s.Context.DrawRenderers(s.Context.CullShadowCasters(light, s.Begin()), new(Stage.PaintPass), new());
            Same(s.Picture(), picture);
        }
    }

    public static void BadLevelsAreRefused(Stage s)
    {
        LOD[] rising = [new(0.25f, s.Quad), new(0.5f, s.Quad)];
        Refused(Status.InvalidArgument, "pine", () => Mesh.CreateLODGroup(s.Device, rising, name: "pine"));
        Refused(Status.InvalidArgument, "fade", () => Mesh.CreateLODGroup(s.Device, [rising[0]], crossFade: 2));
        Throws<ArgumentNullException>("lods", () => Mesh.CreateLODGroup(s.Device, [default]));
    }

    /// <summary>Puts one in cell 1: red down to a bias of a half, and green down to a quarter.</summary>
    internal static Renderer PutGroup(Stage s)
    {
        using var group = Mesh.CreateLODGroup(s.Device, [new(0.5f, s.Quad), new(0.25f, s.Quad, FirstMaterial: 1)]);
        return new(s.Device, new(group, [s.Red, s.Green], Stage.InCell(1)));
    }
}
