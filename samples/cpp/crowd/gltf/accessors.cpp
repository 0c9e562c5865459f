// No count in a file is believed before it is checked against the bytes that are there.
#include "accessors.h"

namespace {

template <typename T> double read_as(const unsigned char *bytes, bool normalized) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return normalized ? std::max(double(value) / std::numeric_limits<T>::max(), -1.0) : double(value);
}

double read_number(const unsigned char *bytes, int type, bool normalized) {
    switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return read_as<int8_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return read_as<uint8_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_SHORT: return read_as<int16_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return read_as<uint16_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return read_as<uint32_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return read_as<float>(bytes, false);
    default: throw std::runtime_error("it has numbers of the unknown type " + std::to_string(type));
    }
}

// Whether `size` bytes from `offset` lie inside `room`.
bool fits(size_t offset, size_t size, size_t room) { return offset <= room && size <= room - offset; }

} // namespace

Accessor::Accessor(const tinygltf::Model &model, int index, size_t least_width) {
    const std::string name = "accessor " + std::to_string(index);
    const tinygltf::Accessor &from = named(model.accessors, index, "accessor");
    expect(!from.sparse.isSparse, name + " is sparse, which this sample does not read");
    const tinygltf::BufferView &view = named(model.bufferViews, from.bufferView, "buffer view");
    const std::vector<unsigned char> &bytes = named(model.buffers, view.buffer, "buffer").data;
    const int stride = from.ByteStride(view);
    expect(stride > 0 && from.count > 0, name + " is empty, or has a bad type or stride");

    width = tinygltf::GetNumComponentsInType(from.type);
    expect(width >= least_width, name + " has too few components");
    const size_t size = tinygltf::GetComponentSizeInBytes(from.componentType);
    expect(fits(view.byteOffset, view.byteLength, bytes.size()) && from.count <= view.byteLength &&
               fits(from.byteOffset, (from.count - 1) * stride + width * size, view.byteLength),
           name + " reaches past its buffer");

    const unsigned char *first = &bytes[view.byteOffset + from.byteOffset];
    for (size_t at = 0; at < from.count * width; at++) {
        const unsigned char *number = first + at / width * stride + at % width * size;
        numbers.push_back(read_number(number, from.componentType, from.normalized));
        if (!std::isfinite(numbers.back())) throw std::runtime_error(name + " holds a NaN or an infinity");
    }
}
