// The city as plain data, which knows nothing of Scoria. Lengths are metres, and colours are linear.
#pragma once

#include <cstdint>
#include <vector>

#include "maths.h"

constexpr float BLOCK = 80, STREET = 20; // Streets run along every multiple of BLOCK, at height 0.
constexpr float BAY = 3, STOREY = 3.5f;  // The room of one window.
constexpr float WATER_LEVEL = -7;

struct Vertex {
    Vec3 position, normal;
    float u, v; // In metres.
};

struct Mesh {
    std::vector<Vertex> vertices;
    std::vector<std::vector<uint16_t>> submeshes;
};

// The maps of one kind of surface: square RGBA8 images that repeat.
struct Pattern {
    static constexpr int SIZE = 512;
    float width, height;                 // Of one repeat.
    std::vector<uint8_t> base, emission; // sRGB.
    std::vector<uint8_t> finish;         // Roughness in green, metallic in blue.
};

// Its values multiply those of its pattern, if it has one.
struct Material {
    Vec3 color;
    float roughness = 0.9f, metallic = 0;
    Vec3 emission = {0, 0, 0};
    int pattern = -1;
    bool water = false;
};

struct Object {
    int mesh;
    std::vector<int> materials; // One for each submesh.
    Matrix transform;
};

// An object that drives along a straight lane, over and over.
struct Car {
    int object;
    Vec3 start, heading;
    float lane_length, offset, speed;

    Matrix transform(float time) const {
        const Vec3 position = start + heading * std::fmod(offset + speed * time, lane_length);
        return from_axes(cross({0, 1, 0}, heading), {0, 1, 0}, heading, position);
    }
};

struct City {
    std::vector<Mesh> meshes;
    std::vector<Pattern> patterns;
    std::vector<Material> materials;
    std::vector<Object> objects;
    std::vector<Car> cars;
};

City generate_city(uint64_t seed);
