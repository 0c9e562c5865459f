// A kind of character as plain data, which is what an engine's importer would give. It stands on the origin, faces +Z,
// and is about as large as a person.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "maths.h"
#include "options.h"

using Color = std::array<float, 4>; // Linear.

struct Character {
    static constexpr size_t WEIGHTS = 4; // For each vertex.

    struct Vertex {
        Vec3 position;
        Vec3 normal; // The way that the outline grows.
        Color color;
        std::array<float, 2> uv;
    };

    // The triangles that have one texture, or none.
    struct Part {
        uint32_t first_index, index_count;
        Size size = {};
        std::vector<uint8_t> texels = {}; // RGBA, in sRGB.
    };

    struct Animation {
        std::string name;
        float duration;
        std::vector<Matrix> frames; // Each joint's space to object space, frame after frame.
    };

    std::string name;
    std::vector<Vertex> vertices;
    std::vector<uint16_t> joints;
    std::vector<float> weights;
    std::vector<uint32_t> indices;
    std::vector<Part> parts;
    std::vector<Matrix> inverse_bind_poses;
    std::vector<Animation> animations;
};

// Gives all the vertices at one position one normal, so that an outline has no gaps at sharp edges.
void smooth_normals(Character &character);

// The times at which an animation is baked: 30 a second or a few more, with one at each end.
std::vector<float> frame_times(float duration);
