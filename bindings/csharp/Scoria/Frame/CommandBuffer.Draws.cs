// Commands that run one pass of a material. None is culled, and each has the view that was last culled, drawn or set.

namespace Scoria;

public sealed unsafe partial class CommandBuffer
{
    /// <summary>
    /// Makes later draws and dispatches of this submit use these matrices, with the clip space, depth direction and
    /// winding of the current view.
    /// </summary>
    public void SetViewProjectionMatrices(Matrix4x4 view, Matrix4x4 projection) =>
        Check(scoria_cmd_set_view_matrices(Handle, &view.M11, &projection.M11), this);

    /// <summary>Makes later draws and dispatches of this submit use a view. What is culled stays the same.</summary>
    public void SetViewProjectionMatrices(ScriptableCullingParameters view) =>
        Check(scoria_cmd_set_view(Handle, &view.View), this);

    /// <summary>Goes back to the view that was culled.</summary>
    public void RestoreViewProjectionMatrices() => Check(scoria_cmd_set_view(Handle, null), this);

    /// <inheritdoc cref="scoria_cmd_draw_fullscreen"/>
    public void DrawFullScreen(Material material, ShaderTagId pass) => Check(
        scoria_cmd_draw_fullscreen(Handle, NotNull(material, nameof(material)).Handle, pass.Value), this, material);

    /// <inheritdoc cref="scoria_cmd_draw_mesh"/>
    public void DrawMesh(
        Mesh mesh,
        Matrix4x4 matrix,
        Material material,
        int subMesh,
        ShaderTagId pass,
        MaterialPropertyBlock? properties = null) =>
        Record(mesh, subMesh, matrix, new(material, pass, properties, Instances: 1));

    /// <summary>Draws instances of a submesh. All have the one matrix, and shaders tell them apart by index.</summary>
    public void DrawMeshInstancedProcedural(
        Mesh mesh,
        int subMesh,
        Material material,
        ShaderTagId pass,
        int count,
        MaterialPropertyBlock? properties = null,
        Matrix4x4? matrix = null) =>
        Record(mesh, subMesh, matrix ?? Matrix4x4.Identity, new(material, pass, properties, count));

    /// <summary>
    /// The same, with a VkDrawIndexedIndirectCommand at an offset in bytes. That stays within the submesh, and counts
    /// from its start.
    /// </summary>
    public void DrawMeshInstancedIndirect(
        Mesh mesh,
        int subMesh,
        Material material,
        ShaderTagId pass,
        GraphicsBuffer arguments,
        int offset = 0,
        MaterialPropertyBlock? properties = null,
        Matrix4x4? matrix = null)
    {
        var draw = new SingleDraw(material, pass, properties, 1, NotNull(arguments, nameof(arguments)), offset);
        Record(mesh, subMesh, matrix ?? Matrix4x4.Identity, draw);
    }

    /// <inheritdoc cref="scoria_cmd_draw_procedural"/>
    public void DrawProcedural(
        Matrix4x4 matrix,
        Material material,
        ShaderTagId pass,
        MeshTopology topology,
        int vertexCount,
        int instanceCount = 1,
        MaterialPropertyBlock? properties = null) =>
        Record(topology, vertexCount, matrix, new(material, pass, properties, instanceCount));

    /// <summary>The same, with a VkDrawIndirectCommand at an offset in bytes.</summary>
    public void DrawProceduralIndirect(
        Matrix4x4 matrix,
        Material material,
        ShaderTagId pass,
        MeshTopology topology,
        GraphicsBuffer arguments,
        int offset = 0,
        MaterialPropertyBlock? properties = null) =>
        Record(topology, 0, matrix, new(material, pass, properties, 1, NotNull(arguments, nameof(arguments)), offset));

    /// <inheritdoc cref="scoria_cmd_dispatch"/>
    public void DispatchCompute(Material material, ShaderTagId kernel, int groupsX, int groupsY, int groupsZ)
    {
        ScoriaMaterial handle = NotNull(material, nameof(material)).Handle;
        Status status = scoria_cmd_dispatch(Handle, handle, kernel.Value, (uint)groupsX, (uint)groupsY, (uint)groupsZ);
        Check(status, this, material);
    }

    /// <summary>The same, with three 32-bit counts at an offset in bytes. They must be within the limits.</summary>
    public void DispatchCompute(Material material, ShaderTagId kernel, GraphicsBuffer arguments, int offset = 0)
    {
        ScoriaMaterial handle = NotNull(material, nameof(material)).Handle;
        ScoriaBuffer counts = NotNull(arguments, nameof(arguments)).Handle;
        Status status = scoria_cmd_dispatch_indirect(Handle, handle, kernel.Value, counts, (nuint)offset);
        Check(status, this, material, arguments);
    }

    // A draw has no limit on its counts, so the library would take a negative one for four billion.
    private static uint Count(int count) =>
        count >= 0 ? (uint)count : throw new ArgumentOutOfRangeException(nameof(count), count, "a count is negative");

    private void Record(Mesh mesh, int subMesh, Matrix4x4 matrix, SingleDraw draw)
    {
        fixed (ScoriaNamedValue* values = draw.Values)
        {
            ScoriaDrawDesc desc = draw.ToNative(&matrix, values);
            Check(scoria_cmd_draw_mesh(Handle, NotNull(mesh, nameof(mesh)).Handle, (uint)subMesh, &desc), this, mesh);
        }
        draw.KeepAlive();
    }

    private void Record(MeshTopology topology, int vertexCount, Matrix4x4 matrix, SingleDraw draw)
    {
        fixed (ScoriaNamedValue* values = draw.Values)
        {
            ScoriaDrawDesc desc = draw.ToNative(&matrix, values);
            Check(scoria_cmd_draw_procedural(Handle, topology, Count(vertexCount), &desc), this);
        }
        draw.KeepAlive();
    }

    /// <summary>What meshes and procedural vertices are both drawn with.</summary>
    private record struct SingleDraw(
        Material Material,
        ShaderTagId Pass,
        MaterialPropertyBlock? Properties,
        int Instances,
        GraphicsBuffer? Arguments = null,
        int Offset = 0)
    {
        public readonly Span<ScoriaNamedValue> Values => Properties is null ? default : Properties.Values;

        public readonly ScoriaDrawDesc ToNative(Matrix4x4* transform, ScoriaNamedValue* values)
        {
            ScoriaDrawDesc desc;
            Check(scoria_draw_desc_init(&desc, SizeOf<ScoriaDrawDesc>()));
            desc.Material = NotNull(Material, "material").Handle;
            desc.PassTag = Pass.Value;
            desc.Transform = (float*)transform;
            desc.Values = values;
            desc.ValueCount = (uint)Values.Length;
            desc.Instances = Count(Instances);
            desc.Arguments = Arguments?.Handle ?? default;
            desc.ArgumentsOffset = (ulong)Offset;
            return desc;
        }

        public readonly void KeepAlive()
        {
            GC.KeepAlive(Material);
            GC.KeepAlive(Arguments);
        }
    }
}
