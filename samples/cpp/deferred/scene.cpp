// Turns the city's plain data into textures, materials, meshes and renderers.
#include "scene.h"

namespace {

scoria::Texture upload_texture(scoria::ContextRef context, const city::Texture &from) {
    scoria::TextureDesc desc(from.side, from.side, from.is_srgb ? SCORIA_FORMAT_RGBA8_SRGB : SCORIA_FORMAT_RGBA8);
    desc.set_data(from.texels);
    desc.generate_mips = true;
    return context.create_texture(desc);
}

scoria::Material upload_material(scoria::ShaderRef shader, const city::Material &from,
                                 const std::vector<scoria::Texture> &textures) {
    scoria::Material material = shader.create_material("city");
    material.set_vector("_BaseColor", from.base_color);
    material.set_vector("_EmissionColor", from.emission_color);
    material.set_float("_Roughness", from.roughness);
    material.set_float("_Metallic", from.metallic);
    material.set_int("_ShadingModel", from.shading_model);

    scoria::Sampler sampler;
    sampler.anisotropy = 4;
    const std::string names[] = {"_BaseMap", "_EmissionMap", "_MetallicRoughnessMap"};
    for (size_t map = 0; map < std::size(names); map++) {
        if (from.maps[map] < 0) continue;
        material.set_texture(names[map], textures[from.maps[map]], sampler);
        material.set_vector(names[map] + "_ST", from.tiling);
    }
    return material;
}

scoria::Mesh upload_mesh(scoria::ContextRef context, const city::Mesh &from) {
    using city::Vertex, scoria::attribute, scoria::field;
    const ScoriaVertexAttribute attributes[] = {
        attribute(SCORIA_SEMANTIC_POSITION, SCORIA_VERTEX_FORMAT_FLOAT3, field(from.vertices, &Vertex::position)),
        attribute(SCORIA_SEMANTIC_NORMAL, SCORIA_VERTEX_FORMAT_FLOAT3, field(from.vertices, &Vertex::normal)),
        attribute(SCORIA_SEMANTIC_UV0, SCORIA_VERTEX_FORMAT_FLOAT2, field(from.vertices, &Vertex::u)),
    };
    std::vector<ScoriaSubmesh> submeshes;
    for (const auto [first_index, index_count] : from.submeshes) submeshes.push_back({first_index, index_count, 0});

    scoria::MeshDesc desc;
    desc.set_vertices(from.vertices.size(), attributes);
    desc.set_indices(from.indices);
    desc.set_submeshes(submeshes);
    return context.create_mesh(desc);
}

} // namespace

Scene::Scene(scoria::ContextRef context, const city::File &city) {
    const scoria::Shader standard = context.standard_shader();
    std::vector<scoria::Texture> textures;
    std::vector<scoria::Material> materials;
    std::vector<scoria::Mesh> meshes;
    std::vector<scoria::MaterialRef> slots;
    for (const city::Texture &texture : city.textures) textures.push_back(upload_texture(context, texture));
    for (const city::Material &from : city.materials) materials.push_back(upload_material(standard, from, textures));
    for (const city::Mesh &mesh : city.meshes) meshes.push_back(upload_mesh(context, mesh));
    for (const uint32_t material : city.slots) slots.push_back(materials[material]);

    std::vector<scoria::RendererDesc> descs;
    for (const city::Object &object : city.objects) {
        const scoria::Span<ScoriaMaterial> its_materials(slots.data() + object.first_slot, object.slot_count);
        descs.emplace_back(meshes[object.mesh], its_materials, object.transform);
    }
    renderers = context.create_renderers(descs);
    for (const city::Car &car : city.cars) {
        cars.push_back({car, renderers[car.object], city.objects[car.object].transform});
    }
}

// One bulk call reads both of its lists straight from the array of our own struct.
void Scene::move_cars(float time) {
    for (Car &car : cars) set_translation(car.transform, car.route.position(time));
    scoria::set_transforms(scoria::field(cars, &Car::renderer), scoria::field(cars, &Car::transform));
}
