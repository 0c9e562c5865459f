// What both sources of characters need.
#include "character.h"

#include <map>

void smooth_normals(Character &character) {
    std::map<std::array<float, 3>, Vec3> sums;
    const auto sum_at = [&](Vec3 point) -> Vec3 & { return sums[{point.x, point.y, point.z}]; };
    for (size_t first = 0; first + 2 < character.indices.size(); first += 3) {
        const auto corner = [&](size_t at) { return character.vertices[character.indices[first + at]].position; };
        const Vec3 face = cross(corner(1) - corner(0), corner(2) - corner(0));
        if (length(face) == 0) continue;
        for (size_t at = 0; at < 3; at++) sum_at(corner(at)) = sum_at(corner(at)) + normalize(face);
    }
    for (Character::Vertex &vertex : character.vertices) {
        const Vec3 sum = sum_at(vertex.position);
        vertex.normal = length(sum) > 0 ? normalize(sum) : Vec3{0, 1, 0};
    }
}

std::vector<float> frame_times(float duration) {
    const int steps = int(std::ceil(duration * 30));
    std::vector<float> times;
    for (int step = 0; step <= steps; step++) times.push_back(duration * float(step) / float(steps));
    return times;
}
