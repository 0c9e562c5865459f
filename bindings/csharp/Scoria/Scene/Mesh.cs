// Meshes, from separate arrays or from an array of the host's own vertex struct.

namespace Scoria;

/// <summary>Triangles, lines or points, in submeshes. Its data is copied, and its bounds are computed.</summary>
public sealed unsafe partial class Mesh : GraphicsResource
{
    /// <summary>Creates a mesh from one array for each attribute. Those left empty are absent.</summary>
    /// <exception cref="ArgumentException">An attribute has another length than the positions.</exception>
    public Mesh(
        GraphicsDevice device,
        ReadOnlySpan<Vector3> positions,
        ReadOnlySpan<int> indices,
        ReadOnlySpan<Vector3> normals = default,
        ReadOnlySpan<Vector4> tangents = default,
        ReadOnlySpan<Vector4> colors = default,
        ReadOnlySpan<Vector2> uv = default,
        ReadOnlySpan<SubMeshDescriptor> subMeshes = default,
        string? name = null,
        MeshTopology topology = MeshTopology.Triangles,
        SkinDescriptor skin = default) : base(device)
    {
        int vertexCount = positions.Length;
        var attributes = new List<ScoriaVertexAttribute>();
        fixed (void* p = positions.Items(), n = normals.Items(), t = tangents.Items(), c = colors.Items())
        fixed (void* u = uv.Items())
        {
            Add(VertexAttribute.Position, VertexAttributeFormat.Float3, p, positions.Length, nameof(positions));
            Add(VertexAttribute.Normal, VertexAttributeFormat.Float3, n, normals.Length, nameof(normals));
            Add(VertexAttribute.Tangent, VertexAttributeFormat.Float4, t, tangents.Length, nameof(tangents));
            Add(VertexAttribute.Color, VertexAttributeFormat.Float4, c, colors.Length, nameof(colors));
            Add(VertexAttribute.Uv0, VertexAttributeFormat.Float2, u, uv.Length, nameof(uv));
            Upload(vertexCount, attributes.ToArray(), indices, subMeshes, name, topology, skin);
        }
        long floats = 3L * (vertexCount + normals.Length) + 4L * (tangents.Length + colors.Length) + 2L * uv.Length;
        AddMemoryPressure(sizeof(float) * floats + sizeof(int) * (long)indices.Length);

        void Add(VertexAttribute attribute, VertexAttributeFormat format, void* data, int length, string parameter)
        {
            if (length > 0)
            {
                Require(length == vertexCount, "an attribute needs one value for each position", parameter);
                attributes.Add(new() { Semantic = attribute, Format = format, Data = data });
            }
        }
    }

    private Mesh(GraphicsDevice device) : base(device)
    {
    }

    /// <summary>The handle, for the raw layer.</summary>
    public ScoriaMesh Handle => new() { Id = Id };

    /// <summary>
    /// Creates a mesh from interleaved vertices, and indices of 16 or 32 bits. With no indices, the vertices are
    /// taken in order; with no submeshes, all indices make one.
    /// </summary>
    public static Mesh Create<TVertex, TIndex>(
        GraphicsDevice device,
        ReadOnlySpan<TVertex> vertices,
        ReadOnlySpan<VertexAttributeDescriptor> layout,
        ReadOnlySpan<TIndex> indices,
        ReadOnlySpan<SubMeshDescriptor> subMeshes = default,
        string? name = null,
        MeshTopology topology = MeshTopology.Triangles,
        SkinDescriptor skin = default) where TVertex : unmanaged where TIndex : unmanaged
    {
        var mesh = new Mesh(device);
        var attributes = new ScoriaVertexAttribute[layout.Length];
        fixed (TVertex* first = vertices.Items())
        {
            Locate(layout, first, attributes);
            mesh.Upload(vertices.Length, attributes, indices, subMeshes, name, topology, skin);
        }
        mesh.AddMemoryPressure((long)SizeOf<TVertex>(vertices.Length) + (long)SizeOf<TIndex>(indices.Length));
        return mesh;
    }

    /// <summary>Replaces the attributes that the layout names, from one vertex on. The bounds follow.</summary>
    public void SetVertexBufferData<TVertex>(
        ReadOnlySpan<TVertex> vertices,
        ReadOnlySpan<VertexAttributeDescriptor> layout,
        int firstVertex = 0) where TVertex : unmanaged
    {
        using var attributes = new Scratch<ScoriaVertexAttribute>(layout.Length);
        fixed (TVertex* first = vertices.Items())
        fixed (ScoriaVertexAttribute* list = attributes.Span)
        {
            Locate(layout, first, attributes.Span);
            uint count = (uint)vertices.Length;
            Check(scoria_mesh_update_vertices(Handle, (uint)firstVertex, count, list, (nuint)layout.Length), this);
        }
    }

    /// <summary>Replaces indices from one on, with others of the same width.</summary>
    public void SetIndexBufferData<TIndex>(ReadOnlySpan<TIndex> indices, int firstIndex = 0) where TIndex : unmanaged
    {
        fixed (TIndex* first = indices.Items())
        {
            uint count = (uint)indices.Length;
            Check(scoria_mesh_update_indices(Handle, (uint)firstIndex, count, first, FormatOf<TIndex>()), this);
        }
    }

    private protected override Status ReleaseHandle(ulong id) => scoria_mesh_release(new() { Id = id });

    private static IndexFormat FormatOf<TIndex>() where TIndex : unmanaged
    {
        Require(sizeof(TIndex) is 2 or 4, "an index has 16 or 32 bits", "indices");
        return sizeof(TIndex) == 2 ? IndexFormat.U16 : IndexFormat.U32;
    }

    private static void Locate<TVertex>(
        ReadOnlySpan<VertexAttributeDescriptor> layout,
        TVertex* first,
        Span<ScoriaVertexAttribute> attributes) where TVertex : unmanaged
    {
        for (int at = 0; at < layout.Length; at++)
        {
            VertexAttributeDescriptor field = layout.Items()[at];
            RequireField<TVertex>(field.Offset, field.Size, nameof(layout));
            attributes[at] = new()
            {
                Semantic = field.Attribute,
                Format = field.Format,
                Data = (byte*)first + field.Offset,
                Stride = SizeOf<TVertex>(),
            };
        }
    }

    private void Upload<TIndex>(
        int vertexCount,
        ScoriaVertexAttribute[] attributes,
        ReadOnlySpan<TIndex> indices,
        ReadOnlySpan<SubMeshDescriptor> subMeshes,
        string? name,
        MeshTopology topology,
        SkinDescriptor skin) where TIndex : unmanaged
    {
        long needed = (long)vertexCount * skin.WeightsPerVertex;
        bool fits = skin.Joints.Length == needed && skin.Weights.Length == needed;
        Require(fits, "a skin needs its number of joints and of weights for each vertex", nameof(skin));
        ScoriaMeshDesc desc;
        ScoriaMesh handle;
        Check(scoria_mesh_desc_init(&desc, SizeOf<ScoriaMeshDesc>()));
        fixed (byte* text = Encode(name))
        fixed (ScoriaVertexAttribute* firstAttribute = attributes)
        fixed (TIndex* firstIndex = indices.Items())
        fixed (SubMeshDescriptor* firstSubMesh = subMeshes.Items())
        fixed (ushort* joints = skin.Joints.Items())
        fixed (float* weights = skin.Weights.Items())
        {
            desc.Name = text;
            desc.VertexCount = (uint)vertexCount;
            desc.Attributes = firstAttribute;
            desc.AttributeCount = (uint)attributes.Length;
            desc.Indices = firstIndex;
            desc.IndexCount = (uint)indices.Length;
            desc.IndexType = FormatOf<TIndex>();
            desc.Submeshes = firstSubMesh;
            desc.SubmeshCount = (uint)subMeshes.Length;
            desc.Topology = topology;
            desc.WeightsPerVertex = (uint)skin.WeightsPerVertex;
            desc.Joints = joints;
            desc.Weights = weights;
            Check(scoria_mesh_create(Device.Handle, &desc, &handle));
        }
        Id = handle.Id;
    }
}

/// <summary>One field of a vertex struct.</summary>
/// <param name="Attribute">What it means.</param>
/// <param name="Format">How it is stored.</param>
/// <param name="Offset">Where it starts in the struct, in bytes.</param>
public record struct VertexAttributeDescriptor(VertexAttribute Attribute, VertexAttributeFormat Format, int Offset)
{
    internal readonly int Size => Format switch
    {
        VertexAttributeFormat.Float or VertexAttributeFormat.Half2 => 4,
        VertexAttributeFormat.Unorm8x4 or VertexAttributeFormat.Snorm8x4 => 4,
        VertexAttributeFormat.Unorm16x2 or VertexAttributeFormat.Snorm16x2 => 4,
        VertexAttributeFormat.Float2 or VertexAttributeFormat.Half4 => 8,
        VertexAttributeFormat.Unorm16x4 or VertexAttributeFormat.Snorm16x4 => 8,
        VertexAttributeFormat.Float3 => 12,
        VertexAttributeFormat.Float4 => 16,
        _ => throw new ArgumentException($"{Format} is not a vertex format"),
    };
}
