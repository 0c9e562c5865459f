// Disposal and finalizers. The raw layer shows whether a native handle has really ended.

using System.Threading;
using System.Threading.Tasks;
using Scoria.Native;

namespace Scoria.Tests;

internal static unsafe class LifetimeTests
{
    public static void DroppedTexturesBringOnACollection(Stage s)
    {
        using var sample = new RenderTexture(s.Device, 1024, 1024);
        Same(sample.ByteSize, 4 << 20);
        // Mono's collector takes no notice of memory pressure.
        if (Type.GetType("Mono.Runtime") is null)
        {
            int before = GC.CollectionCount(2);
            for (int made = 0; GC.CollectionCount(2) == before; made++)
            {
                Holds(made < 50, "200 MiB of dropped textures brought on no collection");
                _ = new RenderTexture(s.Device, 1024, 1024);
                // The runtime spaces such collections by the time that the last one took.
                Thread.Sleep(10 * made);
            }
        }
    }

    public static void DisposingEndsTheHandleButNotWhatIsDrawn(Stage s)
    {
        s.Put(s.Red, 0);
        ScoriaMaterial handle = s.Red.Handle;
        Array.ForEach<IDisposable>([s.Red, s.Red, s.Quad, s.Paint], resource => resource.Dispose());
        Holds(!IsLive(handle));
        Throws<ObjectDisposedException>("Material", () => s.Red.SetFloat("_Slide", 1));
        Throws<ObjectDisposedException>("Mesh", () => s.Put(s.Green, 1));
        Same(s.Draw(), "R.......");
    }

    public static void TheFinalizerThreadEndsWhatWasNeverDisposed(Stage s)
    {
        ScoriaMaterial handle = Garbage.From(() =>
        {
            Material yellow = s.Colored(1, 1, 0);
            s.Put(yellow, 1);
            return yellow.Handle;
        });
        Garbage.CollectUntil(() => !IsLive(handle));
        Same(s.Draw(), ".Y......");
    }

    public static void AFinalizerThatRunsAfterDisposeLeavesTheSlotsNextOwnerAlone(Stage s)
    {
        ScoriaMaterial bystander = Garbage.From(() =>
        {
            Material material = new(s.Paint), other = new(s.Paint);
            material.Dispose();
            GC.ReRegisterForFinalize(material);
            return other.Handle;
        });
        Material next = s.Colored(1, 0, 1);
        Garbage.CollectUntil(() => !IsLive(bystander));
        Garbage.Collect();
        s.Put(next, 3);
        Same(s.Draw(), "...M....");
    }

    public static void EverythingMayOutliveItsDevice(Stage s)
    {
        s.Put(s.Red, 0);
        WeakReference[] leftovers = Garbage.From(() =>
        {
            var gone = new Stage();
            AsyncGPUReadbackRequest request = gone.Context.RequestReadback(gone.Target);
            Renderer renderer = gone.Put(gone.Red, 0);
            gone.Draw();
            gone.Device.Close();
            gone.Green.Dispose();
            Throws<ObjectDisposedException>("Material", () => gone.Red.SetFloat("_Slide", 1));
            Throws<ObjectDisposedException>("GraphicsDevice", gone.Context.Submit);
            Refused(Status.InvalidHandle, "destroyed", renderer.Destroy);
            object[] objects = [gone.Red, gone.Quad, gone.Paint, gone.Target, gone.Cmd, request];
            return objects.Select(item => new WeakReference(item, trackResurrection: true)).ToArray();
        });
        Garbage.CollectUntil(() => !leftovers.Any(item => item.IsAlive));
        Same(s.Draw(), "R.......");
    }

    public static void ADeviceIsFinalisedOnlyWithTheLastOfItsResources(Stage _)
    {
        var kept = new List<Shader>();
        ScoriaContext handle = Garbage.From(() =>
        {
            kept.Add(Shader.Standard(new GraphicsDevice()));
            return kept[0].Device.Handle;
        });
        Garbage.Collect();
        Holds(IsLive(handle));
        kept.Clear();
        Garbage.CollectUntil(() => !IsLive(handle));
    }

    public static void NothingIsFinalisedInTheMiddleOfItsOwnCall(Stage _)
    {
        // The submit waits in native code for the queue, and nothing but that call refers to its device.
        using var created = new SemaphoreSlim(0);
        using var locked = new SemaphoreSlim(0);
        (ScoriaContext Handle, WeakReference? Reference) device = default;
        Task submit = Task.Run(() =>
        {
            var own = new GraphicsDevice();
            device = (own.Handle, new(own));
            created.Release();
            locked.Wait();
            new ScriptableRenderContext(own).Submit();
        });
        created.Wait();
        Same(Api.scoria_queue_lock(device.Handle), Status.Ok);
        locked.Release();
        Thread.Sleep(200);
        GC.Collect();
        bool wasWaiting = !submit.IsCompleted, wasAlive = device.Reference!.IsAlive;
        Api.scoria_queue_unlock(device.Handle);
        Same((wasWaiting, wasAlive), (true, true));
        submit.Wait();
    }

    public static void ManyThreadsShareThePoolAndKeepTheirOwnErrors(Stage s)
    {
        Parallel.For(0, 200, at =>
        {
            CommandBuffer cmd = CommandBufferPool.Get(s.Device, $"buffer {at}");
            cmd.SetGlobalInteger($"_Number{at}", at);
            Refused(Status.InvalidArgument, $"_Missing{at}\"", () => s.Red.SetFloat($"_Missing{at}", 0));
            Same(cmd.Name, $"buffer {at}");
            CommandBufferPool.Release(cmd);
        });
    }

    internal static bool IsLive(ScoriaContext context)
    {
        byte* name;
        return Api.scoria_context_device_name(context, &name) == Status.Ok;
    }

    private static bool IsLive(ScoriaMaterial material) => Api.scoria_material_set_queue(material, 2000) == Status.Ok;
}
