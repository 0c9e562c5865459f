// Writes or checks the include for the layouts in an assembly.
//
// Its one argument is a file, whose lines are: `write` or `check`, the include, the native library, the assembly, and
// the assemblies that it may refer to.

using System.Text;
using Scoria;
using Scoria.Layouts;

Console.OutputEncoding = new UTF8Encoding(encoderShouldEmitUTF8Identifier: false);
if (args is not [string arguments]
    || File.ReadAllLines(arguments) is not [var mode, var include, var library, var assembly, .. var references])
{
    Console.Error.WriteLine("Scoria.Layouts: error: Scoria.targets runs this program, with a file of arguments");
    return 1;
}
try
{
    nint native = NativeLibrary.Load(library);
    NativeLibrary.SetDllImportResolver(typeof(ObjectLayout).Assembly, (_, _, _) => native);
    ObjectLayout[] layouts = Finder.LayoutsIn(assembly, references);
    if (mode == "write")
    {
        Directory.CreateDirectory(Path.GetDirectoryName(include)!);
        ObjectLayout.WriteInclude(include, layouts);
    }
    else if (!ObjectLayout.IsIncludeCurrent(include, layouts))
    {
        string state = File.Exists(include) ? "stale" : "missing";
        return Fail($"the layouts' include is {state}; build without ScoriaCheckLayoutInclude to write it");
    }
    return 0;
}
catch (Exception error)
{
    return Fail(error.Message);
}

int Fail(string message)
{
    Console.Error.WriteLine($"{include}: error: {message.ReplaceLineEndings(" ")}");
    return 1;
}
