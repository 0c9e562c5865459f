// What Unity's Frame Debugger shows, as data.

using System.Linq;

namespace Scoria;

/// <summary>A snapshot of some submits, which says why a renderer was not drawn and why a batch broke.</summary>
public sealed unsafe class FrameCapture : GraphicsResource
{
    internal FrameCapture(GraphicsDevice device, ScoriaCapture handle) : base(device) => Id = handle.Id;

    /// <summary>The handle, for the raw layer.</summary>
    public ScoriaCapture Handle => new() { Id = Id };

    /// <summary>Writes frame.json, the images and frame.html to a folder, which is made if need be.</summary>
    public void Save(string folder)
    {
        fixed (byte* text = Encode(NotNull(folder, nameof(folder))))
        {
            Check(scoria_capture_save(Handle, text), this);
        }
    }

    /// <summary>Says what one <c>DrawRenderers</c> did with a renderer.</summary>
    /// <param name="renderer">The renderer.</param>
    /// <param name="sample">The sample that holds the draw. By default, that is the whole capture.</param>
    /// <param name="draw">The place of the draw among those in the sample.</param>
    /// <param name="subMesh">The part of the renderer's mesh. A LOD group's are counted level after level.</param>
    public RendererExplanation ExplainRenderer(
        Renderer renderer, NameId sample = default, int draw = 0, int subMesh = 0)
    {
        ScoriaRendererExplanation answer;
        nuint size = SizeOf<ScoriaRendererExplanation>();
        Status status = scoria_capture_explain_renderer(
            Handle, sample.Value, (uint)draw, renderer.Handle, (uint)subMesh, &answer, size);
        Check(status, this);
        uint[] tags = new Span<uint>(answer.PassTags, (int)answer.PassTagCount).ToArray();
        int? batch = answer.Verdict == Verdict.Drawn ? (int)answer.Batch : null;
        return new(answer.Verdict, batch, Decode(answer.Text), tags.Select(NameId.NameOf).ToArray());
    }

    /// <summary>Says why a batch could not join the one before. Batches count from 0 through the capture.</summary>
    public BatchExplanation ExplainBatch(int batch)
    {
        ScoriaBatchExplanation answer;
        Check(scoria_capture_explain_batch(Handle, (uint)batch, &answer, SizeOf<ScoriaBatchExplanation>()), this);
        return new(
            answer.Cause, Decode(answer.Text), Decode(answer.Subject), Decode(answer.Before), Decode(answer.After));
    }

    private protected override Status ReleaseHandle(ulong id) => scoria_capture_release(new() { Id = id });
}

/// <summary>What one draw did with one renderer.</summary>
/// <param name="Verdict">That it was drawn, or why not.</param>
/// <param name="Batch">The batch that drew it, if one did.</param>
/// <param name="Text">The same as a sentence.</param>
/// <param name="PassTags">The tags of its shader's passes.</param>
public record struct RendererExplanation(Verdict Verdict, int? Batch, string Text, IReadOnlyList<string> PassTags)
{
    /// <summary>The sentence.</summary>
    public override readonly string ToString() => Text;
}

/// <summary>Why a batch could not join the one before.</summary>
/// <param name="Cause">The first thing that differs.</param>
/// <param name="Text">A sentence that names both sides.</param>
/// <param name="Subject">The texture's slot, the keyword or the part of the state, for a cause that has one.</param>
/// <param name="Before">What the batch before has.</param>
/// <param name="After">What this one has.</param>
public record struct BatchExplanation(BatchBreak Cause, string Text, string Subject, string Before, string After)
{
    /// <summary>The sentence.</summary>
    public override readonly string ToString() => Text;
}
