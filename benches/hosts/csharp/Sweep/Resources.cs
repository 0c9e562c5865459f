// Textures and buffers.

namespace Bench;

internal sealed unsafe partial class Sweep
{
    private static void ReadBack(AsyncGPUReadbackRequest readback, byte[] destination)
    {
        readback.CopyTo(destination.AsSpan(0, (int)readback.Size));
        readback.Dispose();
    }

    private void Textures()
    {
        Texture[] textures = ArrayOf<Texture>(), withMips = ArrayOf<Texture>();
        var readbacks = ArrayOf<AsyncGPUReadbackRequest>();
        var texels = new byte[64 * 64 * 4];
        Each("create", at => textures[at] = CreateTexture(input.Sizes[at], input.Sizes[at]));
        Each("update", at => textures[at].SetPixelData(Noise<uint>(input.Sizes[at] * input.Sizes[at], 1)));
        Each("get-size", at => _ = textures[at].Width * textures[at].Height);
        Each("request", at => readbacks[at] = context.RequestReadback(textures[at]));
        Each("read", at => ReadBack(readbacks[at], texels));
        One("replace-one", at =>
        {
            textures[at].Dispose();
            textures[at] = CreateTexture(64, 64);
        });
        Each("release", at => textures[at].Dispose());
        Each("create-with-mips", at => withMips[at] = CreateTexture(input.Sizes[at], input.Sizes[at], true));
        Each("create-target", at => textures[at] = CreateTarget(input.Sizes[at], GraphicsFormat.Rgba8));
    }

    private void Image()
    {
        var texels = new byte[count * 4096];
        Array.Fill(texels, byte.MaxValue);
        Texture texture = null!;
        AsyncGPUReadbackRequest readback = null!;
        Step("create", count, () => texture = CreateTexture(1024, count));
        Step("update", count, () => texture.SetPixelData(Noise<uint>(count * 1024, 1)));
        Step("request", count, () => readback = context.RequestReadback(texture));
        Step("read", count, () => ReadBack(readback, texels));
        Step("release", count, texture.Dispose);
        Step("create-with-mips", count, () => Keep(CreateTexture(1024, count, true)));
    }

    private void Buffers()
    {
        var buffers = ArrayOf<GraphicsBuffer>();
        var readbacks = ArrayOf<AsyncGPUReadbackRequest>();
        var bytes = new byte[64 * 64];
        Each("create", at => buffers[at] = new(device, 64 * input.Sizes[at]));
        Each("update", at => buffers[at].SetData(Noise<byte>(64 * input.Sizes[at])));
        Each("request", at => readbacks[at] = context.RequestReadback(buffers[at]));
        Each("read", at => ReadBack(readbacks[at], bytes));
        Each("release", at => buffers[at].Dispose());
        var large = Keep(new GraphicsBuffer(device, 64 * count));
        Each("update-range", at => large.SetData(Noise<byte>(32), 64 * at));
    }
}
