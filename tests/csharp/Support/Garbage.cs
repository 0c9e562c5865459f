// Makes objects unreachable, and has them finalised.

using System.Threading;

namespace Scoria.Tests;

internal static class Garbage
{
    /// <summary>Runs on a thread of its own: Mono takes whatever is left on a stack for a reference.</summary>
    public static T From<T>(Func<T> create)
    {
        T result = default!;
        var thread = new Thread(() => result = create());
        thread.Start();
        thread.Join();
        return result;
    }

    public static void Collect()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }

    /// <summary>Waits for something that only a finalizer brings about.</summary>
    public static void CollectUntil(Func<bool> condition)
    {
        for (int attempt = 0; !condition(); attempt++)
        {
            Holds(attempt < 100, "no finalizer ran");
            Thread.Sleep(10);
            Collect();
        }
    }
}
