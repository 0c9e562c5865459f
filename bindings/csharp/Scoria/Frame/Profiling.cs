// Named scopes, which profilers such as RenderDoc show, and so do error messages.

namespace Scoria;

public sealed partial class CommandBuffer
{
    /// <summary>Names the commands up to the matching <see cref="EndSample"/>, in this buffer or another.</summary>
    public void BeginSample(NameId name) => Check(scoria_cmd_begin_scope(Handle, name.Value), this);

    /// <summary>Ends the innermost sample. Each must end within its submit.</summary>
    public void EndSample() => Check(scoria_cmd_end_scope(Handle), this);
}

/// <summary>A sample that lasts for a <c>using</c> block. Execute the buffer after the block too.</summary>
public readonly struct ProfilingScope : IDisposable
{
    private readonly CommandBuffer? cmd;

    /// <summary>Begins a sample.</summary>
    public ProfilingScope(CommandBuffer cmd, NameId name)
    {
        NotNull(cmd, nameof(cmd)).BeginSample(name);
        this.cmd = cmd;
    }

    /// <summary>Ends the sample.</summary>
    public void Dispose() => cmd?.EndSample();
}
