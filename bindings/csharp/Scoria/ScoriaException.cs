// How a failed native call reaches the host.

namespace Scoria;

/// <summary>A call that the library refused. It has changed nothing, and the device keeps working.</summary>
/// <param name="status">The kind of failure.</param>
/// <param name="message">The library's message, which names the object and the cause.</param>
public sealed class ScoriaException(Status status, string message) : Exception(message)
{
    /// <summary>The kind of failure.</summary>
    public Status Status { get; } = status;
}
