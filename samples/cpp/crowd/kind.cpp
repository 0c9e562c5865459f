// Uploads a skinned mesh, and bakes its animations.
#include "kind.h"

namespace {

// A skin is two more lists in a mesh's descriptor.
scoria::Mesh upload_mesh(scoria::ContextRef context, const Character &from) {
    using scoria::attribute, scoria::field;
    using Vertex = Character::Vertex;
    const ScoriaVertexAttribute attributes[] = {
        attribute(SCORIA_SEMANTIC_POSITION, SCORIA_VERTEX_FORMAT_FLOAT3, field(from.vertices, &Vertex::position)),
        attribute(SCORIA_SEMANTIC_NORMAL, SCORIA_VERTEX_FORMAT_FLOAT3, field(from.vertices, &Vertex::normal)),
        attribute(SCORIA_SEMANTIC_COLOR, SCORIA_VERTEX_FORMAT_FLOAT4, field(from.vertices, &Vertex::color)),
        attribute(SCORIA_SEMANTIC_UV0, SCORIA_VERTEX_FORMAT_FLOAT2, field(from.vertices, &Vertex::uv)),
    };
    std::vector<ScoriaSubmesh> submeshes;
    for (const Character::Part &part : from.parts) submeshes.push_back({part.first_index, part.index_count, 0});

    scoria::MeshDesc desc;
    desc.name = from.name.c_str();
    desc.set_vertices(from.vertices.size(), attributes);
    desc.set_skin(from.joints, from.weights);
    desc.set_indices(from.indices);
    desc.set_submeshes(submeshes);
    return context.create_mesh(desc);
}

// Materials with the same textures share a draw call, whatever their meshes.
scoria::Material upload_material(scoria::ContextRef context, scoria::ShaderRef shader, const Character::Part &part) {
    scoria::Material material = shader.create_material("character");
    if (!part.texels.empty()) {
        scoria::TextureDesc desc(part.size.width, part.size.height, SCORIA_FORMAT_RGBA8_SRGB);
        desc.set_data(part.texels);
        desc.generate_mips = true;
        material.set_texture("_BaseMap", context.create_texture(desc));
    }
    return material;
}

} // namespace

Kind::Kind(scoria::ContextRef context, scoria::ShaderRef shader, const Character &character)
    : mesh(upload_mesh(context, character)) {
    for (const Character::Part &part : character.parts) materials.push_back(upload_material(context, shader, part));

    // A clip goes to the GPU once. Scoria measures the room that the mesh needs in it, so culling stays on.
    for (const Character::Animation &animation : character.animations) {
        scoria::AnimationClipDesc desc(animation.duration, animation.frames, character.inverse_bind_poses);
        desc.name = animation.name.c_str();
        clips.push_back({context.create_clip(desc), animation.duration});
    }
}
