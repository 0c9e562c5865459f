// The city in the form that is easiest to build, before main.cpp flattens it into a file.
#pragma once

#include <cstdint>
#include <vector>

#include "city_file.h"

constexpr float BLOCK = 80, STREET = 20; // Streets run along every multiple of BLOCK, at height 0.
constexpr float BAY = 3, STOREY = 3.5f;  // The room of one window.
constexpr float WATER_LEVEL = -7;

using city::Car;
using city::Vertex; // Its u and v are in metres.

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

struct City {
    std::vector<Mesh> meshes;
    std::vector<Pattern> patterns;
    std::vector<Material> materials;
    std::vector<Object> objects;
    std::vector<Car> cars;
};

City generate_city(uint64_t seed);
