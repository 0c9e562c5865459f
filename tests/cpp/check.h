// Registers tests, and checks what they find. A failed check is printed and counted, and the test goes on.
#pragma once

#include <scoria.hpp>

#include <string>

struct Stage;

bool add_test(const char *name, void (*test)(Stage &));
void check(const char *file, int line, bool holds, const std::string &fault);
void check_text(const char *file, int line, const std::string &actual, const std::string &expected);
void check_error(const char *file, int line, const std::optional<scoria::Error> &error, ScoriaStatus status,
                 const char *cause);

// Records that a test leaves out a check for want of a feature, in the file that SCORIA_TEST_SKIPS names.
void record_skip(const char *test, const char *feature);

// Runs a function in a child process. Returns what that wrote to standard error, then "<aborted>" or "<returned>".
std::string in_child(void (*function)());

// Each test gets a stage of its own, as `s`.
#define TEST(name)                                                                                                     \
    static void name(Stage &);                                                                                         \
    static const bool name##_is_added = add_test(#name, name);                                                         \
    static void name([[maybe_unused]] Stage &s)

#define CHECK(...) check(__FILE__, __LINE__, bool(__VA_ARGS__), #__VA_ARGS__ " is false")
#define SKIP(feature) record_skip(__func__, feature)
#define SAME_TEXT(actual, expected) check_text(__FILE__, __LINE__, actual, expected)
// The statement fails with SCORIA_STATUS_<status>, and a message that holds `cause`.
#define FAILS(status, cause, ...)                                                                                      \
    check_error(__FILE__, __LINE__, scoria::attempt([&] { __VA_ARGS__; }), SCORIA_STATUS_##status, cause)
