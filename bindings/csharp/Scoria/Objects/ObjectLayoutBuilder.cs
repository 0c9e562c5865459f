// What a layout's Define adds its properties to.

using System.Linq;

namespace Scoria;

/// <summary>Collects properties with their defaults. Shaders read each by its name, an ASCII identifier.</summary>
public sealed unsafe class ObjectLayoutBuilder
{
    private readonly List<(string Name, PropertyType Type, ShaderValue Default)> properties = [];

    internal ObjectLayoutBuilder()
    {
    }

    /// <summary>Adds an int.</summary>
    public ObjectLayoutBuilder AddInteger(string name, int value = 0) => Add(name, PropertyType.Int, value);

    /// <summary>Adds a float.</summary>
    public ObjectLayoutBuilder AddFloat(string name, float value = 0) => Add(name, PropertyType.Float, value);

    /// <summary>Adds four floats.</summary>
    public ObjectLayoutBuilder AddVector(string name, Vector4 value = default) => Add(name, PropertyType.Float4, value);

    /// <summary>Adds a colour, which is linear.</summary>
    public ObjectLayoutBuilder AddColor(string name, Vector4 color) => Add(name, PropertyType.Color, color);

    /// <summary>Adds a matrix.</summary>
    public ObjectLayoutBuilder AddMatrix(string name, Matrix4x4 value) => Add(name, PropertyType.Matrix, value);

    internal ScoriaObjectLayout Declare(string identifier)
    {
        using var pins = new Pins();
        ScoriaPropertyDesc* descs = pins.Add(properties.Select(property => new ScoriaPropertyDesc
        {
            Name = pins.Add(Encode(property.Name)?.ToArray()),
            PropertyType = property.Type,
            Integer = property.Default.Native.Integer,
            Floats = property.Default.Native.Floats,
        }).ToArray());
        ScoriaObjectLayout handle;
        fixed (byte* text = Encode(identifier))
        {
            Check(scoria_object_layout_declare(text, descs, (nuint)properties.Count, &handle));
        }
        return handle;
    }

    private ObjectLayoutBuilder Add(string name, PropertyType type, ShaderValue value)
    {
        properties.Add((NotNull(name, nameof(name)), type, value));
        return this;
    }
}
