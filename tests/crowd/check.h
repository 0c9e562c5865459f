// Registers the tests of the sample `crowd`, which end at their first failure. They run in the checkout's top folder.
#pragma once

#include <scoria.hpp>

#include <filesystem>
#include <stdexcept>
#include <string>

using Test = void(scoria::ContextRef context, const std::filesystem::path &out);

bool add_test(const char *name, Test *test);

// Each test gets a context, and the folder that it may leave files in.
#define TEST(name)                                                                                                     \
    static Test name;                                                                                                  \
    static const bool name##_is_added = add_test(#name, name);                                                         \
    static void name([[maybe_unused]] scoria::ContextRef context, [[maybe_unused]] const std::filesystem::path &out)

inline void require(bool holds, const std::string &fault) {
    if (!holds) throw std::runtime_error(fault);
}
