// What ahead-of-time compilers need of the library, read from its metadata.

#if NET
using System.IO;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;
using System.Runtime.CompilerServices;
using Scoria.Native;

namespace Scoria.Tests;

internal static class AotTests
{
    private static readonly Assembly Library = typeof(Api).Assembly;

    public static void EveryImportBindsWithoutMarshalling(Stage _)
    {
        // With this attribute, the runtime refuses to bind a signature that is not blittable.
        Holds(Library.IsDefined(typeof(DisableRuntimeMarshallingAttribute)));
        Marshal.PrelinkAll(typeof(Api));
    }

    public static void TheLibraryUsesNoReflection(Stage _)
    {
        using var file = new PEReader(File.OpenRead(Library.Location));
        MetadataReader metadata = file.GetMetadataReader();
        string[] types = [.. metadata.TypeReferences.Select(metadata.GetTypeReference)
            .Select(type => $"{metadata.GetString(type.Namespace)}.{metadata.GetString(type.Name)}")];
        string[] reflective = ["System.Reflection.", "System.Activator", "System.Linq.Expressions."];
        Holds(types.Contains("System.Numerics.Matrix4x4"));
        SameItems(types.Where(type => reflective.Any(type.Contains) && !type.Contains("Attribute")));
    }
}
#endif
