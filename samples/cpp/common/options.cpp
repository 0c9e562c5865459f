// Parses the command line strictly: nothing is guessed, clamped or ignored.
#include "options.h"

#include <charconv>
#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <string>

namespace {

// Gives 0 for anything but a whole number from 1 to `most`.
uint32_t parse_count(const std::string &text, uint32_t most) {
    uint32_t count = 0;
    const char *end = text.data() + text.size();
    return std::from_chars(text.data(), end, count).ptr == end && count <= most ? count : 0;
}

Options parse_options(int argc, char **argv, Takes takes) {
    Options options = {};
    for (int at = 1; at < argc; at++) {
        const std::string argument = argv[at], name = argument.substr(0, argument.find('='));
        const std::string value = name == argument ? "" : argument.substr(name.size() + 1);
        const auto expect = [&](bool holds, const char *expected) {
            if (!holds) throw std::runtime_error("bad option \"" + argument + "\": expected " + expected);
        };
        if (takes == Takes::OptionsAndFile && argument[0] != '-') {
            expect(!options.file, "only one file");
            options.file = argument;
        } else if (name == "--out") {
            options.out = value;
            expect(!value.empty(), "--out=DIR");
        } else if (name == "--capture") {
            options.capture = value;
            expect(!value.empty(), "--capture=DIR");
        } else if (name == "--size") {
            const size_t x = value.find('x');
            options.size = {parse_count(value.substr(0, x), 4096), parse_count(value.substr(x + 1), 4096)};
            expect(x != value.npos && options.size.width && options.size.height, "--size=WxH, each from 1 to 4096");
        } else {
            expect(name == "--frames", "--out=DIR, --capture=DIR, --size=WxH or --frames=N");
            options.frames = parse_count(value, 1000000);
            expect(options.frames > 0u, "--frames=N, from 1 to 1000000");
        }
    }
    if (options.size.width == 0) options.size = options.out ? Size{1600, 900} : Size{1280, 720};
    if (!options.out) options.out = options.capture;
    return options;
}

} // namespace

int run_sample(const char *name, int argc, char **argv, void (*run)(const Options &), Takes takes) {
    try {
        const Options options = parse_options(argc, argv, takes);
        if (options.out) std::filesystem::create_directories(*options.out);
        run(options);
        return EXIT_SUCCESS;
    } catch (const std::exception &error) {
        std::cerr << name << ": " << error.what() << '\n';
        return EXIT_FAILURE;
    }
}
