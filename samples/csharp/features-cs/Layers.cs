// The layers that the features of pipeline.toml choose by.

namespace Features;

internal static class Layers
{
    public const int Scenery = 0, Guard = 1, Treasure = 2, Portal = 3, BeyondPortal = 4, Held = 5;
}
