// The runner. A test is a public static method that takes a Stage, and each gets a stage of its own.
//
//   Tests [PART...]            runs the tests whose names hold one of these, or all
//   Tests --layouts TYPE...    prints the layout of these structs

using System.Reflection;

namespace Scoria.Tests;

internal static class Program
{
    private static int Main(string[] arguments)
    {
        if (arguments.FirstOrDefault() == "--layouts")
        {
            Layouts.Print(arguments.Skip(1));
            return 0;
        }
        MethodInfo[] tests = typeof(Program).Assembly.GetTypes()
            .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
            .Where(test => arguments.Length == 0 || arguments.Any(NameOf(test).Contains))
            .Where(test => !SkipsForWantOfADisplay(test))
            .ToArray();
        int passed = tests.Count(Passes);
        Console.WriteLine($"{passed} of {tests.Length} tests passed");
        return passed > 0 && passed == tests.Length ? 0 : 1;
    }

    private static string NameOf(MethodInfo test) => $"{test.DeclaringType!.Name}.{test.Name}";

    // The test kit runs where there may be no X server.
    private static bool SkipsForWantOfADisplay(MethodInfo test)
    {
        bool isHeadless = Environment.GetEnvironmentVariable("SCORIA_TEST_HEADLESS") != null;
        bool skips = isHeadless && test.DeclaringType == typeof(WindowTests);
        if (skips)
        {
            RecordSkip(NameOf(test), "a display");
        }
        return skips;
    }

    private static bool Passes(MethodInfo test)
    {
        try
        {
            using var stage = new Stage();
            test.Invoke(null, [stage]);
            stage.Device.Close();
            return true;
        }
        catch (Exception error)
        {
            Console.WriteLine($"FAILED {NameOf(test)}: {error.InnerException ?? error}");
            return false;
        }
    }
}
