// An asset's list of features.

using System.Collections.ObjectModel;

namespace Scoria;

/// <summary>Makes an asset dirty when the list changes, or a built-in feature in it.</summary>
internal sealed class FeatureList<T>(RenderPipelineAsset asset) : Collection<T> where T : class
{
    protected override void InsertItem(int index, T item)
    {
        base.InsertItem(index, NotNull(item, nameof(item)));
        if (item is BuiltInFeature feature)
        {
            feature.Changed += asset.SetDirty;
        }
        asset.SetDirty();
    }

    protected override void RemoveItem(int index)
    {
        if (this[index] is BuiltInFeature feature)
        {
            feature.Changed -= asset.SetDirty;
        }
        base.RemoveItem(index);
        asset.SetDirty();
    }

    protected override void SetItem(int index, T item)
    {
        InsertItem(index, item);
        RemoveItem(index + 1);
    }

    protected override void ClearItems()
    {
        while (Count > 0)
        {
            RemoveItem(Count - 1);
        }
    }
}
