// Turns the city's plain data into textures, materials, meshes and renderers, which last as long as the context.
#include "scene.h"

#include <algorithm>
#include <iterator>
#include <string>

#include "check.h"

namespace {

ScoriaTexture upload_map(ScoriaContext context, const std::vector<uint8_t> &texels, ScoriaFormat format) {
    ScoriaTextureDesc desc = scoria_texture_desc();
    desc.width = desc.height = Pattern::SIZE;
    desc.format = format;
    desc.data = texels.data();
    desc.data_size = texels.size();
    desc.generate_mips = true;
    ScoriaTexture texture;
    check(scoria_texture_create(context, &desc, &texture));
    return texture;
}

std::vector<ScoriaMaterial> upload_materials(ScoriaContext context, const City &city) {
    const std::string map_names[] = {"_BaseMap", "_EmissionMap", "_MetallicRoughnessMap"};
    std::vector<std::array<ScoriaTexture, 3>> maps;
    for (const Pattern &pattern : city.patterns) {
        maps.push_back({upload_map(context, pattern.base, SCORIA_FORMAT_RGBA8_SRGB),
                        upload_map(context, pattern.emission, SCORIA_FORMAT_RGBA8_SRGB),
                        upload_map(context, pattern.finish, SCORIA_FORMAT_RGBA8)});
    }

    ScoriaSampler sampler = scoria_sampler();
    sampler.anisotropy = 4;
    ScoriaShader standard;
    check(scoria_shader_standard(context, &standard));
    std::vector<ScoriaMaterial> materials;
    for (const Material &from : city.materials) {
        ScoriaMaterial &material = materials.emplace_back();
        const float color[] = {from.color.x, from.color.y, from.color.z, 1};
        const float emission[] = {from.emission.x, from.emission.y, from.emission.z};
        check(scoria_material_create(standard, "city", &material));
        check(scoria_material_set_vector(material, scoria_id("_BaseColor"), color, 4));
        check(scoria_material_set_vector(material, scoria_id("_EmissionColor"), emission, 3));
        check(scoria_material_set_float(material, scoria_id("_Roughness"), from.roughness));
        check(scoria_material_set_float(material, scoria_id("_Metallic"), from.metallic));
        check(scoria_material_set_int(material, scoria_id("_ShadingModel"), from.water));
        for (size_t map = 0; from.pattern >= 0 && map < std::size(map_names); map++) {
            const Pattern &pattern = city.patterns[from.pattern];
            const float tiling[] = {1 / pattern.width, 1 / pattern.height, 0, 0};
            const std::string &name = map_names[map];
            check(scoria_material_set_texture(material, scoria_id(name.c_str()), maps[from.pattern][map], &sampler));
            check(scoria_material_set_vector(material, scoria_id((name + "_ST").c_str()), tiling, 4));
        }
    }
    return materials;
}

ScoriaMesh upload_mesh(ScoriaContext context, const Mesh &from) {
    const Vertex &first = from.vertices.front();
    const ScoriaVertexAttribute attributes[] = {
        {SCORIA_SEMANTIC_POSITION, SCORIA_VERTEX_FORMAT_FLOAT3, &first.position, sizeof first},
        {SCORIA_SEMANTIC_NORMAL, SCORIA_VERTEX_FORMAT_FLOAT3, &first.normal, sizeof first},
        {SCORIA_SEMANTIC_UV0, SCORIA_VERTEX_FORMAT_FLOAT2, &first.u, sizeof first},
    };
    std::vector<uint16_t> indices;
    std::vector<ScoriaSubmesh> submeshes;
    for (const std::vector<uint16_t> &submesh : from.submeshes) {
        submeshes.push_back({uint32_t(indices.size()), uint32_t(submesh.size()), 0});
        indices.insert(indices.end(), submesh.begin(), submesh.end());
    }

    ScoriaMeshDesc desc = scoria_mesh_desc();
    desc.vertex_count = uint32_t(from.vertices.size());
    desc.attributes = attributes;
    desc.attribute_count = uint32_t(std::size(attributes));
    desc.indices = indices.data();
    desc.index_count = uint32_t(indices.size());
    desc.index_type = SCORIA_INDEX_TYPE_U16;
    desc.submeshes = submeshes.data();
    desc.submesh_count = uint32_t(submeshes.size());
    ScoriaMesh mesh;
    check(scoria_mesh_create(context, &desc, &mesh));
    return mesh;
}

} // namespace

std::vector<ScoriaRenderer> upload_city(ScoriaContext context, const City &city) {
    const std::vector<ScoriaMaterial> materials = upload_materials(context, city);
    std::vector<ScoriaMesh> meshes;
    for (const Mesh &mesh : city.meshes) meshes.push_back(upload_mesh(context, mesh));

    const size_t count = city.objects.size();
    std::vector<ScoriaRendererDesc> descs(count, scoria_renderer_desc());
    std::vector<std::vector<ScoriaMaterial>> material_lists(count);
    for (size_t at = 0; at < count; at++) {
        const Object &object = city.objects[at];
        for (const int material : object.materials) material_lists[at].push_back(materials[material]);
        descs[at].mesh = meshes[object.mesh];
        descs[at].materials = material_lists[at].data();
        descs[at].material_count = uint32_t(object.materials.size());
        std::copy(object.transform.begin(), object.transform.end(), descs[at].transform);
    }
    std::vector<ScoriaRenderer> renderers(count);
    check(scoria_renderers_create(context, descs.data(), count, 0, renderers.data()));
    return renderers;
}

// The strides let one bulk call read both of its lists from an array of our own struct.
void move_cars(const City &city, const std::vector<ScoriaRenderer> &renderers, float time) {
    struct Move {
        ScoriaRenderer renderer;
        Matrix transform;
    };
    std::vector<Move> moves;
    for (const Car &car : city.cars) moves.push_back({renderers[car.object], car.transform(time)});
    const Move &first = moves.front();
    check(scoria_renderers_set_transforms(&first.renderer, moves.size(), sizeof first, first.transform.data(),
                                          sizeof first));
}
