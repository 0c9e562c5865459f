// The skin of a mesh to create.

namespace Scoria;

/// <summary>Which bones move each vertex of a mesh. The default is no skin.</summary>
/// <param name="weightsPerVertex">1, 2 or 4.</param>
/// <param name="joints">That many for each vertex. One whose weight is 0 is ignored.</param>
/// <param name="weights">One for each joint. Those of a vertex are scaled to add up to 1.</param>
public readonly ref struct SkinDescriptor(
    int weightsPerVertex,
    ReadOnlySpan<ushort> joints,
    ReadOnlySpan<float> weights)
{
    internal int WeightsPerVertex { get; } = weightsPerVertex;

    internal ReadOnlySpan<ushort> Joints { get; } = joints;

    internal ReadOnlySpan<float> Weights { get; } = weights;
}
