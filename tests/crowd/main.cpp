// Runs the tests of the sample `crowd`, whose sources it is built with. Its argument is a folder for their files.
#include <iostream>
#include <map>

#include "check.h"

static auto &tests() {
    static std::map<std::string, Test *> all;
    return all;
}

bool add_test(const char *name, Test *test) { return tests().emplace(name, test).second; }

int main(int argc, char **argv) {
    const scoria::Context context = scoria::create_context(); // A second one would start the validation log afresh.
    size_t failed = 0;
    for (const auto &[name, test] : tests()) {
        try {
            test(context, argc > 1 ? argv[1] : ".");
        } catch (const std::exception &error) {
            std::cerr << "FAILED: " << name << ": " << error.what() << '\n';
            failed++;
        }
    }
    std::cout << tests().size() - failed << " passed, " << failed << " failed\n";
    return failed > 0 || tests().empty() ? EXIT_FAILURE : EXIT_SUCCESS;
}
