// The native context, as the owner of the scene. ScriptableRenderContext is its face during a frame.

using System.Diagnostics.CodeAnalysis;

namespace Scoria;

/// <summary>A Vulkan device and a scene. Everything else is created in one, and ends with it.</summary>
public sealed unsafe partial class GraphicsDevice : NativeObject
{
    /// <summary>Creates a device.</summary>
    /// <exception cref="ScoriaException">No device fits; the message says what each one lacks.</exception>
    public GraphicsDevice(GraphicsDeviceOptions? options = null)
    {
        options ??= new();
        ScoriaContextDesc desc = options.Desc;
        ScoriaVulkanDevice host = options.HostDevice?.Native ?? default;
        ScoriaContext handle;
        if (options.HostDevice is not null)
        {
            desc.HostDevice = &host;
            EndOnlyByDispose();
        }
        fixed (byte* name = Encode(options.DeviceName))
        {
            desc.DeviceName = name;
            Check(scoria_context_create(&desc, &handle));
        }
        Id = handle.Id;
    }

    /// <summary>The version of the native library.</summary>
    public static Version LibraryVersion
    {
        get
        {
            int number = (int)scoria_version();
            return new(number / 1_000_000, number / 1000 % 1000, number % 1000);
        }
    }

    /// <summary>The handle, for the raw layer.</summary>
    public ScoriaContext Handle => new() { Id = Id };

    /// <summary>The name of the Vulkan device.</summary>
    public string Name
    {
        get
        {
            byte* text;
            Check(scoria_context_device_name(Handle, &text));
            string name = Decode(text);
            GC.KeepAlive(this);
            return name;
        }
    }

    /// <summary>What the device can hold.</summary>
    public Limits Limits
    {
        get
        {
            Limits limits;
            Check(scoria_context_limits(Handle, &limits, SizeOf<Limits>()), this);
            return limits;
        }
    }

    /// <summary>The counts of the last submit that succeeded.</summary>
    public Statistics Statistics
    {
        get
        {
            Statistics statistics;
            Check(scoria_context_statistics(Handle, &statistics, SizeOf<Statistics>()), this);
            return statistics;
        }
    }

    internal Stack<CommandBuffer> IdleCommandBuffers { get; } = new();

    /// <summary>
    /// Starts a frame, for a host that uses no <see cref="RenderPipelineManager"/>. It waits while the host is too far
    /// ahead of the GPU.
    /// </summary>
    /// <param name="time">The time that shaders see, in seconds.</param>
    public ScriptableRenderContext BeginFrame(double time)
    {
        Check(scoria_begin_frame(Handle, time), this);
        return new(this);
    }

    /// <inheritdoc cref="scoria_context_set_batching_mode"/>
    public void SetBatchingMode(BatchingMode mode) => Check(scoria_context_set_batching_mode(Handle, mode), this);

    /// <inheritdoc cref="scoria_context_set_static_batching"/>
    public void SetStaticBatching(float chunkSize) =>
        Check(scoria_context_set_static_batching(Handle, chunkSize), this);

    /// <inheritdoc cref="scoria_context_set_object_upload"/>
    public void SetObjectUpload(ObjectUpload upload) => Check(scoria_context_set_object_upload(Handle, upload), this);

    /// <summary>Reads what <see cref="SavePipelineCache"/> wrote, which makes compiling faster.</summary>
    /// <returns>Whether it could be used. A file that is missing, damaged or from another driver is ignored.</returns>
    public bool LoadPipelineCache(string path)
    {
        ScoriaBool used;
        fixed (byte* text = Encode(NotNull(path, nameof(path))))
        {
            Check(scoria_pipeline_cache_load(Handle, text, &used), this);
        }
        return used;
    }

    /// <summary>Writes what the driver has compiled so far. The file is replaced whole, or not at all.</summary>
    public void SavePipelineCache(string path)
    {
        fixed (byte* text = Encode(NotNull(path, nameof(path))))
        {
            Check(scoria_pipeline_cache_save(Handle, text), this);
        }
    }

    /// <inheritdoc cref="scoria_context_wait_idle"/>
    public void WaitIdle() => Check(scoria_context_wait_idle(Handle), this);

    /// <summary>Takes the validation layer's oldest warning or error, where there is one.</summary>
    public bool TryTakeMessage([NotNullWhen(true)] out string? message)
    {
        byte* text;
        Check(scoria_context_next_message(Handle, &text), this);
        message = text is null ? null : Decode(text);
        return message is not null;
    }

    /// <summary>Disposes of the device, and then throws where validation messages were left unread.</summary>
    public void Close() => Check(End());

    private protected override Status Release(ulong id) => scoria_context_destroy(new() { Id = id });
}
