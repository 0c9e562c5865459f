// What is shared with the host's own Vulkan: windows, images and semaphores.

namespace Bench;

internal sealed unsafe partial class Sweep
{
    private const uint ColorAttachmentLayout = 2;

    private void DrawTo(Window window)
    {
        window.TryGetBackBuffer(out Texture? backBuffer);
        cmd.Blit(gbuffer[0], backBuffer);
    }

    private void Windows()
    {
        nint instance = device.GetVulkanDevice().Instance;
        var all = ArrayOf<Window>();
        var surfaces = ArrayOf<ulong>();
        void Present(int at) => _ = all[at].TryPresent() ? 0 : throw new InvalidOperationException("it is hidden");
        ForSome(count, at => surfaces[at] = input.Vulkan.CreateSurface(instance));
        Each("create", at =>
            all[at] = new(device, NativeWindow.Vulkan(surfaces[at]), input.Sizes[at], input.Sizes[at]));
        Each("acquire", at => DrawTo(all[at]));
        Each("present", Present);
        Each("acquire-again", at => DrawTo(all[at]));
        Each("present-again", Present);
        One("present-one", Present);
        Each("resize", at =>
        {
            all[at].Resize(65 - input.Sizes[at], 32);
            DrawTo(all[at]);
        });
        Each("present-resized", Present);
        Each("set-vsync", at =>
        {
            all[at].SetVSync(false);
            Present(at);
        });
        Each("destroy", at => all[at].Dispose());
        ForSome(count, at => input.Vulkan.DestroySurface(instance, surfaces[at]));
    }

    private void Ask()
    {
        _ = (GraphicsDevice.LibraryVersion, device.GetVulkanDevice(), VulkanRequirements.Query(), device.Limits);
        _ = (device.Name, device.TryTakeMessage(out _), device.GetVulkanTimeline());
    }

    private void LendImages(GraphicsDevice lender, VulkanImage[] images)
    {
        ForSome(count, at => images[at] = Keep(new RenderTexture(lender, input.Sizes[at], input.Sizes[at])).Export());
        new ScriptableRenderContext(lender).Submit();
    }

    private void Sharing()
    {
        VulkanDevice shared = device.GetVulkanDevice();
        var textures = ArrayOf<Texture>();
        var images = ArrayOf<VulkanImage>();
        var semaphores = ArrayOf<ulong>();
        GraphicsDevice lender = null!;
        ForSome(count, at => textures[at] = CreateTarget(input.Sizes[at], GraphicsFormat.Rgba8));
        TimeFrame();
        Each("ask", _ => Ask());
        Each("lock-queue", _ => device.LockQueue().Dispose());
        Each("export", at => images[at] = textures[at].Export());
        Each("use-exported", at => Clear(textures[at]));
        One("use-one", at => Clear(textures[at]));
        Each("set-layouts", at => textures[at].SetLayouts(images[at].ExitLayout, ColorAttachmentLayout));
        Each("release-exported", at => textures[at].Dispose());

        One("enable-features", _ => shared.EnableFeatures(input.Vulkan.Features));
        One("adopt-device", _ => lender = new(new() { HostDevice = shared }));
        LendImages(lender, images);
        Each("import", at => textures[at] = Texture.Import(device, images[at]));
        Each("use-imported", at => Clear(textures[at]));
        Each("release-imported", at => textures[at].Dispose());
        lender.Dispose();

        ForSome(count, at => semaphores[at] = input.Vulkan.CreateTimeline(shared.Instance, shared.Device));
        Each("signal", at => context.SignalSemaphore(semaphores[at], 1));
        Each("wait", at => context.WaitSemaphore(semaphores[at], 1));
        ForSome(count, at => input.Vulkan.DestroyTimeline(shared.Instance, shared.Device, semaphores[at]));
    }
}
