// Gathers the primitives of a skin into one mesh.
#include "gltf.h"

#include <algorithm>
#include <fstream>

#include "animations.h"

namespace {

constexpr float PERSON_SIZE = 1.8f;

tinygltf::Model read_model(const std::filesystem::path &path) {
    std::string magic(4, 0), error, warning;
    expect(bool(std::ifstream(path, std::ios::binary).read(magic.data(), 4)), "it cannot be read");
    tinygltf::TinyGLTF reader;
    tinygltf::Model model;
    const bool is_read = magic == "glTF" ? reader.LoadBinaryFromFile(&model, &error, &warning, path.string())
                                         : reader.LoadASCIIFromFile(&model, &error, &warning, path.string());
    expect(is_read, "it is not valid glTF (" + error.substr(0, error.find('\n')) + ")");
    for (const std::string &extension : model.extensionsRequired) {
        throw std::runtime_error("it needs " + extension + ", which this sample does not read");
    }
    return model;
}

// TinyGLTF decodes every image to RGBA, with 8 or 16 bits.
void read_texture(const tinygltf::Model &model, int index, Character::Part &part) {
    const tinygltf::Image &image = named(model.images, named(model.textures, index, "texture").source, "image");
    expect(!image.image.empty(), "its image \"" + image.uri + "\" cannot be read");
    part.size = {uint32_t(image.width), uint32_t(image.height)};
    const size_t step = image.bits / 8;
    for (size_t at = step - 1; at < image.image.size(); at += step) part.texels.push_back(image.image[at]);
}

void add_primitive(const tinygltf::Model &model, const tinygltf::Primitive &primitive, Character &to) {
    expect(primitive.mode == TINYGLTF_MODE_TRIANGLES, "its skinned mesh is not a list of triangles");
    const auto optional = [&](const std::string &name, size_t width) -> std::optional<Accessor> {
        const auto found = primitive.attributes.find(name);
        if (found == primitive.attributes.end()) return {};
        return Accessor(model, found->second, width);
    };
    const tinygltf::Material plain;
    const auto &surface =
        (primitive.material < 0 ? plain : named(model.materials, primitive.material, "material")).pbrMetallicRoughness;
    const auto positions = optional("POSITION", 3), joints = optional("JOINTS_0", 4);
    const auto weights = optional("WEIGHTS_0", 4), colors = optional("COLOR_0", 3);
    const auto uvs = optional("TEXCOORD_" + std::to_string(surface.baseColorTexture.texCoord), 2);
    expect(positions && joints && weights, "its skinned mesh lacks POSITION, JOINTS_0 or WEIGHTS_0");
    const size_t first = to.vertices.size(), count = positions->size();
    for (const auto *list : {&joints, &weights, &colors, &uvs}) {
        expect(!*list || (*list)->size() == count, "the attributes of its skinned mesh differ in length");
    }

    for (size_t at = 0; at < count; at++) {
        const auto [x, y, z] = positions->floats<3>(at);
        Color color = {1, 1, 1, 1};
        for (size_t c = 0; c < 3; c++) color[c] = float(surface.baseColorFactor[c] * (colors ? colors->at(at, c) : 1));
        to.vertices.push_back({{x, y, z}, {}, color, uvs ? uvs->floats<2>(at) : std::array<float, 2>{}});
        for (size_t slot = 0; slot < Character::WEIGHTS; slot++) {
            const double weight = weights->at(at, slot), joint = weight == 0 ? 0 : joints->at(at, slot);
            expect(joint >= 0 && joint < double(to.inverse_bind_poses.size()), "a vertex names a joint that it lacks");
            to.joints.push_back(uint16_t(joint));
            to.weights.push_back(float(weight));
        }
    }

    const auto indices = primitive.indices < 0 ? std::optional<Accessor>() : Accessor(model, primitive.indices, 1);
    Character::Part part = {uint32_t(to.indices.size()), uint32_t(indices ? indices->size() : count)};
    for (size_t at = 0; at < part.index_count; at++) {
        const double index = indices ? indices->at(at) : double(at);
        expect(index >= 0 && index < double(count), "an index names a vertex that it lacks");
        to.indices.push_back(uint32_t(first + size_t(index)));
    }
    if (surface.baseColorTexture.index >= 0) read_texture(model, surface.baseColorTexture.index, part);
    to.parts.push_back(std::move(part));
}

std::vector<Matrix> read_inverse_bind_poses(const tinygltf::Model &model, const tinygltf::Skin &skin) {
    std::vector<Matrix> poses(skin.joints.size(), place({}));
    if (skin.inverseBindMatrices < 0) return poses;
    const Accessor matrices(model, skin.inverseBindMatrices, 16);
    expect(matrices.size() >= poses.size(), "its skin has fewer inverse bind matrices than joints");
    for (size_t joint = 0; joint < poses.size(); joint++) poses[joint] = matrices.floats<16>(joint);
    return poses;
}

// Models come in any unit. This scales and moves every frame, so that the first stands on the origin.
void fit_to_person(Character &character) {
    Vec3 low = {INFINITY, INFINITY, INFINITY}, high = low * -1;
    for (size_t vertex = 0; vertex < character.vertices.size(); vertex++) {
        Vec3 p = {};
        for (size_t slot = vertex * Character::WEIGHTS; slot < (vertex + 1) * Character::WEIGHTS; slot++) {
            const size_t joint = character.joints[slot];
            const Vec3 local = transform(character.inverse_bind_poses[joint], character.vertices[vertex].position);
            p = p + transform(character.animations[0].frames[joint], local) * character.weights[slot];
        }
        low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
        high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
    }
    const float scale = PERSON_SIZE / std::max({high.x - low.x, high.y - low.y, high.z - low.z});
    expect(scale > 0 && std::isfinite(scale), "its skinned mesh has no size");
    const Vec3 feet = {(low.x + high.x) / 2, low.y, (low.z + high.z) / 2};
    const Matrix fit = place(feet * -scale, {scale, scale, scale});
    for (Character::Animation &animation : character.animations) {
        for (Matrix &joint : animation.frames) joint = multiply(fit, joint);
    }
}

Character read_character(const tinygltf::Model &model) {
    const auto is_skinned = [](const tinygltf::Node &node) { return node.skin >= 0 && node.mesh >= 0; };
    const auto first = std::find_if(model.nodes.begin(), model.nodes.end(), is_skinned);
    expect(first != model.nodes.end(), "it has no mesh with a skin");
    const tinygltf::Skin &skin = named(model.skins, first->skin, "skin");

    Character character;
    character.name = named(model.meshes, first->mesh, "mesh").name;
    character.inverse_bind_poses = read_inverse_bind_poses(model, skin);
    character.animations = bake_animations(model, skin);
    expect(!character.animations.empty(), "it has no animation that moves its skin");
    for (const tinygltf::Node &node : model.nodes) {
        if (!is_skinned(node) || node.skin != first->skin) continue;
        for (const tinygltf::Primitive &primitive : named(model.meshes, node.mesh, "mesh").primitives) {
            add_primitive(model, primitive, character);
        }
    }
    smooth_normals(character);
    fit_to_person(character);
    return character;
}

} // namespace

Character load_gltf(const std::filesystem::path &path) {
    try {
        return read_character(read_model(path));
    } catch (const std::runtime_error &error) {
        throw std::runtime_error(path.string() + ": " + error.what());
    }
}
