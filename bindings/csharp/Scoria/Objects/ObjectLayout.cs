// Layouts of per-object values, and their include. A layout is declared to the library at its first use, so that a
// fault in one throws there, and not from a type initialiser.

using System.Diagnostics.CodeAnalysis;
using System.Linq;
using System.Threading;

namespace Scoria;

/// <summary>
/// The properties of a per-object record. It lasts for the process, and suits every device. To make one, derive from
/// <see cref="ObjectLayout{T}"/>.
/// </summary>
public abstract unsafe class ObjectLayout
{
    private ulong id;

    private protected ObjectLayout()
    {
    }

    /// <summary>What shaders select it by, after <c>SCORIA_LAYOUT_</c>. The default is the class's name.</summary>
    public virtual string Identifier => GetType().Name;

    /// <summary>The handle, for the raw layer.</summary>
    /// <exception cref="ScoriaException">A name is no ASCII identifier or comes twice, or there is none.</exception>
    public ScoriaObjectLayout Handle => new() { Id = id != 0 ? id : Declare() };

    /// <summary>A record's first word: a checksum of the identifier, names, types, offsets and defaults.</summary>
    public uint Signature
    {
        get
        {
            uint signature;
            Check(scoria_object_layout_signature(Handle, &signature));
            return signature;
        }
    }

    /// <summary>The bytes of a record.</summary>
    public int Stride
    {
        get
        {
            uint stride;
            Check(scoria_object_layout_stride(Handle, &stride));
            return (int)stride;
        }
    }

    /// <summary>Writes the include that gives GLSL and HLSL these layouts, unless the file is current.</summary>
    /// <exception cref="ScoriaException">Two different layouts have one identifier.</exception>
    public static void WriteInclude(string path, params ObjectLayout[] layouts)
    {
        fixed (ScoriaObjectLayout* handles = Handles(layouts))
        fixed (byte* text = Encode(NotNull(path, nameof(path))))
        {
            Check(scoria_object_include_write(handles, (nuint)layouts.Length, text));
        }
    }

    /// <summary>Whether the file holds what <see cref="WriteInclude"/> would write, line endings aside.</summary>
    public static bool IsIncludeCurrent(string path, params ObjectLayout[] layouts)
    {
        ScoriaBool current;
        fixed (ScoriaObjectLayout* handles = Handles(layouts))
        fixed (byte* text = Encode(NotNull(path, nameof(path))))
        {
            Check(scoria_object_include_is_current(handles, (nuint)layouts.Length, text, &current));
        }
        return current;
    }

    /// <inheritdoc cref="scoria_object_layout_property"/>
    public ObjectProperty GetProperty(string name)
    {
        ScoriaObjectLayout layout = Handle; // Declaring reuses the buffer that the name is encoded in.
        ScoriaObjectProperty property;
        fixed (byte* text = Encode(NotNull(name, nameof(name))))
        {
            Check(scoria_object_layout_property(layout, text, &property));
        }
        return new(property);
    }

    /// <summary>Adds the properties, in their order in a record. It must add the same ones each time.</summary>
    protected abstract void Define(ObjectLayoutBuilder builder);

    private static ScoriaObjectLayout[] Handles(ObjectLayout[] layouts) =>
        NotNull(layouts, nameof(layouts)).Select(layout => NotNull(layout, nameof(layouts)).Handle).ToArray();

    // Threads may race here, because the same declaration gives the same handle.
    private ulong Declare()
    {
        var builder = new ObjectLayoutBuilder();
        Define(builder);
        return id = builder.Declare(Identifier).Id;
    }
}

/// <summary>The base of a layout: <c>class Tinted : ObjectLayout&lt;Tinted&gt;</c>.</summary>
/// <typeparam name="T">The class that derives from it.</typeparam>
public abstract class ObjectLayout<T> : ObjectLayout where T : ObjectLayout<T>, new()
{
    private static T? instance;

    /// <summary>Checks that <typeparamref name="T"/> is this class, and not another layout.</summary>
    protected ObjectLayout()
    {
        if (GetType() != typeof(T))
        {
            throw new InvalidOperationException($"{GetType()} must derive from ObjectLayout<{GetType().Name}>");
        }
    }

    /// <summary>The shared instance. The class's own static fields may use it.</summary>
    [SuppressMessage("Design", "CA1000", Justification = "It is reached through the derived class.")]
    public static T Instance => instance ?? Interlocked.CompareExchange(ref instance, new(), null) ?? instance;
}
