// How a pipeline's code finds its device, which Unity's API never names.

namespace Scoria;

/// <summary>Makes a device this thread's current one, until it is disposed.</summary>
internal readonly ref struct DeviceScope
{
    [ThreadStatic]
    private static GraphicsDevice? current;

    private readonly GraphicsDevice? outer;

    public DeviceScope(GraphicsDevice device) => (outer, current) = (current, device);

    public static GraphicsDevice? Current => current;

    public void Dispose() => current = outer;
}
