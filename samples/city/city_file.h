// The format of city.bin: the scene that the deferred samples draw, in every language.
//
// `cargo xtask` runs generator/ to write it into out/city/, and compiles shaders/ to NAME.spv files beside it. Samples
// look for that folder in the variable SCORIA_CITY.
//
// The file is the 8 bytes of MAGIC, then the members of `File` in order. A struct is its members in order, and a list
// is a uint32 count and then its elements. Numbers are little-endian, and nothing is padded. Lengths are metres,
// colours are linear, and matrices are as Scoria takes them.
#pragma once

#include <cstdint>
#include <vector>

#include "maths.h"

namespace city {

constexpr std::array<char, 8> MAGIC = {'S', 'C', 'O', 'C', 'I', 'T', 'Y', '1'};

struct Camera {
    Vec3 eye, focus;      // Where an orbit starts, and what it goes round.
    Matrix view;          // From the eye to the focus.
    Matrix mirror;        // Reflects the world in the water.
    Matrix mirrored_view; // The mirror, then the view.
    Matrix projection;    // For a square picture. For another, divide the first float by (width / height).
};

struct Sun {
    Vec3 to_sun;
    Matrix view, projection;
    Matrix world_to_shadow; // To the coordinates and depth of the shadow map.
};

// A square RGBA8 image. Its mips are generated, and sampled with an anisotropy of 4.
struct Texture {
    uint32_t side, is_srgb;
    std::vector<uint8_t> texels;
};

// Values for the standard shader.
struct Material {
    std::array<float, 4> base_color;
    Vec3 emission_color;
    float roughness, metallic;
    int32_t shading_model;
    std::array<int32_t, 3> maps; // The textures _BaseMap, _EmissionMap and _MetallicRoughnessMap; -1 for none.
    std::array<float, 4> tiling; // The _ST vector of each of those.
};

struct Vertex {
    Vec3 position, normal;
    float u, v;
};

struct Submesh {
    uint32_t first_index, index_count;
};

struct Mesh {
    std::vector<Vertex> vertices;
    std::vector<uint16_t> indices;
    std::vector<Submesh> submeshes;
};

struct Object {
    uint32_t mesh;
    uint32_t first_slot, slot_count; // Its stretch of `File::slots`: a material for each submesh.
    Matrix transform;
};

// An object that drives along a straight lane, over and over. Only its translation changes.
struct Car {
    uint32_t object;
    Vec3 start, heading;
    float lane_length, offset, speed;

    Vec3 position(float time) const { return start + heading * std::fmod(offset + speed * time, lane_length); }
};

struct File {
    Camera camera;
    Sun sun;
    std::vector<Texture> textures;
    std::vector<Material> materials;
    std::vector<Mesh> meshes;
    std::vector<uint32_t> slots; // Places in `materials`.
    std::vector<Object> objects;
    std::vector<Car> cars;
};

// These show a reader or a writer the members of the structs that hold lists. The others are copied as they are.
template <typename Visit> void members(Texture &t, Visit &visit) { visit(t.side, t.is_srgb, t.texels); }
template <typename Visit> void members(Mesh &m, Visit &visit) { visit(m.vertices, m.indices, m.submeshes); }
template <typename Visit> void members(File &f, Visit &visit) {
    visit(f.camera, f.sun, f.textures, f.materials, f.meshes, f.slots, f.objects, f.cars);
}

} // namespace city
