// The little Vulkan that the tests need to play a host: timeline semaphores, and a chain of features.

namespace Scoria.Tests;

internal static unsafe class Vulkan
{
    private const string Library = "libvulkan.so.1";
    private const ulong SemaphoreCreateInfo = 9, SemaphoreTypeCreateInfo = 1000207002, SemaphoreSignalInfo = 1000207005;

    // These structs are written as 64-bit words, which hold each field with its padding.

    public static ulong CreateTimeline(nint device, uint flags = 0)
    {
        ulong* timeline = stackalloc ulong[] { SemaphoreTypeCreateInfo, 0, 1, 0 };
        ulong* info = stackalloc ulong[] { SemaphoreCreateInfo, (ulong)timeline, flags };
        ulong semaphore;
        Same(vkCreateSemaphore(device, info, 0, &semaphore), 0);
        return semaphore;
    }

    public static void Signal(nint device, ulong semaphore, ulong value)
    {
        ulong* info = stackalloc ulong[] { SemaphoreSignalInfo, 0, semaphore, value };
        Same(vkSignalSemaphore(device, info), 0);
    }

    public static ulong ValueOf(nint device, ulong semaphore)
    {
        ulong value;
        Same(vkGetSemaphoreCounterValue(device, semaphore, &value), 0);
        return value;
    }

    public static void Destroy(nint device, ulong semaphore)
    {
        // The older lavapipe still touches a submit's semaphores just after it has signalled the submit's end.
        Same(vkDeviceWaitIdle(device), 0);
        vkDestroySemaphore(device, semaphore, 0);
    }

    [DllImport(Library)]
    private static extern int vkDeviceWaitIdle(nint device);

    [DllImport(Library)]
    private static extern int vkCreateSemaphore(nint device, ulong* info, nint allocator, ulong* semaphore);

    [DllImport(Library)]
    private static extern int vkSignalSemaphore(nint device, ulong* info);

    [DllImport(Library)]
    private static extern int vkGetSemaphoreCounterValue(nint device, ulong semaphore, ulong* value);

    [DllImport(Library)]
    private static extern void vkDestroySemaphore(nint device, ulong semaphore, nint allocator);

    /// <summary>Room for any of the feature structs, with every feature off.</summary>
    [StructLayout(LayoutKind.Sequential, Size = 512)]
    public struct Features
    {
        public uint Type;
        public Features* Next;

        /// <summary>Makes four of them a VkPhysicalDeviceFeatures2, with those of Vulkan 1.1, 1.2 and 1.3.</summary>
        public static void Link(Features* chain)
        {
            uint[] types = [1000059000, 49, 51, 53];
            for (int at = 0; at < types.Length; at++)
            {
                chain[at] = new() { Type = types[at], Next = at + 1 < types.Length ? chain + at + 1 : null };
            }
        }
    }
}
