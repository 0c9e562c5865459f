// Prints where the runtime really puts each field, which Marshal.OffsetOf does not tell: that is the marshalled layout.

using System.Reflection;
using System.Reflection.Emit;

namespace Scoria.Tests;

internal static class Layouts
{
    /// <summary>A line for each struct: its size, and then each field's offset and size.</summary>
    public static void Print(IEnumerable<string> typeNames)
    {
        foreach (Type type in typeNames.Select(name => typeof(GraphicsDevice).Assembly.GetType(name, true)!))
        {
            var fields = type.GetFields(BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance);
            var places = fields.OrderBy(field => field.MetadataToken).Select(PlaceOf);
            Console.WriteLine(SizeOf(type) + string.Concat(places));
        }
    }

    private static string PlaceOf(FieldInfo field) => $" {OffsetOf(field)}+{SizeOf(field.FieldType)}";

    private static int SizeOf(Type type) => Evaluate(code => code.Emit(OpCodes.Sizeof, type));

    private static int OffsetOf(FieldInfo field) => Evaluate(code =>
    {
        LocalBuilder value = code.DeclareLocal(field.DeclaringType!);
        code.Emit(OpCodes.Ldloca, value);
        code.Emit(OpCodes.Ldflda, field);
        code.Emit(OpCodes.Ldloca, value);
        code.Emit(OpCodes.Sub);
    });

    private static int Evaluate(Action<ILGenerator> emit)
    {
        var method = new DynamicMethod("Evaluate", typeof(int), [], typeof(Layouts).Module, skipVisibility: true);
        ILGenerator code = method.GetILGenerator();
        emit(code);
        code.Emit(OpCodes.Conv_I4);
        code.Emit(OpCodes.Ret);
        return (int)method.Invoke(null, null)!;
    }
}
