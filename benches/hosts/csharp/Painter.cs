// Gives each object a colour of its own, in each of the ways of the `per-object` suite.

namespace Bench;

internal enum Way { PerDrawValues, ByName, ById, ByHandle, Bulk }

internal readonly record struct Paint(Vector4 Color, Vector4 OtherFields);

internal sealed class Painted : ObjectLayout<Painted>
{
    public static readonly ObjectProperty Tint = Instance.GetProperty("_Tint");

    protected override void Define(ObjectLayoutBuilder builder) => builder.AddColor("_Tint", Vector4.One);
}

internal sealed class Painter
{
    private static readonly int TintId = Shader.PropertyToID("_Tint"), ColorId = Shader.PropertyToID("_Color");

    private readonly Host host;
    private readonly Way way;
    private readonly ObjectBlock[] blocks;
    private readonly MaterialPropertyBlock values = new();

    public Painter(Host host, Way way)
    {
        (this.host, this.way, blocks) = (host, way, new ObjectBlock[host.Renderers.Length]);
        if (way == Way.PerDrawValues)
        {
            Renderer.Destroy(host.Renderers);
            host.Asset.Draws = [new(host.Device), new(host.Device)];
        }
        else
        {
            ObjectBlock.Bind<Painted>(host.Renderers, blocks);
        }
    }

    public ulong UploadBytes =>
        way == Way.PerDrawValues ? host.Device.Statistics.UniformBytes : host.Device.Statistics.UploadBytes;

    public void Write(ReadOnlySpan<Paint> paints, ReadOnlySpan<int> inView)
    {
        switch (way)
        {
            case Way.PerDrawValues:
                Draw(host.Asset.Draws![0], host.Asset.Draws[1], paints, inView);
                break;
            case Way.ByName:
                for (int at = 0; at < paints.Length; at++)
                {
                    blocks[at].SetColor("_Tint", paints[at].Color);
                }
                break;
            case Way.ById:
                for (int at = 0; at < paints.Length; at++)
                {
                    blocks[at].SetColor(TintId, paints[at].Color);
                }
                break;
            case Way.ByHandle:
                for (int at = 0; at < paints.Length; at++)
                {
                    blocks[at].SetColor(Painted.Tint, paints[at].Color);
                }
                break;
            case Way.Bulk:
                ObjectBlock.SetFromField(blocks, Painted.Tint, PropertyType.Color, paints, valueOffset: 0);
                break;
        }
    }

    private void Draw(CommandBuffer depth, CommandBuffer gbuffer, ReadOnlySpan<Paint> paints, ReadOnlySpan<int> inView)
    {
        depth.Clear();
        gbuffer.Clear();
        foreach (int at in inView)
        {
            (Mesh mesh, Material material, Matrix4x4 transform) = host.Objects[at];
            values.SetColor(ColorId, paints[at].Color);
            depth.DrawMesh(mesh, transform, material, 0, GBufferPipeline.DepthOnly);
            gbuffer.DrawMesh(mesh, transform, material, 0, GBufferPipeline.GBuffer, values);
        }
    }
}
