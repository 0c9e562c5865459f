// A Vulkan device in plain numbers, so that any Vulkan binding can give or take one.

namespace Scoria;

/// <summary>The handles of a Vulkan device, and what was enabled on it. It owns none of them.</summary>
public sealed unsafe class VulkanDevice
{
    internal ScoriaVulkanDevice Native;

    /// <summary>Starts from the defaults.</summary>
    public VulkanDevice()
    {
        fixed (ScoriaVulkanDevice* native = &Native)
        {
            Check(scoria_vulkan_device_init(native, SizeOf<ScoriaVulkanDevice>()));
        }
    }

    /// <inheritdoc cref="ScoriaVulkanDevice.ApiVersion"/>
    public uint ApiVersion { get => Native.ApiVersion; set => Native.ApiVersion = value; }

    /// <inheritdoc cref="ScoriaVulkanDevice.GetInstanceProcAddr"/>
    public nint GetInstanceProcAddr { get => Native.GetInstanceProcAddr; set => Native.GetInstanceProcAddr = value; }

    /// <inheritdoc cref="ScoriaVulkanDevice.Instance"/>
    public nint Instance { get => (nint)Native.Instance; set => Native.Instance = (void*)value; }

    /// <inheritdoc cref="ScoriaVulkanDevice.PhysicalDevice"/>
    public nint PhysicalDevice { get => (nint)Native.PhysicalDevice; set => Native.PhysicalDevice = (void*)value; }

    /// <inheritdoc cref="ScoriaVulkanDevice.Device"/>
    public nint Device { get => (nint)Native.Device; set => Native.Device = (void*)value; }

    /// <summary>The VkQueue that Scoria submits and presents on. See <see cref="GraphicsDevice.LockQueue"/>.</summary>
    public nint Queue { get => (nint)Native.Queue; set => Native.Queue = (void*)value; }

    /// <inheritdoc cref="ScoriaVulkanDevice.QueueFamily"/>
    public uint QueueFamily { get => Native.QueueFamily; set => Native.QueueFamily = value; }

    /// <inheritdoc cref="ScoriaVulkanDevice.EnabledFeatures"/>
    public nint EnabledFeatures { get => (nint)Native.EnabledFeatures; set => Native.EnabledFeatures = (void*)value; }

    /// <summary>
    /// Turns on what Scoria needs or can use in a VkPhysicalDeviceFeatures2 chain that has the structs of Vulkan 1.1,
    /// 1.2 and 1.3. Call it before vkCreateDevice: it needs only the instance and the physical device.
    /// </summary>
    /// <exception cref="ScoriaException">The physical device does not fit; the message says what it lacks.</exception>
    public void EnableFeatures(nint features)
    {
        ScoriaVulkanDevice native = Native;
        Check(scoria_vulkan_enable_features(&native, (void*)features));
    }
}

/// <inheritdoc cref="ScoriaVulkanRequirements"/>
public sealed unsafe class VulkanRequirements
{
    private VulkanRequirements(ScoriaVulkanRequirements native)
    {
        (ApiVersion, QueueFlags) = (native.ApiVersion, native.QueueFlags);
        WindowInstanceExtensions = Names(native.WindowInstanceExtensions, native.WindowInstanceExtensionCount);
        WindowDeviceExtensions = Names(native.WindowDeviceExtensions, native.WindowDeviceExtensionCount);
    }

    /// <inheritdoc cref="ScoriaVulkanRequirements.ApiVersion"/>
    public uint ApiVersion { get; }

    /// <inheritdoc cref="ScoriaVulkanRequirements.QueueFlags"/>
    public uint QueueFlags { get; }

    /// <inheritdoc cref="ScoriaVulkanRequirements.WindowInstanceExtensions"/>
    public IReadOnlyList<string> WindowInstanceExtensions { get; }

    /// <inheritdoc cref="ScoriaVulkanRequirements.WindowDeviceExtensions"/>
    public IReadOnlyList<string> WindowDeviceExtensions { get; }

    /// <summary>Asks the library. It needs no device.</summary>
    public static VulkanRequirements Query()
    {
        ScoriaVulkanRequirements native;
        Check(scoria_vulkan_requirements(&native, SizeOf<ScoriaVulkanRequirements>()));
        return new(native);
    }

    private static string[] Names(byte** first, uint count)
    {
        var names = new string[count];
        for (int at = 0; at < count; at++)
        {
            names[at] = Decode(first[at]);
        }
        return names;
    }
}
