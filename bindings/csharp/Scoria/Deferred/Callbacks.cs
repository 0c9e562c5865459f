// The two functions that the library calls. They are static and blittable, as ahead-of-time compilers need.

namespace Scoria;

internal static unsafe class Callbacks
{
#if NET
    public static nint AddPasses =>
        (nint)(delegate* unmanaged[Cdecl]<void*, ScoriaPassContext*, Status>)&OnAddPasses;

    public static nint Execute =>
        (nint)(delegate* unmanaged[Cdecl]<void*, nuint, ScoriaPassContext*, Status>)&OnExecute;

    [UnmanagedCallersOnly(CallConvs = [typeof(System.Runtime.CompilerServices.CallConvCdecl)])]
    private static Status OnAddPasses(void* user, ScoriaPassContext* frame) => HostFeatures.Answer(user, null, frame);

    [UnmanagedCallersOnly(CallConvs = [typeof(System.Runtime.CompilerServices.CallConvCdecl)])]
    private static Status OnExecute(void* user, nuint key, ScoriaPassContext* frame) =>
        HostFeatures.Answer(user, key, frame);
#else
    // The library holds only pointers to these, which the collector does not see.
    private static readonly AddPassesCallback KeptAddPasses = OnAddPasses;
    private static readonly ExecuteCallback KeptExecute = OnExecute;

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate Status AddPassesCallback(void* user, ScoriaPassContext* frame);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate Status ExecuteCallback(void* user, nuint key, ScoriaPassContext* frame);

    public static nint AddPasses => Marshal.GetFunctionPointerForDelegate(KeptAddPasses);

    public static nint Execute => Marshal.GetFunctionPointerForDelegate(KeptExecute);

    [MonoPInvokeCallback(typeof(AddPassesCallback))]
    private static Status OnAddPasses(void* user, ScoriaPassContext* frame) => HostFeatures.Answer(user, null, frame);

    [MonoPInvokeCallback(typeof(ExecuteCallback))]
    private static Status OnExecute(void* user, nuint key, ScoriaPassContext* frame) =>
        HostFeatures.Answer(user, key, frame);

    /// <summary>Mono's ahead-of-time compiler and IL2CPP know this attribute by its name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    private sealed class MonoPInvokeCallbackAttribute(Type type) : Attribute
    {
        public Type Type => type;
    }
#endif
}
