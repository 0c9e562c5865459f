// The little linear algebra that the samples need. Space is right-handed with Y up, and cameras look along -Z.
#pragma once

#include <array>
#include <cmath>

constexpr float PI = 3.14159265f;

struct Vec3 {
    float x, y, z;
};

inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator*(Vec3 a, float s) { return {a.x * s, a.y * s, a.z * s}; }
inline float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
inline float length(Vec3 a) { return std::sqrt(dot(a, a)); }
inline Vec3 normalize(Vec3 a) { return a * (1 / length(a)); }

// Column after column, so the translation is at 12 to 14, as Scoria takes it.
using Matrix = std::array<float, 16>;

inline Matrix from_axes(Vec3 x, Vec3 y, Vec3 z, Vec3 origin) {
    return {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, origin.x, origin.y, origin.z, 1};
}

inline void set_translation(Matrix &matrix, Vec3 to) {
    matrix[12] = to.x;
    matrix[13] = to.y;
    matrix[14] = to.z;
}

// Scales, turns about Y, and then moves.
inline Matrix place(Vec3 position, Vec3 scale = {1, 1, 1}, float yaw = 0) {
    const float s = std::sin(yaw), c = std::cos(yaw);
    return from_axes(Vec3{c, 0, -s} * scale.x, {0, scale.y, 0}, Vec3{s, 0, c} * scale.z, position);
}

inline Matrix multiply(const Matrix &a, const Matrix &b) {
    Matrix product{};
    for (int at = 0; at < 16; at++) {
        for (int k = 0; k < 4; k++) product[at] += a[k * 4 + at % 4] * b[at / 4 * 4 + k];
    }
    return product;
}

inline Vec3 transform(const Matrix &m, Vec3 point) {
    const auto column = [&](int at) { return Vec3{m[at * 4], m[at * 4 + 1], m[at * 4 + 2]}; };
    return column(0) * point.x + column(1) * point.y + column(2) * point.z + column(3);
}

inline Matrix look_at(Vec3 eye, Vec3 target) {
    const Vec3 z = normalize(eye - target), x = normalize(cross({0, 1, 0}, z)), y = cross(z, x);
    return from_axes({x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}, {-dot(x, eye), -dot(y, eye), -dot(z, eye)});
}

// Both projections give Direct3D's clip space, which is a view's default.
inline Matrix perspective(float vertical_fov, float aspect, float z_near, float z_far) {
    const float zoom = 1 / std::tan(vertical_fov / 2), range = z_far / (z_near - z_far);
    return {zoom / aspect, 0, 0, 0, 0, zoom, 0, 0, 0, 0, range, -1, 0, 0, range * z_near, 0};
}

inline Matrix orthographic(float width, float height, float depth) {
    return place({0, 0, 0}, {2 / width, 2 / height, -1 / depth});
}
