// The command line that the samples share.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

struct Size {
    uint32_t width, height;
};

struct Options {
    std::optional<std::filesystem::path> out;     // The folder for pictures, which exists.
    std::optional<std::filesystem::path> capture; // For the last frame's capture. It is the default for `out`.
    Size size;
    std::optional<uint32_t> frames;
    std::optional<std::filesystem::path> file; // The argument that is no option.
};

enum class Takes { Options, OptionsAndFile };

// The whole of a sample's `main`. Prints a bad argument, or what `run` throws, and gives the exit code.
int run_sample(const char *name, int argc, char **argv, void (*run)(const Options &), Takes takes = Takes::Options);
