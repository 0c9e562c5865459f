// The features of one pipeline, and the library's calls to them.
//
// The library calls back only during a render, on its thread. So it knows features and passes by their places in the
// lists here, and holds no managed object: a forgotten pipeline is collected, and no finalizer reaches a host's code.

using System.Runtime.ExceptionServices;

namespace Scoria;

internal sealed unsafe class HostFeatures(DeferredRenderPipeline pipeline)
{
    [ThreadStatic]
    private static HostFeatures? rendering;

    private readonly List<RendererFeature> created = [], registered = [];
    private readonly List<Camera> cameras = [];
    private readonly List<RenderPass> passes = [];
    private ExceptionDispatchInfo? failure;

    public DeferredRenderPipeline Pipeline => pipeline;

    /// <summary>Takes every feature out of the library's pipeline. They stay created.</summary>
    public void Unregister()
    {
        while (registered.Count > 0)
        {
            NameId name = registered[^1].Name;
            Check(scoria_deferred_remove_feature(pipeline.Handle, name.Value), pipeline);
            registered.RemoveAt(registered.Count - 1);
        }
    }

    /// <summary>Puts these into the library's pipeline. It creates the new ones, and disposes of the rest.</summary>
    public void Register(List<RendererFeature> features)
    {
        DisposeAllBut(features);
        foreach (RendererFeature feature in features)
        {
            ScoriaRendererFeature native = feature.ToNative((void*)registered.Count);
            Check(scoria_deferred_add_feature(pipeline.Handle, &native), pipeline);
            registered.Add(feature);
            if (feature.Owner != pipeline)
            {
                feature.CreateFor(pipeline);
                created.Add(feature);
            }
        }
    }

    public void DisposeAllBut(List<RendererFeature> kept)
    {
        ExceptionDispatchInfo? first = null;
        foreach (RendererFeature feature in created.FindAll(each => each.Owner == pipeline && !kept.Contains(each)))
        {
            try
            {
                feature.Dispose();
            }
            catch (Exception thrown)
            {
                first ??= ExceptionDispatchInfo.Capture(thrown);
            }
        }
        created.RemoveAll(feature => feature.Owner != pipeline);
        first?.Throw();
    }

    public Frame BeginFrame() => rendering is null
        ? new(rendering = this)
        : throw new InvalidOperationException("a renderer feature cannot render a deferred pipeline");

    public void Enqueue(RenderPass pass)
    {
        ScoriaRenderPass native = pass.ToNative((nuint)passes.Count);
        Check(scoria_deferred_enqueue_pass(pipeline.Handle, &native), pipeline);
        passes.Add(pass);
    }

    /// <summary>Answers a callback: with the key of a pass, <c>execute</c>, and without, <c>add_passes</c>.</summary>
    public static Status Answer(void* feature, nuint? key, ScoriaPassContext* frame)
    {
        if (rendering is not { } self)
        {
            return Status.InvalidArgument;
        }
        try
        {
            self.Call((int)feature, key, *frame);
            return Status.Ok;
        }
        catch (Exception error)
        {
            self.failure = ExceptionDispatchInfo.Capture(error);
            return Status.InvalidCommand;
        }
    }

    private void Call(int feature, nuint? key, in ScoriaPassContext frame)
    {
        if (pipeline.Disposed)
        {
            throw new ObjectDisposedException(nameof(DeferredRenderPipeline));
        }
        Camera camera = cameras[(int)frame.CameraIndex];
        if (key is { } pass)
        {
            passes[(int)pass].Execute(new(pipeline.Device), new(camera, frame));
        }
        else if (registered[feature].Enabled && registered[feature].Owner == pipeline)
        {
            registered[feature].AddRenderPasses(new(this), camera);
        }
    }

    /// <summary>The time in which the library may call back on this thread.</summary>
    public readonly ref struct Frame(HostFeatures features)
    {
        /// <summary>The cameras, as the library numbers them.</summary>
        public List<Camera> Cameras => features.cameras;

        /// <summary>Throws what a feature threw, with its stack, or else the library's refusal.</summary>
        public void End(Status status)
        {
            features.failure?.Throw();
            Check(status, features);
        }

        public void Dispose()
        {
            (rendering, features.failure) = (null, null);
            features.cameras.Clear();
            features.passes.Clear();
        }
    }
}
