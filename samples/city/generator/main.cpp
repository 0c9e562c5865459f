// Writes the city to the file that its argument names, with the camera and the sun that show it best.
#include <cstdlib>
#include <fstream>
#include <iostream>

#include "model.h"

namespace {

city::Camera camera() {
    constexpr Vec3 EYE = {20, 158, 385}, FOCUS = {550, 30, -680};
    const Matrix view = look_at(EYE, FOCUS), mirror = place({0, 2 * WATER_LEVEL, 0}, {1, -1, 1});
    return {EYE, FOCUS, view, mirror, multiply(view, mirror), perspective(0.7f, 1, 10, 30000)};
}

city::Sun sun() {
    const Vec3 to_sun = normalize({-0.66f, 0.17f, -0.62f}), centre = {600, 130, -500};
    const Matrix view = look_at(centre + to_sun * 3000, centre), projection = orthographic(2800, 900, 6000);
    // Targets are top row first and hold 1 at the near plane, so both Y and depth turn over.
    const Matrix clip_to_map = place({0.5f, 0.5f, 1}, {0.5f, -0.5f, -1});
    return {to_sun, view, projection, multiply(clip_to_map, multiply(projection, view))};
}

city::Material flatten(const Material &from, const std::vector<Pattern> &patterns) {
    const Vec3 color = from.color;
    city::Material to = {{color.x, color.y, color.z, 1}, from.emission, from.roughness, from.metallic, from.water,
                         {-1, -1, -1}, {}};
    if (from.pattern >= 0) {
        to.maps = {from.pattern * 3, from.pattern * 3 + 1, from.pattern * 3 + 2};
        to.tiling = {1 / patterns[from.pattern].width, 1 / patterns[from.pattern].height, 0, 0};
    }
    return to;
}

city::Mesh flatten(const Mesh &from) {
    city::Mesh to = {from.vertices, {}, {}};
    for (const std::vector<uint16_t> &submesh : from.submeshes) {
        to.submeshes.push_back({uint32_t(to.indices.size()), uint32_t(submesh.size())});
        to.indices.insert(to.indices.end(), submesh.begin(), submesh.end());
    }
    return to;
}

city::File flatten(const City &from) {
    city::File file = {camera(), sun(), {}, {}, {}, {}, {}, from.cars};
    for (const Pattern &pattern : from.patterns) {
        file.textures.push_back({Pattern::SIZE, true, pattern.base});
        file.textures.push_back({Pattern::SIZE, true, pattern.emission});
        file.textures.push_back({Pattern::SIZE, false, pattern.finish});
    }
    for (const Material &material : from.materials) file.materials.push_back(flatten(material, from.patterns));
    for (const Mesh &mesh : from.meshes) file.meshes.push_back(flatten(mesh));
    for (const auto &[mesh, materials, transform] : from.objects) {
        file.objects.push_back({uint32_t(mesh), uint32_t(file.slots.size()), uint32_t(materials.size()), transform});
        file.slots.insert(file.slots.end(), materials.begin(), materials.end());
    }
    return file;
}

struct Writer {
    std::ofstream stream;

    template <typename... Values> void operator()(Values &...values) { (write(values), ...); }

    template <typename T> void write(T &value) {
        if constexpr (std::is_trivially_copyable_v<T>) stream.write(reinterpret_cast<const char *>(&value), sizeof(T));
        else members(value, *this);
    }

    template <typename T> void write(std::vector<T> &list) {
        const auto count = uint32_t(list.size());
        write(count);
        for (T &element : list) write(element);
    }
};

} // namespace

int main(int argc, char **argv) {
    if (argc != 2) {
        std::cerr << "usage: generator FILE\n";
        return EXIT_FAILURE;
    }
    city::File file = flatten(generate_city(1));
    Writer write = {std::ofstream(argv[1], std::ios::binary)};
    write(city::MAGIC, file);
    if (!write.stream.flush()) {
        std::cerr << "cannot write " << argv[1] << '\n';
        return EXIT_FAILURE;
    }
}
