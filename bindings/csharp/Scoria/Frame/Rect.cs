// The part of Rect that is not generated.

namespace Scoria;

public partial struct Rect
{
    /// <summary>A rectangle from its top left corner and its size, in pixels.</summary>
    public Rect(int x, int y, int width, int height) => (X, Y, Width, Height) = (x, y, (uint)width, (uint)height);
}
