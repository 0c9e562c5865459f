// The command line that the samples share.
#pragma once

#include <cstdint>
#include <filesystem>

struct Size {
    uint32_t width, height;
};

struct Options {
    std::filesystem::path out = "out/demo";
    Size size = {1600, 900};
    uint32_t frames = 3;
};

// Throws where an argument is unknown or has a bad value, with a message that says what is expected.
Options parse_options(int argc, char **argv);
