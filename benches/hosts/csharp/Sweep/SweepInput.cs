// What the `api` suite gives a host, and what the host reports: the structs of sweep.h.

namespace Bench;

internal readonly record struct SweepStep(
    nint Name, nint Items, double CallsMs, double FramesMs = 0, ulong DrawCalls = 0, ulong Bytes = 0);

[StructLayout(LayoutKind.Sequential)]
internal readonly unsafe struct SweepVulkan
{
    public readonly delegate* unmanaged<nint, ulong> CreateSurface;
    public readonly delegate* unmanaged<nint, ulong, void> DestroySurface;
    public readonly delegate* unmanaged<nint, nint, ulong> CreateTimeline;
    public readonly delegate* unmanaged<nint, nint, ulong, void> DestroyTimeline;
    public readonly nint Features;
}

[StructLayout(LayoutKind.Sequential)]
internal readonly unsafe struct SweepInput
{
    public readonly nint Group, Count;
    public readonly int* Order, Sizes, Indices;
    public readonly float* Noise;
    public readonly Matrix4x4* Transforms;
    public readonly Items<byte> Bundle, Vertex, Fragment, Compute;
    public readonly nint PathBytes;
    public readonly SweepVulkan Vulkan;
    public readonly delegate* unmanaged<double> Now;
    public readonly delegate* unmanaged<void*, SweepStep*, void> Report;
    public readonly void* Steps;

    public string Path => Marshal.PtrToStringUTF8(PathBytes)!;
}
