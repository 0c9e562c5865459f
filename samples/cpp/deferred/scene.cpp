// Turns the city's plain data into textures, materials, meshes and renderers, which last as long as the context.
#include "scene.h"

#include <algorithm>
#include <iterator>
#include <string>

#include "check.h"

namespace {

ScoriaTexture upload_texture(ScoriaContext context, const city::Texture &from) {
    ScoriaTextureDesc desc = scoria_texture_desc();
    desc.width = desc.height = from.side;
    desc.format = from.is_srgb ? SCORIA_FORMAT_RGBA8_SRGB : SCORIA_FORMAT_RGBA8;
    desc.data = from.texels.data();
    desc.data_size = from.texels.size();
    desc.generate_mips = true;
    ScoriaTexture texture;
    check(scoria_texture_create(context, &desc, &texture));
    return texture;
}

std::vector<ScoriaMaterial> upload_materials(ScoriaContext context, const city::File &city) {
    const std::string map_names[] = {"_BaseMap", "_EmissionMap", "_MetallicRoughnessMap"};
    std::vector<ScoriaTexture> textures;
    for (const city::Texture &texture : city.textures) textures.push_back(upload_texture(context, texture));

    ScoriaSampler sampler = scoria_sampler();
    sampler.anisotropy = 4;
    ScoriaShader standard;
    check(scoria_shader_standard(context, &standard));
    std::vector<ScoriaMaterial> materials;
    for (const city::Material &from : city.materials) {
        ScoriaMaterial &material = materials.emplace_back();
        check(scoria_material_create(standard, "city", &material));
        check(scoria_material_set_vector(material, scoria_id("_BaseColor"), from.base_color.data(), 4));
        check(scoria_material_set_vector(material, scoria_id("_EmissionColor"), &from.emission_color.x, 3));
        check(scoria_material_set_float(material, scoria_id("_Roughness"), from.roughness));
        check(scoria_material_set_float(material, scoria_id("_Metallic"), from.metallic));
        check(scoria_material_set_int(material, scoria_id("_ShadingModel"), from.shading_model));
        for (size_t map = 0; map < std::size(map_names); map++) {
            if (from.maps[map] < 0) continue;
            const std::string &name = map_names[map];
            check(scoria_material_set_texture(material, scoria_id(name.c_str()), textures[from.maps[map]], &sampler));
            check(scoria_material_set_vector(material, scoria_id((name + "_ST").c_str()), from.tiling.data(), 4));
        }
    }
    return materials;
}

ScoriaMesh upload_mesh(ScoriaContext context, const city::Mesh &from) {
    const city::Vertex &first = from.vertices.front();
    const ScoriaVertexAttribute attributes[] = {
        {SCORIA_SEMANTIC_POSITION, SCORIA_VERTEX_FORMAT_FLOAT3, &first.position, sizeof first},
        {SCORIA_SEMANTIC_NORMAL, SCORIA_VERTEX_FORMAT_FLOAT3, &first.normal, sizeof first},
        {SCORIA_SEMANTIC_UV0, SCORIA_VERTEX_FORMAT_FLOAT2, &first.u, sizeof first},
    };
    std::vector<ScoriaSubmesh> submeshes;
    for (const auto [first_index, index_count] : from.submeshes) submeshes.push_back({first_index, index_count, 0});

    ScoriaMeshDesc desc = scoria_mesh_desc();
    desc.vertex_count = uint32_t(from.vertices.size());
    desc.attributes = attributes;
    desc.attribute_count = uint32_t(std::size(attributes));
    desc.indices = from.indices.data();
    desc.index_count = uint32_t(from.indices.size());
    desc.index_type = SCORIA_INDEX_TYPE_U16;
    desc.submeshes = submeshes.data();
    desc.submesh_count = uint32_t(submeshes.size());
    ScoriaMesh mesh;
    check(scoria_mesh_create(context, &desc, &mesh));
    return mesh;
}

} // namespace

std::vector<ScoriaRenderer> upload_city(ScoriaContext context, const city::File &city) {
    const std::vector<ScoriaMaterial> materials = upload_materials(context, city);
    std::vector<ScoriaMesh> meshes;
    for (const city::Mesh &mesh : city.meshes) meshes.push_back(upload_mesh(context, mesh));

    const size_t count = city.objects.size();
    std::vector<ScoriaRendererDesc> descs(count, scoria_renderer_desc());
    std::vector<ScoriaMaterial> slots;
    for (const uint32_t material : city.slots) slots.push_back(materials[material]);
    for (size_t at = 0; at < count; at++) {
        const city::Object &object = city.objects[at];
        descs[at].mesh = meshes[object.mesh];
        descs[at].materials = &slots[object.first_slot];
        descs[at].material_count = object.slot_count;
        std::copy(object.transform.begin(), object.transform.end(), descs[at].transform);
    }
    std::vector<ScoriaRenderer> renderers(count);
    check(scoria_renderers_create(context, descs.data(), count, 0, renderers.data()));
    return renderers;
}

// The strides let one bulk call read both of its lists from an array of our own struct.
void move_cars(const city::File &city, const std::vector<ScoriaRenderer> &renderers, float time) {
    struct Move {
        ScoriaRenderer renderer;
        Matrix transform;
    };
    std::vector<Move> moves;
    for (const city::Car &car : city.cars) {
        Matrix transform = city.objects[car.object].transform;
        set_translation(transform, car.position(time));
        moves.push_back({renderers[car.object], transform});
    }
    const Move &first = moves.front();
    check(scoria_renderers_set_transforms(&first.renderer, moves.size(), sizeof first, first.transform.data(),
                                          sizeof first));
}
