// The least that makes a valid PNG: unfiltered RGB rows, each in a deflate block that is not compressed.
#include "png.h"

#include <fstream>
#include <iostream>
#include <string>

namespace {

std::string big_endian(uint32_t n) { return {char(n >> 24), char(n >> 16), char(n >> 8), char(n)}; }

std::string chunk(const std::string &type, const std::string &data) {
    uint32_t crc = ~0u;
    for (const uint8_t byte : type + data) {
        crc ^= byte;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1) * 0xEDB88320;
    }
    return big_endian(uint32_t(data.size())) + type + data + big_endian(~crc);
}

std::string zlib_rows(const std::vector<char> &rgba, size_t width, size_t height) {
    std::string stream = "\x78\x01";
    uint32_t sum = 1, sum_of_sums = 0; // Adler-32
    for (size_t y = 0; y < height; y++) {
        std::string row(1, 0); // Filter 0: none.
        for (size_t x = 0; x < width; x++) row.append(&rgba[(y * width + x) * 4], 3);
        for (const uint8_t byte : row) {
            sum = (sum + byte) % 65521;
            sum_of_sums = (sum_of_sums + sum) % 65521;
        }
        const size_t size = row.size();
        stream += {char(y + 1 == height), char(size), char(size >> 8), char(~size), char(~size >> 8)};
        stream += row;
    }
    return stream + big_endian(sum_of_sums << 16 | sum);
}

} // namespace

void save_png(const std::filesystem::path &path, Size size, const std::vector<char> &rgba) {
    const std::string rgb8 = {8, 2, 0, 0, 0};
    std::ofstream file(path, std::ios::binary);
    file << "\x89PNG\r\n\x1A\n" << chunk("IHDR", big_endian(size.width) + big_endian(size.height) + rgb8)
         << chunk("IDAT", zlib_rows(rgba, size.width, size.height)) << chunk("IEND", "");
    if (!file.flush()) throw std::runtime_error("cannot write " + path.string());
    std::cout << "Wrote " << path.string() << '\n';
}
