// The per-object layouts that several tests bind.

namespace Scoria.Tests;

/// <summary>Blue by default. The shader object.vert draws it.</summary>
internal sealed class Tinted : ObjectLayout<Tinted>
{
    public static readonly Vector4 Red = new(1, 0, 0, 1), Green = new(0, 1, 0, 1), Blue = new(0, 0, 1, 1);
    public static readonly ObjectProperty Tint = Instance.GetProperty("_Tint");

    /// <summary>Draws a renderer that has this layout in its tint, and any other in white.</summary>
    public static Material Material(Stage s)
    {
        Material material = s.Painting("object.vert");
        material.SetInteger("_Signature", (int)Instance.Signature);
        return material;
    }

    protected override void Define(ObjectLayoutBuilder builder) => builder.AddColor("_Tint", Blue).AddInteger("_Count");

    /// <summary>The properties, as an instancer takes them.</summary>
    public record struct Values(Vector4 Tint, int Count);
}

/// <summary>One property of each type, whose defaults count up from 1.</summary>
internal sealed class Everything : ObjectLayout<Everything>
{
    public static readonly string[] Names = ["_Int", "_Float", "_Vector", "_Color", "_Matrix"];

    protected override void Define(ObjectLayoutBuilder builder) => builder
        .AddInteger("_Int", 1)
        .AddFloat("_Float", 2)
        .AddVector("_Vector", new(3, 4, 5, 6))
        .AddColor("_Color", new(7, 8, 9, 10))
        .AddMatrix("_Matrix", Matrix4x4.CreateTranslation(11, 12, 13));
}
