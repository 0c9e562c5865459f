// Profiles and captures.

namespace Bench;

internal sealed unsafe partial class Sweep
{
    private void Profiles()
    {
        var names = ArrayOf<NameId>();
        var rows = new ScopeStatistics[2 * count];
        ForSome(count, at => names[at] = $"scope {at}");
        CreateRenderers(mesh);
        Draw(0);
        TimeFrame();
        One("start", _ => device.SetProfiling(true));
        Each("scope-and-draw", at =>
        {
            using var scope = new ProfilingScope(cmd, names[at]);
            Draw(at);
        });
        ulong last = device.Statistics.Submit;
        Step("read", count, () => device.GetProfile(rows, last - 1));
        Step("stop", count, () => device.SetProfiling(false));
    }

    private void Captures()
    {
        int draws = count / 100;
        Renderer[] all = CreateRenderers(mesh);
        FrameCapture capture = null!;
        Draw(0);
        TimeFrame();
        Step("begin", count, () => device.BeginCapture());
        Some("draw", draws, at => Draw(at));
        Step("end", count, () => capture = device.EndCapture());
        Each("explain-renderer", at => capture.ExplainRenderer(all[at]));
        Some("explain-batch", draws, at => capture.ExplainBatch(at % draws));
        Step("save", count, () => capture.Save(input.Path));
        Step("release", count, capture.Dispose);
        Step("begin-without-images", count, () => device.BeginCapture(images: false));
        Some("draw-without-images", 10 * draws, at => Draw(at));
    }
}
