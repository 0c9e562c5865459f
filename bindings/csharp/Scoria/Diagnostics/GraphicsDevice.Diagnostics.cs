// Profiling, and capturing frames.

namespace Scoria;

public sealed unsafe partial class GraphicsDevice
{
    /// <summary>Has later submits measured for <see cref="GetProfile(ulong)"/>, or stops. It is off at first.</summary>
    public void SetProfiling(bool enabled) => Check(scoria_context_set_profiling(Handle, enabled), this);

    /// <summary>The figures of a whole submit, and then of each of its samples. It never waits for the GPU.</summary>
    /// <param name="submit">A recent <see cref="Statistics.Submit"/>, or 0 for the newest that has finished.</param>
    /// <returns>A new array, which is empty until the GPU has finished the submit.</returns>
    public ScopeStatistics[] GetProfile(ulong submit = 0)
    {
        Span<ScopeStatistics> whole = stackalloc ScopeStatistics[1];
        var rows = new ScopeStatistics[GetProfile(whole, submit)];
        return rows.Length > 0 && GetProfile(rows, whole[0].Submit) > 0 ? rows : [];
    }

    /// <summary>Copies as many rows of <see cref="GetProfile(ulong)"/> as fit, and allocates nothing.</summary>
    /// <returns>How many there are, which may be more than fit.</returns>
    public int GetProfile(Span<ScopeStatistics> rows, ulong submit = 0)
    {
        nuint count, capacity = (nuint)rows.Length;
        fixed (ScopeStatistics* first = rows)
        {
            Check(scoria_context_profile(Handle, submit, first, capacity, SizeOf<ScopeStatistics>(), &count), this);
        }
        return (int)count;
    }

    /// <summary>Captures every submit until <see cref="EndCapture"/>. Each of them waits for the GPU.</summary>
    /// <param name="images">Whether to keep the targets after each event. Explanations need none.</param>
    public void BeginCapture(bool images = true) => Check(scoria_capture_begin(Handle, images), this);

    /// <summary>Gives what was submitted since <see cref="BeginCapture"/>.</summary>
    public FrameCapture EndCapture()
    {
        ScoriaCapture handle;
        Check(scoria_capture_end(Handle, &handle), this);
        return new(this, handle);
    }
}

public partial struct ScopeStatistics
{
    /// <summary>The sample's name in a new string, which is empty for the whole submit.</summary>
    public readonly string SampleName => NameId.NameOf(Name);
}
