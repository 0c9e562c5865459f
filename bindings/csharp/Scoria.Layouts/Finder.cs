// Finds the layouts in a host's assembly. Of the host's code, only the layouts' constructors and Define run.

using System.Reflection;
using System.Runtime.Loader;

namespace Scoria.Layouts;

internal static class Finder
{
    /// <summary>Every layout, public or not, already declared. An error names the classes at fault.</summary>
    public static ObjectLayout[] LayoutsIn(string assembly, string[] references)
    {
        // A class library has nothing that it refers to beside it. Scoria itself is always this program's own.
        AssemblyLoadContext.Default.Resolving += (context, name) => references
            .Where(path => Path.GetFileNameWithoutExtension(path) == name.Name)
            .Select(context.LoadFromAssemblyPath)
            .FirstOrDefault();
        ObjectLayout[] layouts = [.. TypesIn(AssemblyLoadContext.Default.LoadFromAssemblyPath(assembly))
            .Where(type => type.IsSubclassOf(typeof(ObjectLayout)) && !type.IsAbstract)
            .Select(Declare)];

        if (layouts.GroupBy(layout => layout.Identifier).FirstOrDefault(group => group.Count() > 1) is { } namesakes)
        {
            string classes = string.Join(" and ", namesakes.Select(layout => layout.GetType()));
            throw new InvalidDataException($"{classes} have one identifier, \"{namesakes.Key}\"");
        }
        return layouts;
    }

    // Other types may need a framework that is absent here, such as an engine's or a desktop's.
    private static IEnumerable<Type> TypesIn(Assembly assembly)
    {
        try
        {
            return assembly.GetTypes();
        }
        catch (ReflectionTypeLoadException partly)
        {
            return partly.Types.OfType<Type>();
        }
    }

    private static ObjectLayout Declare(Type type)
    {
        try
        {
            var layout = (ObjectLayout)Activator.CreateInstance(type)!;
            _ = layout.Handle;
            return layout;
        }
        catch (Exception error)
        {
            throw new InvalidDataException($"{type}: {error.GetBaseException().Message}", error);
        }
    }
}
