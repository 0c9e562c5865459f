// LOD groups, which stand wherever a mesh does.

namespace Scoria;

/// <summary>One level of detail.</summary>
/// <param name="ScreenRelativeTransitionHeight">
/// It shows down to this size: the longest side of the group's box, as a share of the view's height.
/// </param>
/// <param name="Mesh">What it draws.</param>
/// <param name="FirstMaterial">The renderer's material that its first submesh takes; the others follow.</param>
public record struct LOD(float ScreenRelativeTransitionHeight, Mesh Mesh, int FirstMaterial = 0);

public sealed unsafe partial class Mesh
{
    /// <summary>Creates a mesh that draws one of several, by its size on the screen. It keeps them alive.</summary>
    /// <param name="device">The device of the levels' meshes.</param>
    /// <param name="lods">The finest first. Below the size of the last, nothing is drawn.</param>
    /// <param name="crossFade">A level dithers into the next from this share above its size, 0 to 1.</param>
    /// <param name="name">Shown in messages.</param>
    public static Mesh CreateLODGroup(GraphicsDevice device, LOD[] lods, float crossFade = 0, string? name = null)
    {
        ScoriaLodLevel[] levels = Array.ConvertAll(NotNull(lods, nameof(lods)), lod => new ScoriaLodLevel
        {
            Mesh = NotNull(lod.Mesh, nameof(lods)).Handle,
            ScreenSize = lod.ScreenRelativeTransitionHeight,
            FirstMaterial = (uint)lod.FirstMaterial,
        });
        var group = new Mesh(device);
        ScoriaLodGroupDesc desc;
        ScoriaMesh handle;
        Check(scoria_lod_group_desc_init(&desc, SizeOf<ScoriaLodGroupDesc>()));
        fixed (ScoriaLodLevel* first = levels)
        fixed (byte* text = Encode(name))
        {
            desc = desc with { CrossFade = crossFade, Name = text, Levels = first, LevelCount = (nuint)levels.Length };
            Check(scoria_lod_group_create(device.Handle, &desc, &handle), lods);
        }
        group.Id = handle.Id;
        return group;
    }
}
