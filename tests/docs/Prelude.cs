// The names that the manual's fragments of C# take for granted.
using System.Numerics;
using Scoria;

record struct Entity(Vector4 Position, Vector4 Tint);

class Given
{
    protected GraphicsDevice device;
    protected ScriptableRenderContext context;
    protected CommandBuffer cmd;
    protected CullingResults visible;
    protected RenderPipelineManager manager;
    protected DeferredRenderPipelineAsset asset;
    protected Camera camera, minimap;
    protected Texture albedo, normal, surface, emission, cube;
    protected Mesh mesh;
    protected Material material, outline, marker;
    protected MaterialPropertyBlock properties;
    protected ShaderTagId forward;
    protected Renderer renderer, sword, tree;

    protected Camera[] cameras;
    protected Renderer[] renderers;
    protected ObjectBlock[] blocks;
    protected Entity[] entities;
    protected Matrix4x4[] matrices, bones, frames, inverseBindPoses;
    protected Vector4[] colors;
    protected Vector3[] positions;
    protected int[] indices;
    protected ushort[] joints;
    protected float[] weights;

    protected Matrix4x4 transform, worldToCamera, projection;
    protected Vector4 red;
    protected double time;
    protected int width, height, boneCount, hand;
    protected nint instance, hwnd;
}
