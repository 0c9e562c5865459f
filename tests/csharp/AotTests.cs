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

    public static void TheLibraryFindsNothingByReflection(Stage _)
    {
        using var file = new PEReader(File.OpenRead(Library.Location));
        MetadataReader metadata = file.GetMetadataReader();
        string NameOf(TypeReference type) => $"{metadata.GetString(type.Namespace)}.{metadata.GetString(type.Name)}";
        string[] members = [.. metadata.MemberReferences.Select(metadata.GetMemberReference)
            .Where(member => member.Parent.Kind == HandleKind.TypeReference)
            .Select(member => NameOf(metadata.GetTypeReference((TypeReferenceHandle)member.Parent))
                + $".{metadata.GetString(member.Name)}")];
        string[] reflective = ["System.Reflection.", "System.Activator", "System.Linq.Expressions."];
        // Each layout is made once, with `new T()`, and named after its class. Those compilers resolve both.
        SameItems(
            members.Where(member => reflective.Any(member.Contains) && !member.Contains("Attribute")).Order(),
            "System.Activator.CreateInstance",
            "System.Reflection.MemberInfo.get_Name");
    }
}
#endif
