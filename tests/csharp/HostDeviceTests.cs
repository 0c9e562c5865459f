// Sharing a device. The stage's plays the host's, so its validation layer sees both sides.

using System.Threading;

namespace Scoria.Tests;

internal static unsafe class HostDeviceTests
{
    private const uint Vulkan13 = 1 << 22 | 3 << 12, ColorAttachmentOptimal = 2, ShaderReadOnlyOptimal = 5;

    public static void AnAdoptedDeviceDrawsToTheHostsImage(Stage s)
    {
        VulkanImage image = s.Target.Export();
        Same((image.Width, image.Height, image.ExitLayout), (Stage.Cells, 1, ShaderReadOnlyOptimal));
        s.Target.SetLayouts(ColorAttachmentOptimal, ColorAttachmentOptimal);
        image.EntryLayout = image.ExitLayout = ColorAttachmentOptimal;
        Same(s.Draw(), "........");

        using var guest = new GraphicsDevice(new() { HostDevice = s.Device.GetVulkanDevice() });
        var cmd = new CommandBuffer(guest);
        cmd.SetRenderTarget(Texture.Import(guest, image, "the host's"));
        cmd.ClearRenderTarget(RTClearFlags.Color, new(1, 0, 1, 1));
        ScriptableRenderContext context = guest.BeginFrame(0);
        context.ExecuteCommandBuffer(cmd);
        (ulong timeline, ulong value) = s.Device.GetVulkanTimeline();
        context.WaitSemaphore(timeline, value);
        context.Submit();
        guest.Close();
        Same(s.Picture(), "MMMMMMMM");
    }

    public static void ASubmitSignalsAndWaitsForTheHostsSemaphore(Stage s)
    {
        nint device = s.Device.GetVulkanDevice().Device;
        ulong semaphore = Vulkan.CreateTimeline(device);
        s.Context.SignalSemaphore(semaphore, 7);
        s.Context.Submit();
        s.Device.WaitIdle();
        Same(Vulkan.ValueOf(device, semaphore), 7ul);

        s.Context.WaitSemaphore(semaphore, 9);
        AsyncGPUReadbackRequest request = s.Context.RequestReadback(s.Target);
        s.Context.Submit();
        Thread.Sleep(100);
        bool wasEarly = request.Done;
        Vulkan.Signal(device, semaphore, 9);
        s.Device.WaitIdle();
        Same((wasEarly, request.Done), (false, true));
        Vulkan.Destroy(device, semaphore);
    }

    public static void TheQueueIsHeldUntilItsLockIsDisposed(Stage s)
    {
        using (s.Device.LockQueue())
        {
            Throws<ScoriaException>("already", () => s.Device.LockQueue());
        }
        s.Device.LockQueue().Dispose();
    }

    public static void AQueueLockMayOutliveItsDevice(Stage _)
    {
        var device = new GraphicsDevice();
        using (device.LockQueue())
        {
            device.Dispose();
        }
    }

    public static void AQueueLockLetsGoForAThreadThatDisposesOfItsDevice(Stage _)
    {
        var device = new GraphicsDevice();
        var disposer = new Thread(device.Dispose) { IsBackground = true };
        using (device.LockQueue())
        {
            disposer.Start();
            SpinWait.SpinUntil(() => device.IsDisposed);
            Holds(!disposer.Join(100), "the device ended while its queue was in use");
        }
        Holds(disposer.Join(60_000), "the device still waits for its queue");
    }

    public static void TheRequirementsNameWhatAHostMustEnable(Stage s)
    {
        var needed = VulkanRequirements.Query();
        Same(needed.ApiVersion, Vulkan13);
        Holds(needed.WindowInstanceExtensions.Contains("VK_KHR_surface"));
        SameItems(needed.WindowDeviceExtensions, "VK_KHR_swapchain");

        VulkanDevice own = s.Device.GetVulkanDevice();
        Vulkan.Features* chain = stackalloc Vulkan.Features[4];
        Vulkan.Features.Link(chain);
        var host = new VulkanDevice
        {
            Instance = own.Instance,
            PhysicalDevice = own.PhysicalDevice,
            Device = own.Device,
            Queue = own.Queue,
            QueueFamily = own.QueueFamily,
            EnabledFeatures = (nint)chain,
        };
        Throws<ScoriaException>("created without", () => new GraphicsDevice(new() { HostDevice = host }));
        host.EnableFeatures(host.EnabledFeatures);
        new GraphicsDevice(new() { HostDevice = host }).Close();
    }

    public static void ValidationMessagesAreTakenOrElseThrownOnClosing(Stage _)
    {
        using var device = new GraphicsDevice(new() { Validation = true });
        void BreakARule()
        {
            nint handle = device.GetVulkanDevice().Device;
            Vulkan.Destroy(handle, Vulkan.CreateTimeline(handle, flags: 1));
        }
        BreakARule();
        Holds(device.TryTakeMessage(out string? message) && message.Contains("vkCreateSemaphore"));
        Holds(!device.TryTakeMessage(out message));
        BreakARule();
        Refused(Status.Validation, "vkCreateSemaphore", device.Close);
    }

    public static void NoFinalizerEndsADeviceThatTheHostShares(Stage s)
    {
        Native.ScoriaContext[] handles = Garbage.From(() =>
        {
            GraphicsDevice guest = new(new() { HostDevice = s.Device.GetVulkanDevice() }), lender = new();
            lender.GetVulkanDevice();
            return new[] { guest.Handle, lender.Handle, new GraphicsDevice().Handle };
        });
        Garbage.CollectUntil(() => !LifetimeTests.IsLive(handles[2]));
        Garbage.Collect();
        SameItems(handles.Take(2).Select(Native.Api.scoria_context_destroy), Status.Ok, Status.Ok);
    }
}
