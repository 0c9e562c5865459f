// The sample's own shader, whose passes all cover the screen. Its textures come from the globals.

namespace Deferred;

internal static class ScreenShader
{
    public static readonly ShaderTagId Lighting = new("Lighting"), Water = new("Water");
    public static readonly ShaderTagId ToneMap = new("ToneMap"), Inspect = new("Inspect");

    public static Shader Create(GraphicsDevice device)
    {
        byte[] vertex = CityFiles.Read("fullscreen.vert.spv");
        ShaderPass Pass(string tag, string fragment) => new(tag, vertex, CityFiles.Read($"{fragment}.frag.spv"))
        {
            DepthTest = DepthTest.Always,
            DepthWrite = false,
            Cull = CullMode.None,
        };

        ShaderPass water = Pass("Water", "water");
        water.ColorBlend.Dst = BlendMode.One; // The reflection adds to what is lit.
        return new(device, new ShaderDescriptor("Screen")
        {
            Passes = { Pass("Lighting", "lighting"), water, Pass("ToneMap", "tone_map"), Pass("Inspect", "inspect") },
        });
    }
}
