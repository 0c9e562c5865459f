// Checks. Each throws where it does not hold, and the stack trace gives the line.

using System.Runtime.CompilerServices;

namespace Scoria.Tests;

internal static class Assert
{
    public static void Holds(bool condition, string failure = "the condition does not hold")
    {
        if (!condition)
        {
            throw new InvalidOperationException(failure);
        }
    }

    public static void Same<T>(T found, T expected) =>
        Holds(EqualityComparer<T>.Default.Equals(found, expected), $"found {found}, expected {expected}");

    public static void SameItems<T>(IEnumerable<T> found, params T[] expected) =>
        Same(string.Join(" ", found), string.Join(" ", expected));

    /// <summary>The action throws this very type, with a message that holds the cause.</summary>
    public static T Throws<T>(string cause, Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T error) when (error.GetType() == typeof(T))
        {
            Holds(error.Message.Contains(cause), $"\"{error.Message}\" does not hold \"{cause}\"");
            return error;
        }
        throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
    }

    /// <summary>Adds a line to the file that SCORIA_TEST_SKIPS names.</summary>
    public static void RecordSkip(string test, string feature)
    {
        if (Environment.GetEnvironmentVariable("SCORIA_TEST_SKIPS") is string path)
        {
            System.IO.File.AppendAllText(path, $"{test}: {feature}\n");
        }
    }

    /// <summary>The call's result, or null where the device lacks its feature. That is recorded as a skip.</summary>
    public static T? OrSkip<T>(string feature, Func<T> call, [CallerMemberName] string test = "") where T : class
    {
        try
        {
            return call();
        }
        catch (ScoriaException error) when (error.Status == Status.Unsupported)
        {
            RecordSkip(test, feature);
            return null;
        }
    }

    /// <summary>The library refuses the action.</summary>
    public static void Refused(Status status, string cause, Action action) =>
        Same(Throws<ScoriaException>(cause, action).Status, status);
}
