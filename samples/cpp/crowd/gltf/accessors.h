// Reads a glTF file's lists of numbers. TinyGLTF leaves it to its user to check indices and ranges.
#pragma once

#include <tiny_gltf.h>

#include <stdexcept>

inline void expect(bool holds, const std::string &fault) {
    if (!holds) throw std::runtime_error(fault);
}

// What an index in the file names.
template <typename T> const T &named(const std::vector<T> &list, int index, const char *what) {
    if (size_t(index) < list.size()) return list[index];
    throw std::runtime_error("it has no " + std::string(what) + " " + std::to_string(index));
}

// The elements of an accessor, as numbers.
class Accessor {
  public:
    // Each element must have at least this many components.
    Accessor(const tinygltf::Model &model, int index, size_t least_width);

    size_t size() const { return numbers.size() / width; }
    double at(size_t element, size_t component = 0) const { return numbers.at(element * width + component); }

    template <size_t count> std::array<float, count> floats(size_t element) const {
        std::array<float, count> values;
        for (size_t component = 0; component < count; component++) values[component] = float(at(element, component));
        return values;
    }

  private:
    size_t width;
    std::vector<double> numbers;
};
