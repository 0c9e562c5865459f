// What samples/c/minimal.c does, through the C# bindings.

using System.Numerics;
using Scoria;

const int Size = 64;

using var device = new GraphicsDevice();
using var mesh = new Mesh(device, [new(-1, -1, 0.5f), new(1, -1, 0.5f), new(0, 1, 0.5f)], [0, 1, 2]);
using var shader = Shader.Standard(device);
using var material = new Material(shader, "red");
material.SetColor("_BaseColor", new(1, 0, 0, 1));
_ = new Renderer(device, new(mesh, material, Matrix4x4.Identity));

ScriptableRenderContext context = device.BeginFrame(0);
CullingResults results = context.Cull(new ScriptableCullingParameters());
using var cmd = new CommandBuffer(device, "frame");

RenderTargetIdentifier depth = cmd.GetTemporaryRT("_Depth", Size, Size, GraphicsFormat.Depth);
cmd.SetRenderTarget(depth: depth);
DrawPass("DepthOnly");

RenderTargetIdentifier[] gbuffer =
[
    cmd.GetTemporaryRT("_Albedo", Size, Size, GraphicsFormat.Rgba8Srgb),
    cmd.GetTemporaryRT("_Normal", Size, Size, GraphicsFormat.Rgb10a2),
    cmd.GetTemporaryRT("_Surface", Size, Size, GraphicsFormat.Rgba8),
    cmd.GetTemporaryRT("_Emission", Size, Size, GraphicsFormat.R11g11b10f),
];
cmd.SetRenderTarget(gbuffer, depth);
DrawPass("GBuffer");

using AsyncGPUReadbackRequest readback = context.RequestReadback(gbuffer[0]);
context.Submit();
byte[][] albedo = [.. readback.GetData<byte>().Chunk(4)];
for (int y = 2; y < Size; y += 4)
{
    Console.WriteLine(string.Concat(Enumerable.Range(0, Size / 2).Select(x => Pixel(2 * x, y)[0] == 255 ? '#' : '.')));
}
Console.WriteLine($"The middle pixel is {string.Join(", ", Pixel(Size / 2, Size / 2)[..3])}.");

void DrawPass(string pass)
{
    context.ExecuteCommandBuffer(cmd);
    cmd.Clear();
    context.DrawRenderers(results, new DrawingSettings(new ShaderTagId(pass)), new FilteringSettings());
}

byte[] Pixel(int x, int y) => albedo[y * Size + x];
