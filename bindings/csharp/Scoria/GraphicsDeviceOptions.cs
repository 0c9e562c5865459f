// The choices made when a device is created.

namespace Scoria;

/// <summary>A device to create.</summary>
public sealed unsafe class GraphicsDeviceOptions
{
    internal ScoriaContextDesc Desc;

    /// <summary>Starts from the defaults.</summary>
    public GraphicsDeviceOptions()
    {
        fixed (ScoriaContextDesc* desc = &Desc)
        {
            Check(scoria_context_desc_init(desc, SizeOf<ScoriaContextDesc>()));
        }
    }

    /// <inheritdoc cref="ScoriaContextDesc.DeviceName"/>
    public string? DeviceName { get; set; }

    /// <inheritdoc cref="ScoriaContextDesc.HostDevice"/>
    public VulkanDevice? HostDevice { get; set; }

    /// <inheritdoc cref="ScoriaContextDesc.FramesInFlight"/>
    public int FramesInFlight { get => (int)Desc.FramesInFlight; set => Desc.FramesInFlight = (uint)value; }

    /// <summary>Turns on the Vulkan validation layer. See <see cref="GraphicsDevice.TryTakeMessage"/>.</summary>
    public bool Validation { get => Desc.Validation; set => Desc.Validation = value; }

    /// <inheritdoc cref="ScoriaContextDesc.Strict"/>
    public bool Strict { get => Desc.Strict; set => Desc.Strict = value; }
}
