// The functions of host.h, a painter and the sweep. An exception that leaves one ends the process with its message.

namespace Bench;

internal static unsafe class Exports
{
    [UnmanagedCallersOnly]
    public static Functions GetFunctions() => new();

    [UnmanagedCallersOnly]
    private static nint Create(SceneInput* scene) => GCHandle.ToIntPtr(GCHandle.Alloc(new Host(*scene)));

    [UnmanagedCallersOnly]
    private static void NameMovers(nint host, int* objects, nint count) =>
        Of(host).NameMovers(new(objects, (int)count));

    [UnmanagedCallersOnly]
    private static void Submit(nint host, FrameInput* frame) =>
        Of(host).Submit(frame->View, frame->Projection, new(frame->Transforms, Of(host).MoverCount));

    [UnmanagedCallersOnly]
    private static void Wait(nint host) => Of(host).Wait();

    [UnmanagedCallersOnly]
    private static void Read(nint host, byte* destination) => Of(host).Read(new(destination, Of(host).ImageBytes));

    [UnmanagedCallersOnly]
    private static void SetEach(nint host, Setter setter, Change* changes) =>
        Of(host).SetEach(setter, new(changes, Of(host).Renderers.Length));

    [UnmanagedCallersOnly]
    private static void Destroy(nint host)
    {
        Of(host).Dispose();
        GCHandle.FromIntPtr(host).Free();
    }

    [UnmanagedCallersOnly]
    public static PainterFunctions GetPainterFunctions() => new();

    [UnmanagedCallersOnly]
    private static void Prepare(nint host, Way way) => Of(host).Painter = new(Of(host), way);

    [UnmanagedCallersOnly]
    private static void Write(nint host, Paint* paints, int* inView, nint count) =>
        Of(host).Painter!.Write(new(paints, Of(host).Renderers.Length), new(inView, (int)count));

    [UnmanagedCallersOnly]
    private static void Count(nint host, ulong* counts) =>
        (counts[0], counts[1]) = (Of(host).Painter!.UploadBytes, (ulong)GC.GetAllocatedBytesForCurrentThread());

    [UnmanagedCallersOnly]
    public static delegate* unmanaged<SweepInput*, void> GetSweep() => &RunSweep;

    [UnmanagedCallersOnly]
    private static void RunSweep(SweepInput* input) => Sweep.Run(*input);

    private static Host Of(nint host) => (Host)GCHandle.FromIntPtr(host).Target!;

    [StructLayout(LayoutKind.Sequential)]
    internal readonly struct Functions()
    {
        private readonly delegate* unmanaged<SceneInput*, nint> create = &Create;
        private readonly delegate* unmanaged<nint, int*, nint, void> nameMovers = &NameMovers;
        private readonly delegate* unmanaged<nint, FrameInput*, void> submit = &Submit;
        private readonly delegate* unmanaged<nint, void> wait = &Wait;
        private readonly delegate* unmanaged<nint, byte*, void> read = &Read;
        private readonly delegate* unmanaged<nint, Setter, Change*, void> setEach = &SetEach;
        private readonly delegate* unmanaged<nint, void> destroy = &Destroy;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal readonly struct PainterFunctions()
    {
        private readonly delegate* unmanaged<nint, Way, void> prepare = &Prepare;
        private readonly delegate* unmanaged<nint, Paint*, int*, nint, void> write = &Write;
        private readonly delegate* unmanaged<nint, ulong*, void> count = &Count;
    }
}
