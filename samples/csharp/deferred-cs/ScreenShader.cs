// The sample's own shader, whose passes all cover the screen. Its textures come from the globals.

namespace Deferred;

internal static class ScreenShader
{
    public static readonly ShaderTagId Lighting = new("Lighting"), Water = new("Water");
    public static readonly ShaderTagId ToneMap = new("ToneMap"), Inspect = new("Inspect");

    public static Shader Create(GraphicsDevice device)
    {
        byte[] vertex = CityFiles.Read("fullscreen.vert.spv");
        ShaderPass Pass(string tag, string fragment) => new(tag, vertex, CityFiles.Read($"{fragment}.frag.spv"));

        ShaderPass water = Pass("Water", "water");
        // The reflection adds to what is lit.
        water.BlendState = water.BlendState with { Color = new(BlendMode.One, BlendMode.One) };
        return new(device, new ShaderDescriptor("Screen")
        {
            Passes = { Pass("Lighting", "lighting"), water, Pass("ToneMap", "tone_map"), Pass("Inspect", "inspect") },
        });
    }
}
