// The folder is SCORIA_CITY, or else out/city. No count in a file is believed before it is checked against its size.
#include "assets.h"

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace {

class Reader {
  public:
    explicit Reader(const std::string &name) : path(folder() / name) {
        std::error_code error;
        const auto size = std::filesystem::file_size(path, error);
        if (error) fail("cannot be read (" + error.message() + ")");
        bytes.resize(size);
        if (!std::ifstream(path, std::ios::binary).read(bytes.data(), size)) fail("cannot be read");
    }

    template <typename... Values> void operator()(Values &...values) { (read(values), ...); }

    size_t left() const { return bytes.size() - at; }

    [[noreturn]] void fail(const std::string &fault) const {
        throw std::runtime_error(path.string() + " " + fault + "; `cargo xtask run deferred` generates it");
    }

    std::vector<char> bytes;

  private:
    static std::filesystem::path folder() {
        const char *named = std::getenv("SCORIA_CITY");
        return named ? named : "out/city";
    }

    template <typename T> void read(T &value) {
        if constexpr (std::is_trivially_copyable_v<T>) {
            if (sizeof value > left()) fail("is truncated");
            std::memcpy(&value, &bytes[at], sizeof value);
            at += sizeof value;
        } else {
            members(value, *this);
        }
    }

    template <typename T> void read(std::vector<T> &list) {
        uint32_t count;
        for (read(count); count > 0; count--) read(list.emplace_back());
    }

    std::filesystem::path path;
    size_t at = 0;
};

// Whether every index in the file names something.
bool is_consistent(const city::File &file) {
    bool holds = true;
    for (const city::Material &material : file.materials) {
        for (const int32_t map : material.maps) holds &= map < int64_t(file.textures.size());
    }
    for (const uint32_t material : file.slots) holds &= material < file.materials.size();
    for (const city::Object &object : file.objects) {
        holds &= object.mesh < file.meshes.size();
        holds &= uint64_t(object.first_slot) + object.slot_count <= file.slots.size();
    }
    for (const city::Car &car : file.cars) holds &= car.object < file.objects.size();
    return holds;
}

} // namespace

city::File load_city() {
    Reader read("city.bin");
    std::array<char, 8> magic;
    read(magic);
    if (magic != city::MAGIC) read.fail("is not a city file of this version");
    city::File file;
    read(file);
    if (read.left() > 0 || !is_consistent(file)) read.fail("is damaged");
    return file;
}

std::vector<char> load_shader(const std::string &name) { return Reader(name + ".spv").bytes; }
