// Registers the tests of the sample `crowd`, which end at their first failure. They run in the checkout's top folder.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

bool add_test(const char *name, void (*test)(const std::filesystem::path &));

// Each test gets the folder that it may leave files in, as `out`.
#define TEST(name)                                                                                                     \
    static void name(const std::filesystem::path &);                                                                   \
    static const bool name##_is_added = add_test(#name, name);                                                         \
    static void name([[maybe_unused]] const std::filesystem::path &out)

inline void require(bool holds, const std::string &fault) {
    if (!holds) throw std::runtime_error(fault);
}
